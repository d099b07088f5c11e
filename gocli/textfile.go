package main

import (
	"context"

	"equivocal/formats"
)

// readText reads a small file, or standard input for "-", as UTF-8.
func (a *app) readText(path string) ([]byte, error) {
	return formats.ReadText(context.Background(), path, a.stdin)
}
