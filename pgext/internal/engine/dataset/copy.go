package dataset

import (
	"context"
	"errors"
	"io"
	"slices"
	"sort"

	"equivocal/fault"
	"equivocal/internal/parallel"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/cache"
)

const (
	segmentsAtOnce = 1 << 17 // about how many of the shared copy make a batch
	lentSegments   = 16_000  // the most that are opened in memory which is used again
	manySegments   = 24_000  // whose views fill several huge pages
	worthCopying   = 8       // a query copies a run if it asks for at least one in so many of its videos
)

// run is a range of videos that has one file in the shared copy.
type run struct {
	videoRange
	version          string
	videos, segments int
}

// videoRange is the videos from one name up to another, or to the last if that is "".
type videoRange struct{ from, before string }

// visited is a run that a scan needs.
type visited struct {
	*run
	wanted  []string  // in order; nil is all of its videos
	pack    *pack     // nil if the rows are to be read
	borrows bool      // see spareFor
	lent    []Segment // memory for its segments, if they are not to be kept
	opened  Batch
	picked  Batch // those of the wanted videos
	sheets  []*sheetFile
	unused  bool // its facts rule it out
}

func (v *visited) damaged() bool {
	return v.pack != nil && !v.unused &&
		(v.pack.file.Damaged() || slices.ContainsFunc(v.sheets, func(f *sheetFile) bool { return f.file.Damaged() }))
}

func (v *visited) worthCopying() bool {
	return v.wanted == nil || len(v.wanted)*worthCopying >= v.videos
}

// copyScan is one Scan through the shared copy.
type copyScan struct {
	*Segments
	want  Selection
	visit func(Batch) error
	many  bool // it has manySegments or more
}

func (s copyScan) scan(runs []run) error {
	if err := s.cache.Sweep(); err != nil {
		return err
	}
	rest := choose(runs, s.want.Videos)
	total := 0
	for i := range rest {
		total += rest[i].segments
	}
	s.many = total >= manySegments
	spare := s.spareFor(rest)
	for len(rest) > 0 {
		group := nextGroup(rest, spare)
		err := parallel.Guard(func() error { return s.visitGroup(group) })
		if damage := s.checkFiles(group); damage != nil {
			return damage
		}
		if err != nil {
			return err
		}
		if spare != nil {
			s.want.Forget()
		}
		clear(group) // which may not all fit in memory with the next
		rest = rest[len(group):]
	}
	return nil
}

// checkFiles goes on after a cancel too, since damage explains any other failure.
func (s copyScan) checkFiles(group []visited) error {
	return parallel.Each(context.Background(), s.Call.ScanThreads(), len(group), func(_, i int) error {
		if !group[i].damaged() {
			return nil
		}
		return fault.New(fault.Incomplete, "a file in %s was changed while it was being read", s.Call.CopyFolder).
			WithHint("ask again: it is only a copy, and will be made afresh")
	})
}

// spareFor returns memory to lend to the runs that the backend meets for the first time, if those are many, and marks
// them. New memory for their segments would cost more than the query does, and many connections ask only one.
func (s copyScan) spareFor(runs []visited) []Segment {
	if s.want.Forget == nil {
		return nil
	}
	unmet := 0
	for i := range runs {
		_, met := cache.Key[*pack](runs[i].version).Get(s.cache.OfFolders())
		if runs[i].borrows = !met; !met {
			unmet += runs[i].segments
		}
	}
	if unmet < manySegments {
		return nil
	}
	return make([]Segment, lentSegments)
}

// nextGroup takes runs for one batch, and shares the spare memory among them.
func nextGroup(rest []visited, spare []Segment) []visited {
	total, free := 0, spare
	for i := range rest {
		v := &rest[i]
		borrows := v.borrows && v.segments <= len(spare)
		if total += v.segments; i > 0 && total > segmentsAtOnce || borrows && v.segments > len(free) {
			return rest[:i]
		}
		if borrows {
			v.lent, free = free[:v.segments], free[v.segments:]
		}
	}
	return rest
}

// choose finds the runs of some videos, or all.
func choose(runs []run, videos []string) (chosen []visited) {
	if videos == nil {
		for i := range runs {
			chosen = append(chosen, visited{run: &runs[i]})
		}
	}
	for _, video := range slices.Compact(slices.Sorted(slices.Values(videos))) {
		r := &runs[sort.Search(len(runs), func(i int) bool { return runs[i].from > video })-1]
		if len(chosen) == 0 || chosen[len(chosen)-1].run != r {
			chosen = append(chosen, visited{run: r})
		}
		last := &chosen[len(chosen)-1]
		last.wanted = append(last.wanted, video)
	}
	return chosen
}

