package cache

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"equivocal/internal/parallel"
	"equivocal/pgext/internal/pgcall"
)

const (
	// maxMapped stays within Linux's default limit on a process's mappings, of which the runtime needs some too.
	maxMapped = 50_000
	// maxMappedDerived leaves the rest to the files that matter more.
	maxMappedDerived = 30_000
	// derivedShare is how many times the size of a folder's own file those derived from it may take.
	derivedShare  = 3
	derivedPrefix = "derived-"
)

var mapped atomic.Int64

// ErrNotWritten stands for any reason why a file cannot be written now. The rows can still be read.
var ErrNotWritten = errors.New("the shared copy was not written")

// Folder is where the shared copy has its file for one version of some rows.
//
// A file counts only beside its seal: an empty file whose name covers the other's inode, size and time of change, the
// library's build and the server's start. So one that is half written, was changed since, or may have lost pages
// in a crash is never read, and no reader needs a pass over its bytes.
type Folder struct {
	Settings *pgcall.Settings
	Version  string

	derived string // the name of that file, if it is not the folder's own
	from    state
}

// Derived is the place of a further file, which is worked out from the folder's own and counts only beside that one.
// It must be no larger.
func (f Folder) Derived(own *File, key string) Folder {
	sum := sha256.Sum256([]byte(key))
	f.derived, f.from = fmt.Sprintf("%s%x", derivedPrefix, sum[:12]), own.state
	return f
}

// Room is how many bytes of other derived files may stay when this one is written.
func (f Folder) Room() int64 { return (derivedShare - 1) * f.from.size }

func (f Folder) path() string { return f.Settings.CopyFolder + "/" + f.Version }
func (f Folder) file() string { return f.path() + "/" + cmp.Or(f.derived, "segments") }

func (f Folder) seal(s state) string {
	sum := sha256.Sum256(fmt.Appendln(nil, build, f.Settings.ServerStart, f.Version, s, f.from))
	return fmt.Sprintf("%s.%x", f.file(), sum[:12])
}

func (f Folder) canMap() bool {
	return mapped.Load() < maxMappedDerived || f.derived == "" && mapped.Load() < maxMapped
}

type state struct {
	inode            uint64
	size             int64
	written, changed unix.Timespec
}

func stateOf(s *unix.Stat_t) state { return state{s.Ino, s.Size, s.Mtim, s.Ctim} }

// File is a sealed file in memory, which it leaves once the File is garbage.
type File struct {
	Bytes   []byte
	mapping []byte // which ends with their checksum
	path    string
	state   state
}

// Map returns nil unless there is a sealed file.
func (f Folder) Map() *File {
	file := f.mapUnsealed()
	if file == nil {
		return nil
	}
	if unix.Access(f.seal(file.state), unix.F_OK) != nil {
		unmap(file.mapping)
		return nil
	}
	runtime.AddCleanup(file, unmap, file.mapping)
	return file
}

func (f Folder) mapUnsealed() *File {
	descriptor, err := unix.Open(f.file(), unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(descriptor)
	var status unix.Stat_t
	if unix.Fstat(descriptor, &status) != nil || status.Size < crc32.Size || !f.canMap() {
		return nil
	}
	bytes, err := unix.Mmap(descriptor, 0, int(status.Size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	end := len(bytes) - crc32.Size
	file := &File{bytes[:end], bytes, f.file(), stateOf(&status)}
	mapped.Add(1)
	return file
}

func unmap(bytes []byte) {
	_ = unix.Munmap(bytes) // it fails only for what is not mapped
	mapped.Add(-1)
}

// ID differs for each file that is ever sealed, so it names what is worked out from this one's bytes.
func (f *File) ID() string { return fmt.Sprint(f.path, f.state) }

// Current reports whether the file is still there as it was sealed.
func (f *File) Current() bool {
	var status unix.Stat_t
	return unix.Stat(f.path, &status) == nil && stateOf(&status) == f.state
}

// Damaged reports whether its bytes have changed. Those of a file that was only removed or replaced have not.
func (f *File) Damaged() bool { return !f.Current() && !f.fits(f.mapping[len(f.Bytes):]) }

func (f *File) fits(checksum []byte) (fits bool) {
	defer runtime.KeepAlive(f)
	_ = parallel.Guard(func() error { // it fails if the file is cut short
		sum := newChecksum()
		sum.Write(f.Bytes)
		fits = slices.Equal(sum.Sum(nil), checksum)
		return nil
	})
	return fits
}

func newChecksum() hash.Hash { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

// Write replaces the file, and drops any that were derived from it.
// It waits for no other writer, and returns ErrNotWritten or an error of fill's own.
func (f Folder) Write(fill func(io.Writer) error) error {
	if !f.canMap() || !f.hasRoom(0) || f.derived == "" && os.MkdirAll(f.path(), 0o750) != nil {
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
	f.makeRoom(folder)
	file, err := os.OpenFile(f.file(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
	if err != nil {
		return ErrNotWritten
	}
	defer file.Close()
	sum := newChecksum()
	if err = fill(io.MultiWriter(sum, sparingWriter{f, file})); err == nil {
		err = f.putSeal(file, sum.Sum(nil))
	}
	if err != nil {
		_ = os.Remove(f.file())
	}
	return err
}

// makeRoom removes the old file, which others may have mapped and so is never written again, and the derived ones
// that are oldest, until one more would fit.
func (f Folder) makeRoom(folder *os.File) {
	entries, _ := folder.Readdir(0)
	made := func(entry os.FileInfo) int64 { return entry.Sys().(*syscall.Stat_t).Ctim.Nano() }
	slices.SortFunc(entries, func(a, b os.FileInfo) int { return cmp.Compare(made(b), made(a)) })
	room := f.Room()
	for _, entry := range entries {
		derived := strings.HasPrefix(entry.Name(), derivedPrefix)
		if derived {
			room -= entry.Size()
		}
		if strings.HasPrefix(entry.Name(), f.derived) || derived && room < 0 {
			_ = os.RemoveAll(f.path() + "/" + entry.Name())
		}
	}
}

func (f Folder) putSeal(file *os.File, checksum []byte) error {
	longAgo := make([]unix.Timeval, 2) // so that a write shows even within one tick of the clock
	if _, err := file.Write(checksum); err != nil || unix.Futimes(int(file.Fd()), longAgo) != nil {
		return ErrNotWritten
	}
	written := f.mapUnsealed()
	if written == nil {
		return ErrNotWritten
	}
	defer unmap(written.mapping)
	if written.state.written != (unix.Timespec{}) || !written.fits(checksum) ||
		os.WriteFile(f.seal(written.state), nil, 0o600) != nil {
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
