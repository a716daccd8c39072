package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"chatie-local/internal/checksum"
	"chatie-local/internal/textfile"
)

const checksumSuffix = ".sha256"

// writeChecksum writes the line that "sha256sum -c" reads.
func writeChecksum(path, sum string) error {
	return os.WriteFile(path+checksumSuffix, []byte(sum+"  "+filepath.Base(path)+"\n"), 0o644)
}

// Verify compares a file with the checksum that Download left beside it, and reports whether there is one.
func Verify(ctx context.Context, path string) (checked bool, err error) {
	file, err := os.Open(path + checksumSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	line, err := io.ReadAll(textfile.NewReader(file))
	if err != nil {
		return false, fmt.Errorf("cannot read %s: %w", file.Name(), err)
	}
	sum, err := checksum.File(ctx, path)
	if err == nil && !strings.Contains(strings.ToLower(string(line)), sum) {
		err = fmt.Errorf("%s does not match the checksum in %s; copy both again", path, filepath.Base(path)+checksumSuffix)
	}
	return true, err
}