// visitGroup makes one batch of as many runs as it can, so that threads have enough to share.
func (s copyScan) visitGroup(group []visited) error {
	err := parallel.Each(s.Call.Context(), s.Call.ScanThreads(), len(group), func(_, i int) error {
		s.open(&group[i])
		return nil
	})
	if err != nil {
		return err
	}
	var ready []*visited
	for i := range group {
		v := &group[i]
		if err := s.copyRun(v); err != nil {
			return err
		}
		switch {
		case v.unused:
		case v.pack != nil:
			s.Call.Hold(v.pack.file)
			v.picked, ready = v.opened.ofVideos(v.wanted), append(ready, v)
		default:
			if err := s.visitTogether(ready); err != nil {
				return err
			}
			ready = nil
			rows := s.want
			rows.Videos, rows.within = v.wanted, v.videoRange
			if err := s.read(rows, s.visit); err != nil {
				return err
			}
		}
	}
	return s.visitTogether(ready)
}

func (s copyScan) visitTogether(runs []*visited) error {
	if len(runs) > 0 && s.want.Sheets != nil {
		if err := s.findSheets(runs); err != nil {
			return err
		}
	}
	picked := make([]Batch, len(runs))
	for i, v := range runs {
		picked[i] = v.picked
		defer v.showSheets()()
	}
	if batch := slices.Concat(picked...); len(batch) > 0 {
		return s.visit(batch)
	}
	return nil
}

// open finds a run's pack, if there is one that serves.
func (s copyScan) open(v *visited) {
	if !s.fits(v.run) {
		return
	}
	key, kept := cache.Key[*pack](v.version), s.cache.OfFolders()
	p, ok := key.Get(kept)
	if ok && s.rulesOut(p) {
		v.pack, v.unused = p, true
		return
	}
	if !ok || !p.file.Current() {
		key.Remove(kept)
		if p = openPack(s.folder(v.run)); p == nil {
			return
		}
		key.Put(kept, p, p.bytes())
	}
	if v.unused = s.rulesOut(p); !v.unused && s.want.Boxes && !p.boxes {
		return
	}
	switch v.pack = p; {
	case v.unused:
	case len(v.lent) == len(p.entries):
		v.opened = p.openInto(v.lent, s.needed(p))
	default:
		v.opened = p.keepSegments(s.many)
	}
}

func (s copyScan) rulesOut(p *pack) bool { return s.want.MayHold != nil && !s.want.MayHold(p.has) }

// needed gives the columns of the facts that a video must have. A sheet is made of all of a run's segments.
func (s copyScan) needed(p *pack) (columns scene.Columns) {
	if s.want.MayHold == nil || s.want.Sheets != nil {
		return nil
	}
	for i, fact := range p.index.Facts {
		if !s.want.MayHold(func(name scene.Name) bool { return name != fact }) {
			columns = append(columns, p.index.Subjects[i])
		}
	}
	return columns
}

func (s copyScan) fits(r *run) bool { return int64(r.segments)*segmentBytes <= s.Call.Heap()/2 }

func (s copyScan) folder(r *run) cache.Folder {
	return cache.Folder{Settings: &s.Call.Settings, Version: r.version}
}

// copyRun gives a run that has no pack one, if that is worth while and can be done now.
func (s copyScan) copyRun(v *visited) error {
	if v.pack != nil || !s.fits(v.run) || !v.worthCopying() {
		return nil
	}
	if s.open(v); v.pack != nil { // another backend has written it meanwhile
		return nil
	}
	if s.noRoom > 0 && 2*v.segments > s.noRoom { // a disk that has no room for all stays so, and each try reads the rows
		return nil
	}
	if movedOn, err := s.MovedOn(); err != nil || movedOn { // its rows may not be this version's
		return err
	}
	begun := false
	err := s.folder(v.run).Write(func(file io.Writer) error {
		begun = true
		w := newPackWriter(file, v.segments, s.want.Boxes)
		if err := s.read(Selection{Boxes: s.want.Boxes, within: v.videoRange}, w.add); err != nil {
			return err
		}
		return w.finish()
	})
	if err != nil && !errors.Is(err, cache.ErrNotWritten) {
		return err
	}
	if err != nil && begun {
		s.noRoom = v.segments
	}
	s.open(v)
	return nil
}
