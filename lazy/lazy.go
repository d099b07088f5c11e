// Package lazy puts off work that every new backend would otherwise do as it starts.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression when it is first used. One with Unicode classes takes a fraction of a millisecond.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
