package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"equivocal/pgext/internal/pgcall"
)

// maxMapped stays well within Linux's default limit on a process's mappings, of which the runtime needs some too.
const maxMapped = 30_000

var mapped atomic.Int64

// ErrNotWritten stands for any reason why a file cannot be written now. The rows can still be read.
var ErrNotWritten = errors.New("the shared copy was not written")

// Folder is where the shared copy has its file for one version of some rows.
//
// A file counts only beside its seal: an empty file whose name covers the other's inode, size and time of change, the
// library's build and the server's start. So one that is half written, was changed since, or may have lost pages
// in a crash is never read, and none needs a sync or a pass over its bytes.
type Folder struct {
	Settings *pgcall.Settings
	Version  string
}

func (f Folder) path() string { return f.Settings.CopyFolder + "/" + f.Version }
func (f Folder) file() string { return f.path() + "/segments" }

func (f Folder) seal(s state) string {
	sum := sha256.Sum256(fmt.Appendln(nil, build, f.Settings.ServerStart, f.Version, s))
	return fmt.Sprintf("%s/%x", f.path(), sum[:12])
}

type state struct {
	inode            uint64
	size             int64
	written, changed unix.Timespec
}

func stateOf(s *unix.Stat_t) state { return state{s.Ino, s.Size, s.Mtim, s.Ctim} }

// File is a sealed file in memory, which it leaves once the File is garbage.
type File struct {
	Bytes []byte
	path  string
	state state
}

// Map returns nil unless there is a sealed file.
func (f Folder) Map() *File {
	if mapped.Load() >= maxMapped {
		return nil
	}
	descriptor, err := unix.Open(f.file(), unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(descriptor)
	var status unix.Stat_t
	if unix.Fstat(descriptor, &status) != nil || unix.Access(f.seal(stateOf(&status)), unix.F_OK) != nil {
		return nil
	}
	bytes, err := unix.Mmap(descriptor, 0, int(status.Size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	file := &File{bytes, f.file(), stateOf(&status)}
	mapped.Add(1)
	runtime.AddCleanup(file, func(bytes []byte) {
		_ = unix.Munmap(bytes) // it fails only for what is not mapped
		mapped.Add(-1)
	}, bytes)
	return file
}

// Current reports whether the file is still there as it was sealed.
func (f *File) Current() bool {
	var status unix.Stat_t
	return unix.Stat(f.path, &status) == nil && stateOf(&status) == f.state
}

// Damaged reports whether something has written to the file. One that was only removed or replaced can still be read.
func (f *File) Damaged() bool {
	var status unix.Stat_t
	return unix.Stat(f.path, &status) == nil && status.Ino == f.state.inode &&
		(status.Size != f.state.size || status.Mtim != f.state.written)
}

// Write replaces the folder's file. It waits for no other writer, and returns ErrNotWritten or an error of fill's own.
func (f Folder) Write(fill func(io.Writer) error) error {
	if !f.hasRoom(0) || os.MkdirAll(f.path(), 0o750) != nil {
		return ErrNotWritten
	}
	folder, err := os.Open(f.path())
	if err != nil {
		return ErrNotWritten
	}
	defer folder.Close()
	if unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		return ErrNotWritten
	}
	// Others may have mapped the old file, so it is never written again.
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		_ = os.RemoveAll(f.path() + "/" + name)
	}
	file, err := os.OpenFile(f.file(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
	if err != nil {
		return ErrNotWritten
	}
	defer file.Close()
	if err = fill(sparingWriter{f, file}); err == nil {
		err = f.putSeal(file)
	}
	if err != nil {
		_ = os.Remove(f.file())
	}
	return err
}

func (f Folder) putSeal(file *os.File) error {
	var status unix.Stat_t
	// A time long past, so that a write shows even within one tick of the clock.
	if unix.Futimes(int(file.Fd()), make([]unix.Timeval, 2)) != nil || unix.Fstat(int(file.Fd()), &status) != nil ||
		os.WriteFile(f.seal(stateOf(&status)), nil, 0o640) != nil { //nolint:gosec // as PostgreSQL's own may be
		return ErrNotWritten
	}
	return nil
}

func (f Folder) hasRoom(bytes int) bool {
	var disk unix.Statfs_t
	return unix.Statfs(path.Dir(f.Settings.CopyFolder), &disk) == nil &&
		int64(disk.Bavail)*disk.Bsize-int64(bytes) >= f.Settings.MinFreeDisk
}

// sparingWriter leaves the last of the disk to the tables and the WAL.
type sparingWriter struct {
	folder Folder
	file   *os.File
}

func (w sparingWriter) Write(bytes []byte) (int, error) {
	if !w.folder.hasRoom(len(bytes)) {
		return 0, ErrNotWritten
	}
	n, err := w.file.Write(bytes)
	if err != nil {
		return n, ErrNotWritten
	}
	return n, nil
}
