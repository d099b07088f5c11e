package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAWholeWriteReplacesTheFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file")
	for _, step := range []struct {
		content string
		failure error
		want    string
	}{{"first", nil, "first"}, {"half", errors.New("disk full"), "first"}, {"second", nil, "second"}} {
		err := Write(path, func(draft *os.File) error {
			return errors.Join(os.WriteFile(draft.Name(), []byte(step.content), 0o600), step.failure)
		})
		if !errors.Is(err, step.failure) {
			t.Errorf("writing %q: %v, want %v", step.content, err, step.failure)
		}
		content, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(folder)
		if string(content) != step.want || len(entries) != 1 {
			t.Errorf("writing %q left %q in %v", step.content, content, entries)
		}
	}
}

func TestAnErrorNamesTheFileAndNotItsDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "file")
	err := Write(path, func(*os.File) error { return nil })
	if !errors.Is(err, os.ErrNotExist) || err.Error() != "cannot write "+path+": no such file or directory" {
		t.Errorf("got %v", err)
	}
}
