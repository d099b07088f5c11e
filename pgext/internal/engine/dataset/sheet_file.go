package dataset

import (
	"bufio"
	"io"

	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/cache"
)

// sheetFile is one sheet of the envelopes of a pack's segments. A query that can use it makes it from the pack.
// It holds each segment's bytes, where those start and end, and the sum of its Stamp on each video's site.
type sheetFile struct {
	scene.Sheet
	file   *cache.File
	stamps uint64
}

// openSheet returns nil if there is no sound file.
func openSheet(folder cache.Folder, key string, segments int) *sheetFile {
	file := folder.Map()
	if file == nil {
		return nil
	}
	f := &sheetFile{file: file}
	err := parallel.Guard(func() error {
		rest := file.Bytes
		f.stamps = cutLast[uint64](&rest, 1)[0]
		f.Sheet = scene.Sheet{Key: key, Starts: cutLast[int64](&rest, segments+1), Bytes: file.Bytes}
		return nil
	})
	if err != nil || !file.Current() {
		return nil
	}
	return f
}

func (p *pack) stamps(sheet *predicate.Sheet, sites *predicate.Sites) (sum uint64) {
	if sites.ByVideo == nil && sites.Videos == nil {
		return uint64(p.videos) * sheet.Stamp(sites.Of(""))
	}
	bySite, names := map[*predicate.Site]uint64{}, p.names
	for i := range p.entries {
		e := &p.entries[i]
		if e.video > 0 {
			bySite[sites.Of(string(names[:e.video]))]++
		}
		names = names[e.video+e.name:]
	}
	for site, videos := range bySite {
		sum += videos * sheet.Stamp(site)
	}
	return sum
}

func (s copyScan) writeSheet(file io.Writer, sheet stampedSheet, all Batch, makers []*match.Matcher) error {
	out, starts := bufio.NewWriterSize(file, 64<<10), make([]int64, 1, len(all)+1)
	var parts [][]byte
	for len(all) > 0 {
		some := all[:all.within(batchBytes/16*len(makers))]
		for len(parts) < len(some) {
			parts = append(parts, nil)
		}
		err := parallel.Each(s.Call.Context(), len(makers), len(some), func(thread, i int) error {
			if makers[thread] == nil {
				makers[thread] = s.want.SheetMaker.Matcher(nil)
			}
			parts[i] = makers[thread].AppendSheet(parts[i][:0], sheet.Sheet, &some[i].Scene)
			return nil
		})
		if err != nil {
			return err
		}
		for _, part := range parts[:len(some)] {
			_, _ = out.Write(part) // Flush fails too
			starts = append(starts, starts[len(starts)-1]+int64(len(part)))
		}
		all = all[len(some):]
	}
	_, _ = out.Write(bytesOf(starts))
	_, _ = out.Write(bytesOf([]uint64{sheet.stamps}))
	return out.Flush()
}

// within counts the first segments whose boxes take about so many bytes.
func (b Batch) within(bytes int) (n int) {
	for ; n < len(b) && bytes > 0; n++ {
		bytes -= b[n].Scene.BoxesBytes()
	}
	return n
}
