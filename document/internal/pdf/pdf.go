// Package pdf reads a PDF's text in reading order. PDFium parses the file in a WebAssembly sandbox with no files or network.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxPages       = 20_000
	maxMemoryPages = 1 << 30 / 65536 // 1 GiB in WebAssembly's pages
)

// Text is what a PDF says.
type Text struct {
	// Pieces are the pages' bodies in order, and then what stands in the margins. Joined, they are the whole text.
	Pieces []Piece
	// Problems name the pages whose text could not be read.
	Problems []string
}

// Piece is text from one page, which counts from 1.
type Piece struct {
	Text string
	Page int
}

// sandbox starts on the first PDF. Compiling PDFium takes seconds, so the machine code is kept in the user's cache folder.
var sandbox = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryPages)
	// With no cache folder to write in, only the start is slower.
	if folder, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(folder, "chatie-local", "pdfium")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{
		MaxTotal: runtime.NumCPU(), RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
})

// Read reads a whole PDF. It returns as soon as ctx ends.
func Read(ctx context.Context, file []byte) (Text, error) {
	var pages []page
	done := make(chan error, 1)
	go func() {
		var err error
		pages, err = readPages(ctx, file)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return Text{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return Text{}, err
		}
		return assemble(pages), nil
	}
}

func readPages(ctx context.Context, file []byte) ([]page, error) {
	pool, err := sandbox()
	if err != nil {
		return nil, fmt.Errorf("cannot start the PDF reader: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot start the PDF reader: %w", err)
	}
	defer instance.Close()
	damaged := errors.New("not a PDF, or a damaged one; see whether it opens in a viewer, and save it again")
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &file})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return nil, errors.New("the PDF is encrypted; save a copy with no password")
	}
	if err != nil {
		return nil, damaged
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return nil, damaged
	}
	if count.PageCount > maxPages {
		return nil, fmt.Errorf("%d pages are more than the limit of %d; split the PDF", count.PageCount, maxPages)
	}
	source := source{instance, opened.Document}
	pages := make([]page, count.PageCount)
	for i := range pages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if pages[i], err = source.readPage(i); err != nil {
			pages[i] = page{damaged: true}
		}
	}
	return pages, nil
}
