//go:build !linux

package localpg

import (
	"os"
	"runtime"
	"syscall"

	"equivocal/fault"
)

func checkSystem() error {
	return fault.New(fault.NotReady, "the extension and the private server need Linux, and this is %s", runtime.GOOS).
		WithHint("name a server that has the extension with --db or EQUIVOCAL_DB")
}

// The rest is never reached: checkSystem refuses first.

func (account) attributes(bool) *syscall.SysProcAttr { return nil }
func ownerOf(os.FileInfo) int                        { return -1 }
func memoryMegabytes() uint64                        { return 0 }
func inheritableLock(string) (*os.File, error)       { return nil, checkSystem() }
