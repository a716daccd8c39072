package document_test

import (
	"fmt"
	"strings"

	"chatie-local/document"
)

func ExampleWindow_Mention() {
	d := document.New("lease", "It rained. Dr. Imbe paid Harrow\r\nVale on time.")
	for w := range d.Windows() {
		fmt.Println(w.Text)
		if i := strings.Index(w.Text, "Harrow Vale"); i >= 0 {
			m := w.Mention(i, i+len("Harrow Vale"))
			fmt.Printf("%q %d-%d %q\n", m.Text, m.Start, m.End, m.Normalized)
		}
	}
	// Output:
	// It rained.
	// Dr. Imbe paid Harrow Vale on time.
	// "Harrow\r\nVale" 25-37 "Harrow Vale"
}
