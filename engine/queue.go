package engine

import (
	"cmp"
	"slices"
)

// enqueue gives a job its place. Runs take turns, one job each in a round, and a new run joins the
// next round: so a short request waits for one job of a long document, not for all that were read ahead.
func (e *Engine) enqueue(job *branch) {
	job.run.round = max(job.run.round, e.round) + 1
	job.round = job.run.round
	at := len(e.jobs)
	for at > 0 && e.jobs[at-1].round > job.round {
		at--
	}
	e.jobs = slices.Insert(e.jobs, at, job)
}

// hasRoomFor reports whether a job and its prefix would leave room for the jobs before it to grow and fork.
func (e *Engine) hasRoomFor(job *branch) bool {
	return e.cache.FreeIDs() > e.limits.Sequences/4 && e.cache.FreeCells() > e.limits.Cells/5+len(job.parent.unfed())+len(job.tokens)
}

// gather runs when the first job's prefix must push another out of the cache. All the jobs that wait
// for that prefix move up, or runs that take turns would encode a prefix for each job.
func (e *Engine) gather() {
	if len(e.jobs) == 0 || e.jobs[0].parent.sequence != nil || e.hasRoomFor(e.jobs[0]) {
		return
	}
	first := e.jobs[0]
	round := first.round - 1
	for _, job := range e.jobs {
		if job.parent == first.parent {
			job.round = round
		}
	}
	slices.SortStableFunc(e.jobs, func(a, b *branch) int { return cmp.Compare(a.round, b.round) })
}
