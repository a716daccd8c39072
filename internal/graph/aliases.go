package graph

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"chatie-local/internal/textfile"
)

// Aliases maps the key of each spelling to the name that the user prefers for it.
type Aliases map[string]string

// LoadAliases reads a CSV file in which each row is a preferred name followed by its other names.
func LoadAliases(path string) (Aliases, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows := csv.NewReader(textfile.NewReader(file))
	rows.FieldsPerRecord = -1
	aliases := Aliases{}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return aliases, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, name := range row {
			aliases[strings.ToLower(name)] = row[0]
		}
	}
}
