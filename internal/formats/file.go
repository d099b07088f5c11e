package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

const headSize = 256 << 10

// file is an open input.
type file struct {
	*ingest.Source
	input
	options  *Options
	head     []byte            // how the content starts
	complete bool              // head is all of it
	content  io.Reader         // from its start, unzipped and in UTF-8
	handle   *os.File          // nil for standard input
	unpacker io.ReadCloser     // nil unless it is compressed
	previews map[byte]*preview // by delimiter
	keys     map[string]int    // see jsonKeys

	wholeColumn string   // a column besides the box whose lists and objects are kept, as their text
	skipped     []string // columns that are not kept, since they hold lists
}

func open(ctx context.Context, in input, source *ingest.Source, options *Options, progress *progress) (f *file, err error) {
	f = &file{Source: source, input: in, options: options}
	raw := options.Stdin
	if in.path != "-" {
		flags := os.O_RDONLY
		if in.regular { // it means nothing to such a file, but spares os four calls that would set and unset it
			flags |= syscall.O_NONBLOCK
		}
		f.handle, err = os.OpenFile(in.path, flags, 0)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		raw = f.handle
	}
	if err := f.start(&watchedReader{ctx, raw, progress}); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *file) start(raw io.Reader) (err error) {
	size := int64(64 << 10)
	if f.regular { // a folder may have a small file for each frame
		size = min(size, f.size+1)
	}
	buffered := bufio.NewReaderSize(raw, int(size))
	raw = buffered
	if f.unpacker, err = unpack(buffered); err != nil {
		return err
	}
	if f.unpacker != nil {
		raw = f.unpacker
	}
	text := raw
	first, _ := buffered.Peek(1)                                          // a fault comes again with the next read
	if f.unpacker != nil || len(first) > 0 && first[0] >= utf8.RuneSelf { // as each byte-order mark starts
		text = transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	}
	head := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = head.ReadFrom(io.LimitReader(text, headSize))
	f.head = head.Bytes()
	f.complete = len(f.head) < headSize
	f.content = io.MultiReader(bytes.NewReader(f.head), text)
	return err
}

func (f *file) close() {
	f.head, f.content, f.previews, f.keys = nil, nil, nil, nil // a hook may keep the file until the import ends
	if f.unpacker != nil {
		_ = f.unpacker.Close() // its errors came with the reads
	}
	if f.handle != nil {
		_ = f.handle.Close() // it was only read
	}
}

// video names the one video of a file that does not name it: as the user says, or else after the file.
func (f *file) video() string {
	if f.path == "-" {
		return cmp.Or(f.options.Table.Video, "stdin")
	}
	if f.whole != "" {
		return cmp.Or(f.options.Table.Video, f.withFolders(f.whole, filepath.Base(f.whole)))
	}
	return cmp.Or(f.options.Table.Video, f.withFolders(f.path, stem(f.path)))
}

// setOrigin says where the file is, and which names of videos are only its own or its folders'.
func (f *file) setOrigin() {
	f.Origin = tracks.StandardInput
	chosen, own, folders := f.options.Table.Video, f.video(), ""
	if info, err := os.Stat(f.path); f.path != "-" && err == nil && info.Mode().IsRegular() {
		// A link such as "latest" may lead to another folder each day.
		path := absolute(cmp.Or(f.whole, f.path))
		folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
		f.Origin = strings.ToValidUTF8(filepath.Join(cmp.Or(folder, filepath.Dir(path)), filepath.Base(path)), "?")
		folders = filepath.ToSlash(f.folder()) + "/"
	}
	f.Naming = func(video string) tracks.Naming {
		switch {
		case video == chosen || chosen != "" && strings.HasPrefix(video, chosen+"/"): // one of its cameras
			return tracks.NameChosen
		case video == own || strings.HasPrefix(video, own+"/") || strings.Contains(folders, "/"+video+"/"):
			return tracks.NameOfSource
		}
		return tracks.NameInSource
	}
}

// withFolders puts as many of the folders above a path before a name as Options.NameFolders asks for.
func (f *file) withFolders(path, name string) string {
	if f.options.NameFolders == 0 {
		return name
	}
	path = absolute(path)
	for range f.options.NameFolders {
		path = filepath.Dir(path)
		name = filepath.Base(path) + "/" + name
	}
	return name
}

// folder returns the absolute path of the folder that holds the file.
func (f *file) folder() string { return filepath.Dir(absolute(f.path)) }

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // it fails only without a working folder
	return cmp.Or(whole, path)
}

// stem is a file's name without its folder and extensions.
func stem(path string) string {
	name := withoutPacking(filepath.Base(path))
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

type progress struct {
	report      func(done, total int64)
	done, total int64
}

func (p *progress) add(bytes int64) {
	if p.report != nil {
		p.done += bytes
		p.report(p.done, p.total)
	}
}

// watchedReader reports progress, and stops when its context ends.
type watchedReader struct {
	ctx      context.Context
	reader   io.Reader
	progress *progress
}

func (r *watchedReader) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.reader.Read(buffer)
	r.progress.add(int64(n))
	return n, err
}

// urlPath is the path in a location that a file gives for its footage.
func urlPath(location string) string {
	if parsed, err := url.Parse(location); err == nil {
		// Label Studio serves local files as /data/local-files/?d=PATH.
		location = cmp.Or(parsed.Query().Get("d"), parsed.Path, location)
	}
	return strings.ReplaceAll(location, `\`, "/")
}

// urlStem is the stem of such a location, or "".
func urlStem(location string) string {
	if location == "" {
		return ""
	}
	return stem(urlPath(location))
}
