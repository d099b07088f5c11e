package dataset

import (
	"bufio"
	"io"
	"slices"

	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/cache"
)

const (
	sheetSamples = 4  // the segments of a run that say which sheets it needs
	keptSheets   = 12 // the most that a backend keeps mapped for a run, beyond those of one query
)

// sheetFile is one sheet of the envelopes of a pack's segments. The first query that can use it makes it from the pack.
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

// findSheets gives each run those that the scan's query can use, as far as they can be had.
func (s copyScan) findSheets(runs []*visited) error {
	threads := s.Call.ScanThreads()
	each, makers := max(1, threads/len(runs)), make([]*match.Matcher, threads)
	return parallel.Each(s.Call.Context(), threads/each, len(runs), func(thread, i int) error {
		v := runs[i]
		var wanted []*predicate.Sheet
		for n := range min(sheetSamples, len(v.picked)) {
			wanted = s.want.Sheets(wanted, &v.picked[n*len(v.picked)/min(sheetSamples, len(v.picked))].Scene)
		}
		if len(v.pack.sheets) > keptSheets+len(wanted) {
			v.pack.sheets = nil
		}
		for _, sheet := range wanted {
			if f := s.findSheet(v, sheet, makers[thread*each:][:each]); f != nil {
				v.sheets = append(v.sheets, f)
			}
		}
		return nil
	})
}

func (s copyScan) findSheet(v *visited, sheet *predicate.Sheet, makers []*match.Matcher) *sheetFile {
	p, stamps, makes := v.pack, uint64(0), s.want.SheetMaker != nil && v.worthCopying()
	if sheet.ReadsSite() && makes {
		stamps = p.stamps(sheet, s.want.SheetMaker.Sites())
	}
	// Only a query of all of the run's videos knows all of their sites.
	renews := makes && len(v.picked) == len(v.opened)
	serves := func(f *sheetFile) bool { return f != nil && (!renews || f.stamps == stamps) }
	if at := slices.IndexFunc(p.sheets, func(f *sheetFile) bool { return f.Key == sheet.Key }); at >= 0 {
		if f := p.sheets[at]; serves(f) && f.file.Current() {
			return f
		}
		p.sheets = slices.Delete(p.sheets, at, at+1)
	}
	folder := s.folder(v.run).Derived(p.file, sheet.Key)
	f := openSheet(folder, sheet.Key, len(v.opened))
	if !serves(f) && makes {
		// It only saves time, so whatever stops it, the query goes on and meets that itself.
		_ = folder.Write(func(file io.Writer) error { return s.writeSheet(file, sheet, v.opened, stamps, makers) })
		f = openSheet(folder, sheet.Key, len(v.opened))
	}
	if f != nil {
		p.sheets = append(p.sheets, f)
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

func (s copyScan) writeSheet(file io.Writer, sheet *predicate.Sheet, all Batch, stamps uint64, makers []*match.Matcher) error {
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
			parts[i] = makers[thread].AppendSheet(parts[i][:0], sheet, &some[i].Scene)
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
	_, _ = out.Write(bytesOf([]uint64{stamps}))
	return out.Flush()
}

// within counts the first segments whose boxes take about so many bytes.
func (b Batch) within(bytes int) (n int) {
	for ; n < len(b) && bytes > 0; n++ {
		bytes -= b[n].Scene.BoxesBytes()
	}
	return n
}

// showSheets lets a run's segments read its sheets, until it is undone. Only so long are their files checked.
func (v *visited) showSheets() (undo func()) {
	index := &v.pack.index
	before := index.Sheets
	index.Sheets = nil
	for _, f := range v.sheets {
		index.Sheets = append(index.Sheets, f.Sheet)
	}
	return func() { index.Sheets = before }
}
