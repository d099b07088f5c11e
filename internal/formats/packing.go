package formats

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

var packingExtensions = []string{".gz", ".bz2", ".zst", ".zstd"}

func withoutPacking(name string) string {
	if extension := filepath.Ext(name); slices.Contains(packingExtensions, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// unpack returns the content of a compressed stream, or nil for any other.
func unpack(stream *bufio.Reader) (io.ReadCloser, error) {
	const bzip2Block = "1AY&SY"
	magic, _ := stream.Peek(len("BZh9" + bzip2Block)) // a shorter stream has none of these
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		unzipped, err := gzip.NewReader(stream)
		if err != nil {
			return nil, err
		}
		return unzipped, nil
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte(bzip2Block)):
		return io.NopCloser(bzip2.NewReader(stream)), nil
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		decoder, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, nil
}
