package localpg

import (
	"errors"
	"os"
	"syscall"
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

func memoryMegabytes() uint64 {
	var machine syscall.Sysinfo_t
	if err := syscall.Sysinfo(&machine); err != nil {
		return 1024
	}
	return uint64(machine.Totalram) * uint64(machine.Unit) >> 20 //nolint:unconvert // it has 32 bits on some processors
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
