package main

import (
	"fmt"
	"io"
	"time"
)

const (
	statusInterval = 100 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// status is a line of progress that rewrites itself on a terminal, and is silent elsewhere.
type status struct {
	terminal io.Writer // nil if there is none
	last     time.Time
	showing  bool
}

func (a *app) newStatus() *status {
	if !isTerminal(a.stderr) {
		return &status{}
	}
	return &status{terminal: a.stderr, last: time.Now()}
}

func (s *status) show(format string, args ...any) {
	if s.terminal != nil && time.Since(s.last) >= statusInterval {
		fmt.Fprint(s.terminal, eraseLine, printable(fmt.Sprintf(format, args...)))
		s.last, s.showing = time.Now(), true
	}
}

// reading shows how many bytes have been read, of a total that is 0 when unknown.
func (s *status) reading(done, total int64) {
	switch {
	case s.terminal == nil:
	case done <= total && total > 0:
		s.show("reading: %d%% of %d MB", 100*done/total, total>>20)
	default:
		s.show("reading: %d MB", done>>20)
	}
}

func (s *status) clear() {
	if s.showing {
		fmt.Fprint(s.terminal, eraseLine)
		s.showing = false
	}
}
