package gold

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"chatie-local/record"
)

// parseColumns reads one token a line, with its tag in the last column. A line with no token ends a sentence.
func parseColumns(lines []string) ([]record.Record, error) {
	split := chooseSplitter(lines)
	if split == nil {
		return nil, fmt.Errorf("not JSON, PubTator, or columns that end in tags such as O and B-PER; %s", formatsHint)
	}
	var sentences [][][]string
	ended := true
	for i, line := range lines {
		row := split(line)
		switch {
		case len(row) == 0 || row[0] == "" || strings.EqualFold(row[0], "-DOCSTART-"):
			if tagged(row) && row[0] == "" && !strings.EqualFold(row[len(row)-1], "O") {
				return nil, lineError{errors.New("a tag has no token"), i + 1}
			}
			ended = true
		case tagged(row):
			if ended {
				sentences, ended = append(sentences, nil), false
			}
			sentences[len(sentences)-1] = append(sentences[len(sentences)-1], row)
		case !strings.HasPrefix(line, "#"):
			return nil, lineError{errors.New("expected a token, and last a tag such as O or B-PER; remove any header or title"), i + 1}
		}
	}
	tokenColumn := 0
	if !slices.ContainsFunc(sentences, func(rows [][]string) bool { return !numbered(rows) }) {
		tokenColumn = 1
	}
	token := func(row []string) string { return row[tokenColumn] }
	gap := tokenGap(column(slices.Concat(sentences...), token))
	records := make([]record.Record, len(sentences))
	for i, rows := range sentences {
		s := joinTokens(column(rows, token), gap)
		tags := column(rows, func(row []string) string { return row[len(row)-1] })
		records[i] = record.Record{Text: string(s.text), Items: record.Items{Entities: s.entities(tags)}}
	}
	return records, nil
}

func tagged(row []string) bool {
	return len(row) > 1 && tagPattern.MatchString(row[len(row)-1])
}

// numbered reports whether the first column only counts the tokens.
func numbered(rows [][]string) bool {
	first, _ := strconv.Atoi(rows[0][0])
	for i, row := range rows {
		if len(row) < 3 || first > 1 || row[0] != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

func column(rows [][]string, pick func([]string) string) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = pick(row)
	}
	return cells
}

// chooseSplitter takes the separator that gives the most tagged rows at the start of the file.
func chooseSplitter(lines []string) func(string) []string {
	const searched = 100
	splitters := []func(string) []string{splitTabs, csvSplitter(','), csvSplitter(';'), strings.Fields}
	var best func(string) []string
	most := 0
	for _, split := range splitters {
		rows := 0
		for _, line := range lines[:min(searched, len(lines))] {
			if tagged(split(line)) {
				rows++
			}
		}
		if rows > most {
			best, most = split, rows
		}
	}
	return best
}

func splitTabs(line string) []string { return trimCells(strings.Split(line, "\t")) }

func csvSplitter(comma rune) func(string) []string {
	buffer := bufio.NewReader(nil)
	return func(line string) []string {
		buffer.Reset(strings.NewReader(line))
		reader := csv.NewReader(buffer)
		reader.Comma, reader.LazyQuotes = comma, true
		row, _ := reader.Read() // With lazy quotes the only error is an empty line.
		return trimCells(row)
	}
}

// trimCells drops the spaces around cells and the empty cells at a row's end.
func trimCells(row []string) []string {
	for i := range row {
		row[i] = strings.TrimSpace(row[i])
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}
