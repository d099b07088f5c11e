package ingest

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"equivocal/fault"
	"equivocal/tracks"
)

// merger reads all runs side by side, a video at a time.
type merger struct {
	sources []*Source
	admit   func(video string, bytes int64) error
	runs    []*run
	current videoRecords
}

// videoRecords are all the records of one video.
type videoRecords struct {
	name   string
	source *Source
	count  int
	data   []byte
}

// blockHeader is the bytes before the name of a block's video.
const blockHeader = 16

// run stands after the header of its next block.
type run struct {
	io.Reader
	header              [blockHeader]byte
	video               []byte
	source, count, size int
	ended               bool
}

func (r *run) advance() error {
	_, err := io.ReadFull(r, r.header[:])
	if errors.Is(err, io.EOF) {
		r.ended = true
		return nil
	} else if err != nil {
		return err
	}
	field := func(i int) int { return int(order.Uint32(r.header[4*i:])) }
	r.video = slices.Grow(r.video[:0], field(0))[:field(0)]
	r.source, r.count, r.size = field(1), field(2), field(3)
	_, err = io.ReadFull(r, r.video)
	return err
}

func (c *Collector) merge() (*merger, error) {
	m := &merger{sources: c.sources, admit: c.options.Admit}
	for _, b := range c.buffers {
		readers, err := b.runs()
		if err != nil {
			return nil, err
		}
		for _, reader := range readers {
			r := &run{Reader: reader}
			if err := r.advance(); err != nil {
				return nil, err
			}
			m.runs = append(m.runs, r)
		}
	}
	return m, nil
}

// next returns the next video's records, valid until the next call, or nil at the end.
func (m *merger) next() (*videoRecords, error) {
	m.runs = slices.DeleteFunc(m.runs, func(r *run) bool { return r.ended })
	if len(m.runs) == 0 {
		return nil, nil
	}
	first := m.runs[0]
	for _, r := range m.runs[1:] {
		if len(r.video) < len(first.video) || len(r.video) == len(first.video) && bytes.Compare(r.video, first.video) < 0 {
			first = r
		}
	}
	video := &m.current
	*video = videoRecords{name: string(first.video), source: m.sources[first.source], data: video.data[:0]}
	size := 0
	for _, r := range m.runs {
		if string(r.video) != video.name {
			continue
		}
		if other := m.sources[r.source]; other != video.source {
			return nil, errOneVideo(video.name, video.source, other)
		}
		video.count += r.count
		size += r.size
	}
	if video.count > tracks.MaxBoxes {
		return nil, video.source.At(0, errTooLarge(video.name, tracks.MaxBoxes, "boxes"))
	}
	if m.admit != nil {
		const copies, perBox = 2, 100 // its records and their columns; what sorts and packs them
		if err := m.admit(video.name, int64(copies*size+perBox*video.count)); err != nil {
			return nil, err
		}
	}
	video.data = slices.Grow(video.data, size)
	for _, r := range m.runs {
		if string(r.video) != video.name {
			continue
		}
		start := len(video.data)
		video.data = video.data[:start+r.size]
		if _, err := io.ReadFull(r, video.data[start:]); err != nil {
			return nil, err
		}
		if err := r.advance(); err != nil {
			return nil, err
		}
	}
	return video, nil
}

func errTooLarge(video string, limit int, things string) error {
	return fault.New(fault.OverLimit, "video %q has more than %d %s", video, limit, things).
		WithHint("split it into shorter videos")
}
