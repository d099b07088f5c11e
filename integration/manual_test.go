package integration

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"equivocal/integration/pgtest"
)

// docs/testing.md says how the manual's blocks are marked.
var (
	fencedBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	commandLine = regexp.MustCompile(`(?m)^(?:\$ )?(equivocal .*?)(?: [<>] .*)?$`) // without its redirections
	prompt      = regexp.MustCompile(`(?m)^\$ `)
)

// manual has the text of each page, by its path from the repository's root.
func manual(t *testing.T) map[string]string {
	t.Helper()
	root := os.DirFS(pgtest.Root())
	paths, _ := fs.Glob(root, "docs/*.md") // the pattern is well formed
	pages := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := fs.ReadFile(root, path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestTheManualsLinksResolve(t *testing.T) {
	pages := manual(t)
	for page, text := range pages {
		if page != "README.md" && !strings.Contains(pages["README.md"], "]("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(text, ""), "")
		for _, found := range link.FindAllStringSubmatch(prose, -1) {
			if strings.HasPrefix(found[1], "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(filepath.Join(pgtest.Root(), target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page, target)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", page, anchor, target)
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	for _, found := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}

func TestTheManualsExamplesRun(t *testing.T) {
	// The examples make roles and replication slots, which belong to a whole server.
	prepared := pageReader{pgtest.NewServer(t).NewDatabase(t), t.TempDir()}
	prepared.shell(t, ". \"$1\"", filepath.Join(pgtest.Root(), "integration/testdata/manual/setup.sh")).OK()
	for page, text := range manual(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			r := pageReader{prepared.db.Copy(t), t.TempDir()}
			if err := os.CopyFS(r.folder, os.DirFS(prepared.folder)); err != nil {
				t.Fatal(err)
			}
			for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
				r.follow(t, block[1], block[2])
			}
		})
	}
}

// pageReader follows one page from top to bottom.
type pageReader struct {
	db     *pgtest.Database
	folder string
}

func (r pageReader) follow(t *testing.T, info, block string) {
	t.Helper()
	language, mark, _ := strings.Cut(info, " ")
	if name, ok := strings.CutPrefix(mark, "file="); ok {
		if err := os.WriteFile(filepath.Join(r.folder, name), []byte(block), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	switch {
	case mark == "norun":
		for _, line := range commandLine.FindAllStringSubmatch(block, -1) {
			r.shell(t, `equivocal() { command equivocal "$@" --help; }; set +u; `+line[1]).OK()
		}
	case mark != "":
		t.Errorf("unknown mark %q on\n%s", mark, block)
	case language == "sh":
		r.shell(t, block).OK()
	case language == "sql":
		r.shell(t, `equivocal psql -X --set=ON_ERROR_STOP=1 <<< "$1"`, block).OK()
	case language == "console":
		r.replay(t, block)
	case commandLine.MatchString(block):
		t.Errorf("mark this block sh, console or sh norun:\n%s", block)
	}
}

// replay runs each command of a transcript. The lines under it must be among those that it prints, in order.
func (r pageReader) replay(t *testing.T, transcript string) {
	t.Helper()
	for _, exchange := range prompt.Split(transcript, -1)[1:] {
		command, shown, _ := strings.Cut(exchange, "\n")
		result := r.shell(t, "exec 2>&1; "+command)
		if !strings.HasPrefix(shown, "error: ") {
			result.OK()
		}
		rest := strings.Split(result.Stdout, "\n")
		for i := range rest {
			rest[i] = strings.TrimRight(rest[i], " ")
		}
		for line := range strings.Lines(shown) {
			at := slices.Index(rest, strings.TrimSuffix(line, "\n"))
			if at < 0 {
				t.Fatalf("%s\ndoes not print\n%sbut\n%s", command, line, result.Stdout)
			}
			rest = rest[at+1:]
		}
	}
}

func (r pageReader) shell(t *testing.T, script string, args ...string) pgtest.Result {
	t.Helper()
	// A command that never ends, and is not marked so, must fail its own page only.
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	script = `python3() { /usr/bin/python3 "$@"; }; ` + script // the one that has Debian's packages
	command := exec.CommandContext(ctx, "bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.Dir = r.folder
	command.Env = append(r.db.Command().Env, fmt.Sprintf("PATH=%s:%s", filepath.Dir(pgtest.Binary(t)), os.Getenv("PATH")))
	return pgtest.Run(t, command)
}
