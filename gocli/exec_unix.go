//go:build unix

package main

import (
	"os"
	"path/filepath"
	"syscall"
)

// become replaces this process with a program.
func become(program string, args []string) error {
	return syscall.Exec(program, append([]string{filepath.Base(program)}, args...), os.Environ())
}
