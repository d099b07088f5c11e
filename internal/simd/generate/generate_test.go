package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	generated, _ := filepath.Glob("../../*/kernels.s")
	if len(generated) == 0 {
		t.Fatal("no package has kernels")
	}
	for _, path := range generated {
		folder := filepath.Dir(path)
		files, err := generate(folder)
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range files {
			if got, _ := os.ReadFile(filepath.Join(folder, name)); !bytes.Equal(got, want) {
				t.Errorf("%s of %s is out of date: run go generate ./internal/...", name, folder)
			}
		}
	}
}

func TestWhatCannotBeTranslatedIsRefused(t *testing.T) {
	for _, body := range []string{
		"return min(x, 1)", "return x + global", "for range 2 { x = x * x }; return x", "x += 1; return x",
	} {
		folder := t.TempDir()
		source := "package p\nvar global float64\n//simd:kernel\nfunc f(x float64) float64 {" + body + "}"
		if err := os.WriteFile(filepath.Join(folder, "p.go"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := generate(folder); err == nil {
			t.Errorf("%q was taken", body)
		}
	}
}
