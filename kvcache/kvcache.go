// Package kvcache accounts for the sequence ids and cells of one unified KV cache, in which a fork
// shares its parent's cells instead of copying them.
package kvcache

import (
	"fmt"
	"slices"
)

// Memory is the cache itself.
type Memory interface {
	// Share gives target the cells of source from a position on.
	Share(source, target, from int32)
	// Trim takes a sequence's cells from it, from a position on. A cell is freed with its last holder.
	Trim(sequence, from int32)
	// Length is the position after a sequence's last cell.
	Length(sequence int32) int32
}

// Sequence is a run of tokens in the cache. It owns the cells that it added, and must outlive its forks.
type Sequence struct {
	id        int32
	parent    *Sequence
	root      *Sequence
	inherited int
	own       int
	forks     int
}

// ID names the sequence to the model.
func (s *Sequence) ID() int32 { return s.id }

// Length counts the sequence's tokens, inherited ones included.
func (s *Sequence) Length() int { return s.inherited + s.own }

// HasForks reports whether other sequences depend on this one.
func (s *Sequence) HasForks() bool { return s.forks > 0 }

// spare is an unused id. It may still hold the cells of a root, which its next user need not share again:
// llama.cpp pays for each position shared, and a prefix is ten times as long as what follows it.
type spare struct {
	id    int32
	holds *Sequence
}

// Cache serves one goroutine.
type Cache struct {
	memory     Memory
	ids        int
	cells      int
	usedCells  int
	spares     []spare
	keepsRoots bool
}

// New manages an empty memory. Under a sliding window a sequence loses its early cells, so every fork is made whole.
func New(memory Memory, ids, cells int, slidingWindow bool) *Cache {
	c := &Cache{memory: memory, ids: ids, cells: cells, keepsRoots: !slidingWindow}
	for id := ids - 1; id >= 0; id-- {
		c.spares = append(c.spares, spare{id: int32(id)})
	}
	return c
}

// FreeIDs counts the sequences that can still be started.
func (c *Cache) FreeIDs() int { return len(c.spares) }

// FreeCells counts the tokens that can still be added.
func (c *Cache) FreeCells() int { return c.cells - c.usedCells }

// Start takes a free id for a fork from the parent's end, or for a new root when parent is nil.
// A root must not grow once it has been forked.
func (c *Cache) Start(parent *Sequence) *Sequence {
	taken := c.spares[len(c.spares)-1]
	c.spares = c.spares[:len(c.spares)-1]
	s := &Sequence{id: taken.id, parent: parent}
	s.root = s
	if parent != nil {
		s.root, s.inherited = parent.root, parent.Length()
		parent.forks++
	}
	held := 0
	if taken.holds == s.root {
		held = s.root.own
	} else if taken.holds != nil {
		c.memory.Trim(s.id, 0)
	}
	if held < s.inherited {
		c.memory.Share(parent.id, s.id, int32(held))
	}
	return s
}

// Grow books free cells for tokens that are about to be decoded.
func (c *Cache) Grow(s *Sequence, tokens int) {
	s.own += tokens
	c.usedCells += tokens
}

// Shrink frees the last tokens of a sequence that has no forks.
func (c *Cache) Shrink(s *Sequence, tokens int) {
	c.Grow(s, -tokens)
	c.memory.Trim(s.id, int32(s.Length()))
}

// Release frees the id and the own cells of a sequence that has no forks.
func (c *Cache) Release(s *Sequence) {
	c.usedCells -= s.own
	freed, kept := spare{id: s.id}, 0
	if s.parent == nil {
		for i, other := range c.spares {
			if other.holds == s {
				c.memory.Trim(other.id, 0)
				c.spares[i].holds = nil
			}
		}
	} else if s.parent.forks--; c.keepsRoots {
		freed.holds, kept = s.root, s.root.own
	}
	c.memory.Trim(s.id, int32(kept))
	c.spares = append(c.spares, freed)
}

// CheckEmpty reports an id or a cell that is still held, by the books or by the memory itself.
func (c *Cache) CheckEmpty() error {
	if len(c.spares) != c.ids || c.usedCells != 0 {
		return fmt.Errorf("the cache leaked %d ids and %d cells", c.ids-len(c.spares), c.usedCells)
	}
	if i := slices.IndexFunc(c.spares, func(s spare) bool { return c.memory.Length(s.id) != 0 }); i >= 0 {
		return fmt.Errorf("the cache leaked the cells of sequence %d", c.spares[i].id)
	}
	return nil
}
