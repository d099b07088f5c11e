package main

import (
	"errors"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"equivocal/fault"
	"equivocal/gocli/internal/output"
)

func (a *app) printError(err error) {
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok {
		a.note("error: %v", err)
		return
	}
	// What wraps the fault, such as a file's name, stays around its message.
	a.note("error: %s", strings.Replace(err.Error(), failure.Error(), failure.Message, 1))
	if failure.Source != "" && failure.Position > 0 {
		a.note("%s", pointAt(failure.Source, failure.Position))
	}
	if failure.Detail != "" {
		a.note("detail: %s", failure.Detail)
	}
	if failure.Hint != "" {
		a.note("hint: %s", failure.Hint)
	}
}

// pointAt shows the source around a character, counted from 1, with a caret under it.
func pointAt(source string, position int) string {
	const around = 60
	characters := []rune(strings.NewReplacer("\t", " ", "\r", " ").Replace(source))
	at := min(position-1, len(characters))
	start, end := at, at
	for start > 0 && characters[start-1] != '\n' && at-start < around {
		start--
	}
	for end < len(characters) && characters[end] != '\n' && end-at < around {
		end++
	}
	before, after := output.Printable(string(characters[start:at])), output.Printable(string(characters[at:end]))
	if start > 0 && characters[start-1] != '\n' {
		before = "..." + before
	}
	if end < len(characters) && characters[end] != '\n' {
		after += "..."
	}
	return "  " + before + after + "\n  " + strings.Repeat(" ", uniseg.StringWidth(before)) + "^"
}

func (a *app) printMisuse(command *cobra.Command, err error) {
	message := strings.TrimSpace(err.Error())
	if strings.Contains(message, " arg(s), ") { // cobra's own errors have no type
		message = "too few arguments"
		if hasTooManyArguments(command) {
			message = "too many arguments; put quotes around one that has blanks"
		}
	}
	a.note("error: %s", message)
	if command.Runnable() {
		a.note("usage: %s", command.UseLine())
	}
	a.note("hint: see %s --help", command.CommandPath())
}

// hasTooManyArguments reports whether the command would take some of the first that it was given.
func hasTooManyArguments(command *cobra.Command) bool {
	args := command.Flags().Args()
	for n := range args {
		if command.ValidateArgs(args[:n]) == nil {
			return true
		}
	}
	return false
}
