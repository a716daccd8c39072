// Package hub downloads files from the Hugging Face hub.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Client talks to one hub.
type Client struct {
	// Endpoint is the hub's address, and the only host that is sent Token.
	Endpoint, Token string
	// Patience is how long a connection may be silent.
	Patience time.Duration
}

// FromEnvironment reads the variables that Hugging Face's own tools do.
func FromEnvironment() Client {
	return Client{cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), strings.TrimSpace(os.Getenv("HF_TOKEN")), time.Minute}
}

// File is a file of a repository at one commit.
type File struct {
	Repository, Commit, Path string
	SHA256                   string
	Bytes                    int64
}

var (
	sha256Digits = regexp.MustCompile(`^[0-9a-f]{64}$`)
	commitDigits = regexp.MustCompile(`^[0-9a-f]{40}$`)
	errSilent    = errors.New("the connection fell silent")
)

// Find describes files of a repository, all at the commit that revision names now.
func (c Client) Find(ctx context.Context, repository, revision string, paths []string) ([]File, error) {
	var files []File
	for _, path := range paths {
		file, err := c.describe(ctx, File{Repository: repository, Commit: revision, Path: path})
		if err != nil {
			return nil, err
		}
		files, revision = append(files, file), file.Commit
	}
	return files, nil
}

// describe reads the headers of the hub's own answer, which for a large file is a redirect to its storage.
func (c Client) describe(ctx context.Context, file File) (File, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Patience, errSilent)
	defer cancel()
	response, err := c.request(ctx, http.MethodHead, file, 0)
	if err != nil {
		return file, err
	}
	defer response.Body.Close()
	header := response.Header
	file.SHA256 = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	file.Bytes, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	if err != nil || file.Bytes <= 0 || !sha256Digits.MatchString(file.SHA256) {
		return file, fmt.Errorf("%s gives no size and SHA-256 for %s, so a download could not be checked; check HF_ENDPOINT and any proxy", c.Endpoint, file.Path)
	}
	if commit := header.Get("X-Repo-Commit"); commitDigits.MatchString(commit) {
		file.Commit = commit
	}
	return file, nil
}

func (c Client) request(ctx context.Context, method string, file File, offset int64) (*http.Response, error) {
	address, err := url.Parse(c.Endpoint)
	if err != nil || address.Host == "" {
		return nil, fmt.Errorf("HF_ENDPOINT must be an address such as https://huggingface.co, not %q", c.Endpoint)
	}
	address.Path = strings.TrimRight(address.Path, "/") + "/" + file.Repository + "/resolve/" + file.Commit + "/" + file.Path
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok { // Its own text has the address, which on the storage is signed.
		return nil, fmt.Errorf("cannot reach %s; check the network, HTTPS_PROXY and HF_ENDPOINT: %w", address.Host, failure.Err)
	}
	if response.StatusCode >= http.StatusBadRequest {
		response.Body.Close()
		return nil, c.refusal(response, file)
	}
	return response, nil
}

// checkRedirect keeps the token on the hub's own host. Go's rule would pass it to subdomains and other ports.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if hub := via[0].URL; next.URL.Scheme != hub.Scheme || next.URL.Host != hub.Host {
		next.Header.Del("Authorization")
	}
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Etag") != "" {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c Client) refusal(response *http.Response, file File) error {
	page := strings.TrimRight(c.Endpoint, "/") + "/" + file.Repository
	switch code := response.Header.Get("X-Error-Code"); {
	case code == "GatedRepo":
		return fmt.Errorf("%s is gated; accept its terms at %s, and set HF_TOKEN to a token of that account", file.Repository, page)
	case code == "RepoNotFound" || response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("the hub shows no repository %s; check its name and, if it is private, HF_TOKEN", file.Repository)
	case response.StatusCode == http.StatusNotFound:
		return fmt.Errorf("%s has no file %s at %s; letter case counts, and %s lists the files", file.Repository, file.Path, file.Commit, page)
	case response.StatusCode == http.StatusForbidden:
		return fmt.Errorf("access to %s is forbidden; check HF_TOKEN's permissions, and whether a proxy or mirror allows it", file.Repository)
	case response.StatusCode == http.StatusTooManyRequests:
		return errors.New("the hub's rate limit is reached; try again in five minutes, or set HF_TOKEN")
	}
	return fmt.Errorf("the hub answered with status %d for %s; try again later", response.StatusCode, file.Path)
}
