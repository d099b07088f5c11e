package dataset

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

const (
	sheetSamples = 4  // the segments of a run that say which sheets it needs
	keptSheets   = 12 // the most that a backend keeps mapped for a run, beyond those of one query

	// Making a sheet measures every object or pair. That is worth doing at once only for a query that measures
	// a good share of them anyway, and for its first few tests. Other sheets, and dear ones, wait until a backend
	// misses them often.
	eagerShare, eagerSheets = 1.0 / 32, 3
	missesPerSheet          = 4
)

// samples are spread over those of a run's segments that are wanted.
func (v *visited) samples(n int) (some []*scene.Segment) {
	n = min(n, len(v.picked))
	for i := range n {
		some = append(some, v.picked.SceneAt(i*len(v.picked)/n))
	}
	return some
}

// measuresMuch reports whether the scan's query has its eagerShare.
func (s copyScan) measuresMuch(runs []*visited) bool {
	const samples = 64
	var sum, count float64
	for i := 0; i < len(runs); i += 1 + len(runs)/samples {
		for _, segment := range runs[i].samples(1 + samples/len(runs)) {
			sum, count = sum+s.want.SheetMaker.Share(segment), count+1
		}
	}
	return sum >= eagerShare*count
}

// findSheets gives each run those that the scan's query can use, as far as they can be had.
func (s copyScan) findSheets(runs []*visited) error {
	threads, eager := s.Call.ScanThreads(), sync.OnceValue(func() bool { return s.measuresMuch(runs) })
	each, makers := max(1, threads/len(runs)), make([]*match.Matcher, threads)
	return parallel.Each(s.Call.Context(), threads/each, len(runs), func(thread, i int) error {
		v := runs[i]
		for n, sheet := range s.openSheets(v) {
			missed := v.pack.miss(sheet)
			if missed%missesPerSheet == 0 || missed == 1 && n < eagerSheets && !sheet.Dear && eager() {
				s.makeSheet(v, sheet, makers[thread*each:][:each])
			}
		}
		return nil
	})
}

// stampedSheet is one that a run needs, with the sum that its file should have.
type stampedSheet struct {
	*predicate.Sheet
	stamps uint64
}

// openSheets gives a run those that it has files for, and returns the others if the scan may make them.
func (s copyScan) openSheets(v *visited) (missing []stampedSheet) {
	var wanted []*predicate.Sheet
	for _, segment := range v.samples(sheetSamples) {
		wanted = s.want.Sheets(wanted, segment)
	}
	p, makes := v.pack, s.want.SheetMaker != nil && v.worthCopying()
	if len(p.sheets) > keptSheets+len(wanted) {
		p.sheets = nil
	}
	renews := makes && len(v.picked) == len(v.opened) // only a query of all of its videos knows all of their sites
	for _, sheet := range wanted {
		var stamps uint64
		if sheet.ReadsSite() && makes {
			stamps = p.stamps(sheet, s.want.SheetMaker.Sites())
		}
		if f := s.currentSheet(v, sheet.Key); f != nil && (!renews || f.stamps == stamps) {
			v.sheets = append(v.sheets, f)
		} else if makes {
			missing = append(missing, stampedSheet{sheet, stamps})
		}
	}
	return missing
}

// currentSheet returns nil if there is no such file.
func (s copyScan) currentSheet(v *visited, key string) *sheetFile {
	p := v.pack
	if at := slices.IndexFunc(p.sheets, func(f *sheetFile) bool { return f.Key == key }); at >= 0 {
		if p.sheets[at].file.Current() {
			return p.sheets[at]
		}
		p.sheets = slices.Delete(p.sheets, at, at+1)
	}
	f := openSheet(s.folder(v.run).Derived(p.file, key), key, len(p.entries))
	if f != nil {
		p.sheets = append(p.sheets, f)
	}
	return f
}

// miss counts the times that a sheet was wanted and not there. It goes on counting after that is made, so that
// queries whose sheets push each other's out do not make them on every call.
func (p *pack) miss(sheet stampedSheet) int {
	const counted = 64
	if p.misses == nil || len(p.misses) > counted {
		p.misses = map[string]int{}
	}
	key := fmt.Sprint(sheet.Key, sheet.stamps)
	p.misses[key]++
	return p.misses[key]
}

// makeSheet does not, if that would push out the query's others.
func (s copyScan) makeSheet(v *visited, sheet stampedSheet, makers []*match.Matcher) {
	folder, held := s.folder(v.run).Derived(v.pack.file, sheet.Key), int64(0)
	for _, f := range v.sheets {
		held += int64(len(f.Bytes))
	}
	if held >= folder.Room() {
		return
	}
	// It only saves time, so whatever stops it, the query goes on and meets that itself.
	_ = folder.Write(func(file io.Writer) error { return s.writeSheet(file, sheet, v.opened, makers) })
	if f := s.currentSheet(v, sheet.Key); f != nil {
		v.sheets = append(v.sheets, f)
	}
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
