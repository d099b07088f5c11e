package pgtest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
	t              testing.TB
	command        string
}

// Run runs a program to its end.
func Run(t testing.TB, command *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		check(t, err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode(), t, command.String()}
}

// OK requires success, and returns standard output without its last line break.
func (r Result) OK() string {
	r.t.Helper()
	if r.ExitCode != 0 {
		r.t.Fatalf("%s: exit code %d\n%s%s", r.command, r.ExitCode, r.Stdout, r.Stderr)
	}
	return strings.TrimSuffix(r.Stdout, "\n")
}

// Fails requires failure, with each of the given texts on standard error.
func (r Result) Fails(texts ...string) {
	r.t.Helper()
	if r.ExitCode == 0 {
		r.t.Fatalf("%s: succeeded\n%s%s", r.command, r.Stdout, r.Stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.Stderr, text) {
			r.t.Errorf("%s: no %q in\n%s", r.command, text, r.Stderr)
		}
	}
}

// Command prepares the CLI on this database, for a test that gives it input or
// signals. It is killed if it outlasts the test.
func (d *Database) Command(args ...string) *exec.Cmd {
	d.t.Helper()
	command := exec.CommandContext(d.t.Context(), Binary(d.t), args...)
	command.Env = append(os.Environ(), "EQUIVOCAL_DB="+d.URL, "EQUIVOCAL_HOME="+d.t.TempDir())
	return command
}

// CLI runs the CLI on this database.
func (d *Database) CLI(args ...string) Result {
	d.t.Helper()
	return Run(d.t, d.Command(args...))
}

// Psql runs a script as `equivocal psql` does, stopping at an error. Rows come out as a|b.
func (d *Database) Psql(script string) Result {
	d.t.Helper()
	command := d.Command("psql", "-XqAt", "--set=ON_ERROR_STOP=1")
	command.Stdin = strings.NewReader(script)
	return Run(d.t, command)
}
