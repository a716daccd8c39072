package grammar

import (
	"math"
	"slices"
)

// op is one instruction of a compiled shape. Shapes need one byte of look-ahead, so a program never backtracks.
type op struct {
	kind opKind
	// next follows this op, or for a list's ops, the whole list. It is nil at the end of the answer.
	next *op
	text string
	// sorted are the strings of an opString, and ends where each may end: nil for only at its end.
	sorted []string
	ends   [][]bool
	item   *op
	limit  int
}

type opKind uint8

const (
	opLiteral   opKind = iota
	opString           // The inside of a choice or span, and its closing quote.
	opWord             // The inside of a word, and its closing quote.
	opListStart        // After "[".
	opListNext         // After an item.
)

func (l literal) compile(next *op) *op {
	if l == "" {
		return next
	}
	return &op{kind: opLiteral, text: string(l), next: next}
}

func (c choice) compile(next *op) *op {
	return literal(`"`).compile(&op{kind: opString, sorted: c.escaped, next: next})
}

func (s span) compile(next *op) *op {
	return literal(`"`).compile(&op{kind: opString, sorted: s.source.suffixes, ends: s.source.ends, next: next})
}

func (w word) compile(next *op) *op {
	return literal(`"`).compile(&op{kind: opWord, limit: w.maxLength, next: next})
}

func (l list) compile(next *op) *op {
	after := &op{kind: opListNext, limit: l.maxItems, next: next}
	after.item = l.item.compile(after)
	return literal("[").compile(&op{kind: opListStart, item: after.item, next: next})
}

func (s sequence) compile(next *op) *op {
	for _, part := range slices.Backward(s.parts) {
		next = part.compile(next)
	}
	return next
}

// state is a place in a program. It is a value: trying a byte leaves the old state as it was.
type state struct {
	op *op
	// at is the progress within the op.
	at node
	// earlier links the finished items of the innermost list, last first.
	earlier *listItem
	// hash covers the current item's bytes, which may stand in the list allowance times.
	hash      uint64
	allowance int32
	// cutShort says that a list was closed by its limit.
	cutShort bool
}

// listItem is a finished item or, with count 0, the start of a list, which remembers the enclosing item.
type listItem struct {
	before *listItem
	hash   uint64
	count  int
}

func (s state) enter(next *op) state {
	s.op, s.at = next, node{}
	if next != nil && next.kind == opString {
		s.at = root(next.sorted)
	}
	return s
}

// appendBytes adds, in order, the bytes that may come next.
func (s state) appendBytes(bytes []byte) []byte {
	if s.op == nil {
		return bytes
	}
	start := len(bytes)
	switch s.op.kind {
	case opLiteral:
		return append(bytes, s.op.text[s.at.depth])
	case opString:
		if bytes = s.at.appendBytes(bytes, s.op.sorted); s.endings() > 0 {
			bytes = append(bytes, '"')
		}
	case opWord:
		switch depth := int(s.at.depth); {
		case depth == 0:
			bytes = append(bytes, letters...)
		case depth < s.op.limit:
			bytes = append(bytes, `"_`+letters...)
		default:
			bytes = append(bytes, '"')
		}
	case opListStart:
		bytes = append(s.enter(s.op.item).appendBytes(bytes), ']')
	case opListNext:
		if bytes = append(bytes, ']'); !s.full() && !s.repeats() {
			bytes = append(bytes, ',')
		}
	}
	slices.Sort(bytes[start:])
	return bytes
}

const letters = "abcdefghijklmnopqrstuvwxyz"

// step takes one of the bytes that appendBytes offers.
func (s state) step(b byte) state {
	const fnvPrime = 1099511628211
	before := s
	s.hash = (s.hash ^ uint64(b)) * fnvPrime
	switch s.op.kind {
	case opLiteral:
		if s.at.depth++; int(s.at.depth) == len(s.op.text) {
			return s.enter(s.op.next)
		}
	case opString:
		// A quote inside a value follows a backslash, where no value ends.
		if b == '"' {
			if endings := s.endings(); endings > 0 {
				s.allowance = min(s.allowance, endings)
				return s.enter(s.op.next)
			}
		}
		s.at = s.at.child(s.op.sorted, b)
	case opWord:
		if s.at.depth++; b == '"' {
			s.allowance = 1
			return s.enter(s.op.next)
		}
	case opListStart:
		if b != ']' {
			return s.startItem(&listItem{before: s.earlier, hash: s.hash}).step(b)
		}
		return s.enter(s.op.next)
	case opListNext:
		if b == ',' {
			return s.startItem(&listItem{s.earlier, before.hash, s.earlier.count + 1})
		}
		return before.endList()
	}
	return s
}

func (s state) startItem(earlier *listItem) state {
	s.earlier, s.hash, s.allowance = earlier, 1, math.MaxInt32
	return s.enter(s.op.item)
}

func (s state) endList() state {
	s.cutShort = s.cutShort || s.full()
	for ; s.earlier.count > 0; s.earlier = s.earlier.before {
		s.hash += s.earlier.hash
	}
	s.hash, s.earlier, s.allowance = s.hash^s.earlier.hash, s.earlier.before, 1
	return s.enter(s.op.next)
}

// endings counts the places in the source, or the options, that the string so far completes.
func (s state) endings() int32 {
	if s.op.ends == nil {
		return s.at.firstAbove(s.op.sorted, -1) - s.at.lo
	}
	if s.at.depth == 0 {
		return 0
	}
	count := int32(0)
	for _, ends := range s.op.ends[s.at.lo:s.at.hi] {
		if ends[s.at.depth] {
			count++
		}
	}
	return count
}

func (s state) full() bool { return s.earlier.count+1 >= s.op.limit }

// repeats reports whether the item just finished has been written more often than the source holds it.
// Forbidding it instead would push the model into a wrong span.
func (s state) repeats() bool {
	count := int32(1)
	for item := s.earlier; item.count > 0; item = item.before {
		if item.hash == s.hash {
			count++
		}
	}
	return count > s.allowance
}
