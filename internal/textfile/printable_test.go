package textfile

import "testing"

func TestPrintableSpellsOutControls(t *testing.T) {
	if got := Printable("Zoë\x1b[2J\u202e\n"); got != `Zoë\x1b[2J\u202e\n` {
		t.Errorf("got %q", got)
	}
}
