package output

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const (
	statusInterval = 100 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// Status is a line of progress that rewrites itself on a terminal, and is silent elsewhere.
type Status struct {
	terminal io.Writer // nil if there is none
	last     time.Time
	showing  bool
}

func NewStatus(out io.Writer) *Status {
	if !IsTerminal(out) {
		return &Status{}
	}
	return &Status{terminal: out, last: time.Now()}
}

func (s *Status) Show(format string, args ...any) {
	if s.terminal != nil && time.Since(s.last) >= statusInterval {
		fmt.Fprint(s.terminal, eraseLine, Printable(fmt.Sprintf(format, args...)))
		s.last, s.showing = time.Now(), true
	}
}

// Reading shows how many bytes have been read, of a total that is 0 when unknown.
func (s *Status) Reading(done, total int64) {
	switch {
	case s.terminal == nil:
	case done <= total && total > 0:
		s.Show("reading: %d%% of %d MB", 100*done/total, total>>20)
	default:
		s.Show("reading: %d MB", done>>20)
	}
}

func (s *Status) Clear() {
	if s.showing {
		fmt.Fprint(s.terminal, eraseLine)
		s.showing = false
	}
}

// IsTerminal reports whether a stream has a person at its other end.
func IsTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Note writes a line of progress or advice.
func Note(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, PrintableLines(fmt.Sprintf(format, args...)))
}
