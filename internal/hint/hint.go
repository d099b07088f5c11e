// Package hint words advice for whoever will read it: SQL calls and their arguments for psql
// and the driver, commands and flags for the CLI. Both wordings stand where the advice is given:
//
//	WithHint(hint.Either("run: SELECT equivocal.unwatch(%s)", "run: equivocal unwatch %s"), hint.Name(dataset))
//
// A process has one kind of reader. The CLI says so at its start, the driver passes that on to
// the server as the setting equivocal.hints, and a backend takes it from there at each call.
// equivocal_internal.hint is the same for SQL.
package hint

import (
	"strings"
	"sync/atomic"
)

var forCLI atomic.Bool

// SetCLI says whether this process's hints are read by a user of the CLI.
func SetCLI(on bool) { forCLI.Store(on) }

// CLI reports whether they are.
func CLI() bool { return forCLI.Load() }

// Either is the reader's wording of a hint, or of a piece of one.
func Either(sql, cli string) string {
	if CLI() {
		return cli
	}
	return sql
}

// Name quotes a user's text so that the hint can be pasted: as a SQL literal, or as a word of the shell.
func Name(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:=,-"
	switch {
	case !CLI():
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case text != "" && strings.Trim(text, plain) == "":
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
