package schema

import "testing"

func TestBuiltinsLoad(t *testing.T) {
	for _, name := range Builtin() {
		if _, err := Load(name); err != nil {
			t.Error(err)
		}
	}
}
