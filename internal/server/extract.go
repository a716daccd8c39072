package server

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/internal/review"
	"chatie-local/record"
)

const (
	maxDocuments = 10_000
	// maxReading is how many files are parsed at once. A small one can unpack to hundreds of megabytes.
	maxReading = 4
	// retrySeconds is short because a refusal costs the server next to nothing.
	retrySeconds = "2"
	// warningsHeader counts the parts of an inline schema that were not used, or look like slips.
	warningsHeader = "Chatie-Schema-Warnings"
)

func (s *Server) extract(w http.ResponseWriter, r *http.Request) {
	select {
	case s.admitted <- struct{}{}:
		defer func() { <-s.admitted }()
	default:
		w.Header().Set("Retry-After", retrySeconds)
		s.refuse(w, r, refusef(http.StatusTooManyRequests, "the server is busy with %d requests; try again shortly", s.config.Queue))
		return
	}
	// Setting a deadline fails only on a connection that is gone.
	connection := http.NewResponseController(w)
	_ = connection.SetWriteDeadline(time.Time{})
	reply, err := s.answer(w, r)
	_ = connection.SetWriteDeadline(time.Now().Add(transferTimeout))
	if err != nil {
		s.refuse(w, r, err)
		return
	}
	_, _ = w.Write(reply)
}

// answer sets the reply's headers and returns its body, whole, so that a failure has a status of its own.
func (s *Server) answer(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	o, err := s.readOrder(w, r)
	if err != nil {
		return nil, err
	}
	task, warnings, err := s.config.Catalogue.task(r.Context(), s.config.Extractor, o.choice)
	if err != nil {
		return nil, err
	}
	if warnings > 0 {
		w.Header().Set(warningsHeader, strconv.Itoa(warnings))
	}
	documents, err := s.documents(r.Context(), o)
	if err != nil {
		return nil, err
	}
	var results []record.Record
	for result, err := range task.ExtractAll(r.Context(), slices.Values(documents), chatie.Hooks{}) {
		if err != nil {
			return nil, err
		}
		s.metrics.countRecord(result)
		results = append(results, *result)
	}
	kind := jsonType
	if r.Header.Get("Accept") == htmlType { // Some HTTP libraries list it, among others, by default.
		kind = htmlType
	} else if o.Text == nil {
		kind = linesType
	}
	w.Header().Set("Content-Type", kind)
	return render(results, kind == htmlType)
}

// documents reads all of a file before the model sees any, so that the model never waits for a reader.
func (s *Server) documents(ctx context.Context, o *order) (documents []*document.Document, err error) {
	if o.Text != nil {
		return []*document.Document{document.New(cmp.Or(o.ID, "text"), *o.Text)}, nil
	}
	select {
	case s.reading <- struct{}{}:
		defer func() { <-s.reading }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	all, err := document.FromBytes(ctx, cmp.Or(o.ID, "file"), o.file, o.options)
	if err != nil {
		return nil, badRequestf("the encoding is unknown; try windows-1252, gb18030, shift_jis or utf-16le")
	}
	var size int64
	for d := range all {
		if size += int64(len(d.Text) + len(d.ID)); size > s.config.MaxBodyBytes {
			return nil, s.tooLarge()
		}
		if documents = append(documents, d); len(documents) > maxDocuments {
			return nil, refusef(http.StatusRequestEntityTooLarge, "a file may hold up to %d documents; split it", maxDocuments)
		}
	}
	if len(documents) == 0 {
		return nil, badRequestf("the file holds no document; check that it has rows")
	}
	return documents, ctx.Err()
}

func render(results []record.Record, asPage bool) ([]byte, error) {
	var body bytes.Buffer
	if asPage {
		if review.Write(&body, results, nil) != nil {
			return nil, refusef(http.StatusUnprocessableEntity, "the results cannot be shown on one page; give each row an id of its own, or split the file")
		}
		return body.Bytes(), nil
	}
	for i := range results {
		if err := record.Write(&body, &results[i]); err != nil {
			return nil, err
		}
	}
	return body.Bytes(), nil
}
