package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chatie-local/internal/eval"
)

type report struct {
	Model  string `json:"model"`
	Device string `json:"device"`
	// Replayed says that the model followed the gold answers, so F1 only shows how much of the gold can be written.
	Replayed bool  `json:"replayed"`
	Rows     []row `json:"rows"`
}

type row struct {
	Work      string       `json:"work"`
	Form      string       `json:"form"`
	Records   int          `json:"records"`
	Contender string       `json:"contender"`
	Seconds   float64      `json:"seconds"`
	Score     eval.Measure `json:"score"`
	Note      string       `json:"note"`
	// Outdone marks a setting of the sweep that was not the best.
	Outdone bool `json:"outdone,omitempty"`
}

// ratio is a row's time over ours on the same input, or 0 if we did not run on it.
func (r report) ratio(of row) float64 {
	if i := slices.IndexFunc(r.Rows, func(own row) bool { return own.Contender == ours && own.Work == of.Work && own.Form == of.Form }); i >= 0 {
		return of.Seconds / r.Rows[i].Seconds
	}
	return 0
}

func (r report) title() string {
	if r.Replayed {
		return r.Model + " on " + r.Device + ", replayed"
	}
	return r.Model + " on " + r.Device
}

func (r report) table() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n| Work | Form | Contender | Seconds | Times ours | F1 | Note |\n|---|---|---|---|---|---|---|\n", r.title())
	for _, next := range r.Rows {
		fmt.Fprintf(&text, "| %s | %s | %s | %.2f | %.2f | %.1f | %s |\n", next.Work, next.Form, next.Contender, next.Seconds, r.ratio(next), 100*next.Score.F1, next.Note)
	}
	return text.String()
}

// chart has a bar for each contender's time on many short documents, as a multiple of ours.
func (r report) chart() string {
	const left, width, height = 250.0, 380.0, 22
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(next row) bool { return next.Form != manyShort || next.Outdone || next.Contender == command })
	longest := 1.0
	for _, next := range rows {
		longest = max(longest, r.ratio(next))
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="%d" font-family="sans-serif" font-size="13" fill="#222">`+"\n"+
		`<rect width="100%%" height="100%%" fill="#fff"/><text x="10" y="22" font-weight="bold">Time as a multiple of ours: %s</text>`+"\n", 44+height*len(rows), html.EscapeString(r.title()))
	for i, next := range rows {
		y, bar, colour, label := 36+i*height, width*r.ratio(next)/longest, "#9aa5b1", fmt.Sprintf("%.1fx", r.ratio(next))
		if next.Contender == ours {
			colour = "#1f6feb"
		}
		if !r.Replayed {
			label += fmt.Sprintf(", F1 %.0f", 100*next.Score.F1)
		}
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d" text-anchor="end">%s, %s</text><rect x="%.0f" y="%d" width="%.1f" height="16" fill="%s"/><text x="%.1f" y="%d">%s</text>`+"\n",
			left-8, y+13, html.EscapeString(next.Work), next.Contender, left, y, bar, colour, left+bar+6, y+13, label)
	}
	return svg.String() + "</svg>\n"
}

func (r report) save(folder string) error {
	encoded, err := json.MarshalIndent(r, "", "  ")
	err = errors.Join(err, os.MkdirAll(folder, 0o755))
	for name, text := range map[string]string{"results.json": string(encoded), "results.md": r.table(), "results.svg": r.chart()} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	return err
}
