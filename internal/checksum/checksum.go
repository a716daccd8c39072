// Package checksum names values and files by their contents.
package checksum

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// Of is a short digest of values as JSON. Journals and checkpoints store it, so it must not change.
func Of(values ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(values); err != nil {
		fmt.Fprint(hash, err) // Only a NaN cannot be encoded, and callers refuse it.
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// File is a file's SHA-256, in hexadecimal.
func File(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })() // Gigabytes on a slow disk take minutes.
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
