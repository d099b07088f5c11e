package localpg

import (
	"errors"
	"os"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func checkSystem() error { return nil }

// attributes make a process run as the account and, if detached, outlive the terminal.
func (a account) attributes(detached bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setsid: detached}
	if a.borrowed {
		attributes.Credential = &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
	}
	return attributes
}

func ownerOf(info os.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid)
	}
	return -1
}

// memoryMegabytes is a container's limit, if that is less than the machine has: a server sized for more would be killed.
func memoryMegabytes() uint64 {
	bytes, _ := memlimit.FromSystem()
	if limit, err := memlimit.FromCgroup(); err == nil {
		bytes = min(bytes, limit)
	}
	return bytes >> 20
}

// inheritableLock locks a file until every process that has it open has closed it or died.
// Package flock cannot do this, as it keeps its descriptor to itself.
func inheritableLock(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
