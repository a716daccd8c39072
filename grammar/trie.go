package grammar

import (
	"sort"
)

// node is a node of the trie that a sorted list of strings implies: the strings from lo up to hi,
// which share their first depth bytes. Token vocabularies, choices and a source's suffixes are all walked this way.
type node struct {
	lo, hi, depth int32
}

func root(sorted []string) node { return node{hi: int32(len(sorted))} }

func (n node) empty() bool { return n.lo == n.hi }

// firstAbove finds the first of the node's strings whose next byte is above limit. One that ends here has -1.
func (n node) firstAbove(sorted []string, limit int) int32 {
	return n.lo + int32(sort.Search(int(n.hi-n.lo), func(i int) bool {
		text := sorted[int(n.lo)+i]
		return len(text) > int(n.depth) && int(text[n.depth]) > limit
	}))
}

func (n node) child(sorted []string, b byte) node {
	n.lo = n.firstAbove(sorted, int(b)-1)
	return node{n.lo, n.firstAbove(sorted, int(b)), n.depth + 1}
}

// appendBytes adds the bytes that lead to the node's children.
func (n node) appendBytes(bytes []byte, sorted []string) []byte {
	for n.lo = n.firstAbove(sorted, -1); !n.empty(); {
		next := sorted[n.lo][n.depth]
		bytes, n.lo = append(bytes, next), n.firstAbove(sorted, int(next))
	}
	return bytes
}
