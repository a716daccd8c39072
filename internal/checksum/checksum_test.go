package checksum

import "testing"

func TestStoredDigestsKeepTheirValue(t *testing.T) {
	// The start of the SHA-256 of ["a",1] and a newline.
	if got := Of("a", 1); got != "91c73bd50b44138b0efd3d79" {
		t.Error(got)
	}
}
