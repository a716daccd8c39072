package trainer

import "math/rand/v2"

// pack is the work of one device in one step: a tree of tokens, as Pack in train/chatie_train/tree.py describes it.
type pack struct {
	Tokens  []int32 `json:"tokens"`
	Parents []int32 `json:"parents"`
	Sources []int32 `json:"sources"`
	Labels  []int32 `json:"labels"`
}

// packer fills packs of at most limit tokens, which no path exceeds.
type packer struct {
	limit int
	packs []pack
	open  pack
	nodes map[edge]int32
	// placed has the open pack's node for each of the current passage's.
	placed map[int32]int32
}

// packPassages shuffles the passages, always the same way, and splits one only if it is too large for a pack.
// Packs have the usual size, unless long instructions would crowd out the sentences or a passage's own path needs more.
func packPassages(passages []passage, usual int) []pack {
	if len(passages) == 0 {
		return nil
	}
	shared := sharedTokens(passages)
	usual = max(usual, min(2*shared, maxPathTokens))
	k := &packer{nodes: map[edge]int32{}, placed: map[int32]int32{}}
	for _, i := range rand.New(rand.NewPCG(0, 0)).Perm(len(passages)) {
		if len(k.open.Tokens)+len(passages[i])-shared > usual {
			k.close()
		}
		k.limit = max(usual, min(passages[i].longestPath()*5/4, maxPathTokens))
		k.add(passages[i])
	}
	k.close()
	return k.packs
}

func (k *packer) close() {
	if len(k.open.Labels) > 0 {
		k.packs, k.open = append(k.packs, k.open), pack{}
	}
	clear(k.nodes)
	clear(k.placed)
}

// add places only the tokens that lead to a learnt one. An answer's last token, for one, is predicted but never fed.
func (k *packer) add(p passage) {
	clear(k.placed)
	for _, n := range p {
		if !n.learnt {
			continue
		}
		size := len(k.open.Tokens)
		source := k.place(p, n.parent)
		if len(k.open.Tokens) > k.limit {
			k.open.Tokens, k.open.Parents = k.open.Tokens[:size], k.open.Parents[:size]
			k.close()
			source = k.place(p, n.parent)
		}
		k.open.Sources, k.open.Labels = append(k.open.Sources, source), append(k.open.Labels, n.token)
	}
}

// place puts a passage's node and its ancestors in the open pack.
func (k *packer) place(p passage, index int32) int32 {
	if index < 0 {
		return -1
	}
	at, known := k.placed[index]
	if known {
		return at
	}
	step := edge{k.place(p, p[index].parent), p[index].token}
	if at, known = k.nodes[step]; !known {
		at = int32(len(k.open.Tokens))
		k.open.Tokens, k.open.Parents = append(k.open.Tokens, step.token), append(k.open.Parents, step.parent)
		k.nodes[step] = at
	}
	k.placed[index] = at
	return at
}
