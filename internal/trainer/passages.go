package trainer

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"chatie-local/engine"
	"chatie-local/internal/training"
)

// maxPathTokens bounds a pack, whose attention mask grows with its square.
const maxPathTokens = 8192

// node is a token of a passage's conversations. Its parent comes before it, and is -1 at the root.
type node struct {
	edge
	learnt bool
}

type edge struct{ parent, token int32 }

// passage is the rows that start with the same text, merged so that what they share is held and learnt once.
type passage []node

// readPassages tokenizes a file of rows.
func readPassages(ctx context.Context, path string, chat *engine.Chat) (passages []passage, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder, speller := json.NewDecoder(bufio.NewReader(file)), tokenizer{chat: chat}
	var current [2]string
	nodes := map[edge]int32{}
	for number := 1; ctx.Err() == nil; number++ {
		var row training.Row
		if err := decoder.Decode(&row); errors.Is(err, io.EOF) {
			return passages, nil
		} else if err != nil { // The decoder's words may quote the text.
			return nil, fmt.Errorf("%s, row %d, is cut off or damaged; run 'train prepare' again", path, number)
		}
		tokens, written, err := speller.path(row)
		if err == nil && len(tokens) > maxPathTokens {
			err = fmt.Errorf("it has %d tokens, and the limit is %d", len(tokens), maxPathTokens)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, row %d, cannot be learnt; mend its record or the schema, and run 'train prepare' again: %w", path, number, err)
		}
		if key := [2]string{row.Document, row.Messages[0].Content}; key != current || len(passages) == 0 {
			passages, current = append(passages, nil), key
			clear(nodes)
		}
		passages[len(passages)-1].merge(tokens, written, nodes)
	}
	return nil, context.Cause(ctx)
}

func (p *passage) merge(tokens []int32, written []bool, nodes map[edge]int32) {
	at := int32(-1)
	for i, token := range tokens {
		step := edge{at, token}
		next, known := nodes[step]
		if !known {
			next, *p = int32(len(*p)), append(*p, node{edge: step})
			nodes[step] = next
		}
		(*p)[next].learnt = (*p)[next].learnt || written[i]
		at = next
	}
}

// sharedTokens is the length of the instructions, with which every passage starts.
func sharedTokens(passages []passage) int {
	first := passages[0]
	for _, p := range passages {
		same := 0
		for same < min(len(first), len(p)) && p[same] == first[same] && !p[same].learnt {
			same++
		}
		first = first[:same]
	}
	return len(first)
}

func (p passage) longestPath() (longest int) {
	lengths := make([]int, len(p)+1)
	for i, n := range p {
		lengths[i+1] = lengths[n.parent+1] + 1
		longest = max(longest, lengths[i+1])
	}
	return longest
}
