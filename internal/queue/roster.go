package queue

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	chatie "chatie-local"
)

type standing int

const (
	working standing = iota + 1
	silent
	failed
	left
)

// member is a worker that has joined the run.
type member struct {
	name, device string
	standing     standing
	heard        time.Time
	stats        chatie.Stats
}

// roster follows the workers, and tells the user when they come and go.
type roster struct {
	members map[string]*member
	timeout time.Duration
	say     func(string)
}

func (r *roster) hear(greeting hello, run string) {
	m := r.members[greeting.ID]
	switch {
	case m == nil && greeting.Fault != "":
		r.say(fmt.Sprintf("Refused worker %s: %s.", greeting.Name, greeting.Fault))
		return
	case m == nil && (greeting.Ready != run || greeting.Leaving):
		return
	case m == nil:
		m = &member{name: greeting.Name, device: greeting.Device}
		r.members[greeting.ID] = m
	}
	switch m.heard = time.Now(); {
	case greeting.Fault != "":
		r.change(m, failed, "failed: "+greeting.Fault)
	case greeting.Leaving:
		r.change(m, left, "left")
	case m.standing != working:
		r.change(m, working, "joined, on "+m.device)
	}
}

func (r *roster) change(m *member, to standing, news string) {
	m.standing = to
	count := 0
	for _, other := range r.members {
		if other.standing == working {
			count++
		}
	}
	if count == 0 {
		r.say(fmt.Sprintf("Worker %s %s. Waiting for a worker.", m.name, news))
	} else {
		r.say(fmt.Sprintf("Worker %s %s. Workers now: %d.", m.name, news, count))
	}
}

func (r *roster) noticeSilence() {
	for _, m := range r.members {
		if m.standing == working && time.Since(m.heard) > r.timeout {
			r.change(m, silent, "is silent, so its work goes to others")
		}
	}
}

// died is asked when JetStream has given up on a worker, which our own clock may not quite have done.
func (r *roster) died(id string) bool {
	m := r.members[id]
	return m.standing == failed || m.standing != left && time.Since(m.heard) > r.timeout/2
}

// addStats counts the workers' work in the coordinator's.
func (r *roster) addStats(total chatie.Stats) chatie.Stats {
	devices := map[string]int{}
	for _, m := range r.members {
		total.AddWork(m.stats)
		devices[m.device]++
	}
	var names []string
	for _, device := range slices.Sorted(maps.Keys(devices)) {
		names = append(names, fmt.Sprintf("%d x %s", devices[device], device))
	}
	if len(names) > 0 {
		total.Device = strings.Join(names, "; ")
	}
	return total
}
