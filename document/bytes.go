package document

import (
	"bytes"
	"context"
	"iter"

	"chatie-local/internal/textfile"
)

// FromBytes reads a file that is in memory. The name tells its format and starts each ID; nothing is opened.
func FromBytes(ctx context.Context, name string, file []byte, opts Options) (iter.Seq[*Document], error) {
	none, err := Find(nil, opts)
	if err != nil {
		return nil, err
	}
	r := none.reader
	if r.encoding != nil && textfile.IsPlainlyUTF8(bytes.NewReader(file)) {
		r.encoding = nil
	}
	return r.read(ctx, name, bytes.NewReader(file)), nil
}
