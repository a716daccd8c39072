package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"chatie-local/internal/checksum"
)

// In is the file's path once it is downloaded to folder.
func (f File) In(folder string) string { return filepath.Join(folder, path.Base(f.Path)) }

// partIn is named for the content, so that a file that changed on the hub is not joined to the start of the old one.
func (f File) partIn(folder string) string { return f.In(folder) + "." + f.SHA256[:12] + ".part" }

// Download puts files in folder, each with its checksum beside it. It continues whatever an earlier call left.
// progress is told how many bytes of a file are there.
func (c Client) Download(ctx context.Context, files []File, folder string, progress func(File, int64)) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if err := checkSpace(files, folder); err != nil {
		return err
	}
	for _, file := range files {
		switch sum, err := checksum.File(ctx, file.In(folder)); {
		case errors.Is(err, fs.ErrNotExist):
			if err := c.download(ctx, file, folder, func(done int64) { progress(file, done) }); err != nil {
				return err
			}
		case err != nil:
			return err
		case sum != file.SHA256:
			return fmt.Errorf("%s exists and differs from the hub's file; move or delete it, and run this again", file.In(folder))
		}
		if err := writeChecksum(file.In(folder), file.SHA256); err != nil {
			return err
		}
	}
	return nil
}

func checkSpace(files []File, folder string) error {
	var need int64
	for _, file := range files {
		need += max(0, file.Bytes-max(sizeOf(file.In(folder)), sizeOf(file.partIn(folder))))
	}
	var disk unix.Statfs_t
	if err := unix.Statfs(folder, &disk); err != nil {
		return fmt.Errorf("cannot measure the free space in %s: %w", folder, err)
	}
	if free := float64(disk.Bavail) * float64(disk.Bsize); float64(need) > free {
		return fmt.Errorf("the download needs %.1f GB and %s has %.1f GB free; make room, or choose another folder with -o", float64(need)/1e9, folder, free/1e9)
	}
	return nil
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (c Client) download(ctx context.Context, file File, folder string, progress func(int64)) error {
	part, err := os.OpenFile(file.partIn(folder), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer part.Close()
	if err := unix.Flock(int(part.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return fmt.Errorf("another run is downloading %s; wait for it", file.In(folder))
	}
	// A broken connection is tried again for as long as each try gets further.
	for had := sizeOf(part.Name()); had < file.Bytes; had = sizeOf(part.Name()) {
		err := c.fetch(ctx, file, part, had, progress)
		if errors.Is(err, unix.EFBIG) {
			return fmt.Errorf("%s cannot hold a file this large; FAT32 stops at 4 GB, so use exFAT or another folder", folder)
		}
		if err != nil && (sizeOf(part.Name()) <= had || ctx.Err() != nil) {
			return fmt.Errorf("the download of %s stopped, and the same command continues it: %w", file.Path, err)
		}
	}
	sum, err := checksum.File(ctx, part.Name())
	if err != nil {
		return err
	}
	if sum != file.SHA256 {
		return errors.Join(fmt.Errorf("%s arrived damaged: its SHA-256 is not the hub's; it was discarded, so run this again", file.Path), os.Remove(part.Name()))
	}
	if err := part.Sync(); err != nil {
		return err
	}
	return os.Rename(part.Name(), file.In(folder))
}

// fetch appends the file's bytes from offset on. It fails unless it reaches the end.
func (c Client) fetch(ctx context.Context, file File, part *os.File, offset int64, progress func(int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(c.Patience, func() { cancel(errSilent) })
	defer silence.Stop()
	response, err := c.request(ctx, http.MethodGet, file, offset)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent { // A server may ignore the range, and send the whole file.
		if err := part.Truncate(0); err != nil {
			return err
		}
		offset = 0
	}
	_, err = io.CopyN(writerFunc(func(bytes []byte) (int, error) {
		silence.Reset(c.Patience)
		offset += int64(len(bytes))
		progress(offset)
		return part.Write(bytes)
	}), response.Body, file.Bytes-offset)
	return err
}

type writerFunc func([]byte) (int, error)

func (write writerFunc) Write(bytes []byte) (int, error) { return write(bytes) }
