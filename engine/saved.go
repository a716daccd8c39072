package engine

// PrefixStore is a Backend that can keep a prefix's cells for later processes.
type PrefixStore interface {
	// Restore fills an empty sequence with the cells saved for these tokens. If it cannot, it changes nothing.
	Restore(sequence int32, tokens []int32) bool
	// Save keeps the cells of a sequence that holds exactly these tokens.
	Save(sequence int32, tokens []int32) error
}

func storeOf(backend Backend) PrefixStore {
	store, _ := backend.(PrefixStore)
	return store
}

// restore spares a prefix that has just been placed from being fed.
func (e *Engine) restore(root *branch, r *run) {
	if e.store != nil && e.cache.FreeCells() >= len(root.tokens) && e.store.Restore(root.sequence.ID(), root.tokens) {
		e.cache.Grow(root.sequence, len(root.tokens))
		root.fed = len(root.tokens)
		r.stats.TokensReused += root.fed
	}
}

// save keeps the prefixes that a batch has completed. A failure ends only the runs that wait for that prefix.
func (e *Engine) save(batch *batch) {
	for _, b := range batch.fed {
		if e.store != nil && b.run == nil && len(b.unfed()) == 0 {
			if err := e.store.Save(b.sequence.ID(), b.tokens); err != nil {
				e.failRunsOn(b, err)
			}
		}
	}
}

func (e *Engine) failRunsOn(root *branch, err error) {
	for _, job := range e.jobs {
		if job.parent == root {
			job.run.cancel(err)
		}
	}
}
