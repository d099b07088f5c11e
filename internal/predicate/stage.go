package predicate

import (
	"math"
	"slices"

	"equivocal/internal/arena"
	"equivocal/internal/mask"
	"equivocal/internal/scene"
	"equivocal/internal/simd"
)

// workspaceValues is how many decoded numbers a workspace keeps before it starts afresh: 32 MB.
const workspaceValues = 4 << 20

// Workspace holds the decoded tracks of any number of stages. It serves one goroutine.
type Workspace struct {
	numbers arena.Arena[float64]
	frames  arena.Arena[int32]
	masks   mask.Arena
	tracks  []*track
	borders map[*Zone]*border
	used    int
	epoch   int

	earlier  *Workspace
	progress progressMemo
}

// Reset drops all that is decoded. Stages decode again what they need.
func (w *Workspace) Reset() {
	w.numbers.Reset()
	w.frames.Reset()
	w.used = 0
	w.epoch++
}

// Emptied gives a new workspace this one's room for numbers.
func (w *Workspace) Emptied() Workspace {
	w.Reset()
	return Workspace{numbers: w.numbers, frames: w.frames}
}

// Len counts the numbers that are decoded.
func (w *Workspace) Len() int { return w.numbers.Len() }

// take returns room for n numbers, which starts at a line of the processor's cache.
func (w *Workspace) take(n int) []float64 { return w.numbers.Take((n + 7) &^ 7)[:n] }

// Stage applies tests to one segment, decoding each track when it is first needed.
// Objects are the segment's numbers for them; ego's is Segment.Objects.
type Stage struct {
	*scene.Segment
	smoothing int // scene.Smoothing
	site      *Site
	has       Need
	work      *Workspace
	tracks    []*track
	epoch     int
	// cutoff lets a costly measure leave undefined the values that are not below it, when only a mask is wanted.
	cutoff float64
	masks  bool // only a mask is wanted
	vertex rows // the middle one, for a measure of three
	stamps [3]stamped
}

// Open points the stage at a segment.
func (s *Stage) Open(segment *scene.Segment, sites *Sites, work *Workspace) {
	s.Segment, s.site, s.has, s.work, s.epoch = segment, &nowhere, Has(segment), work, -1
	s.smoothing = scene.Smoothing(segment.FPS)
	if len(sites.All) > 0 {
		s.site = sites.Of(segment.Video())
	}
	s.has |= s.site.offers()
}

// Has returns what the stage's video offers.
func (s *Stage) Has() Need { return s.has }

// Mask returns the frames in which the objects are visible and the test is true.
// It must not be changed: it may be the segment's own.
func (s *Stage) Mask(t *Test, objects []int, space *mask.Arena) (mask.Mask, error) {
	t = t.For(s.has)
	if t.frames != nil {
		return t.frames(s, t, objects, space), s.site.checkFit(t, s.Segment)
	}
	a, b := objects[0], objects[len(objects)-1]
	if t.fromTable && s.Flags&scene.Masked != 0 && t.Needs&^s.has == 0 {
		if t.table.swapped {
			a, b = b, a
		}
		return s.TableMask(t.table.table, a, b), nil
	}
	first, second := s.Visible(a), s.Visible(b)
	frames := mask.New(space, max(first.Lo, second.Lo)<<6, min(first.Hi(), second.Hi())<<6-1)
	if len(frames.Words) == 0 {
		return frames, nil
	}
	if s.HasSheets() && s.settles(frames, t, a, b) {
		return frames, s.site.checkFit(t, s.Segment)
	}
	s.masks = true
	defer func() { s.masks = false }()
	cutoff := t.limit
	if t.sign < 0 || t.OrUnknown && t.compared != nil {
		cutoff = math.Inf(1)
	}
	if t.Keypoints == nil || !t.OrUnknown {
		mark := func(first int, values []float64) { t.Mark(frames, first, values) }
		return frames, s.MeasureBelow(cutoff, t, objects, mark)
	}
	hidden := first.Over(frames).Clone(space) // the frames that lack a keypoint, where the test is unknown
	for _, object := range objects {
		hidden.And(s.Visible(object))
	}
	err := s.MeasureBelow(cutoff, t, objects, func(first int, values []float64) {
		t.Mark(frames, first, values)
		hidden.Unset(first, first+len(values)-1)
	})
	frames.Or(hidden, 0)
	return frames, err
}

// settles fills an empty mask over the objects' frames from the envelope, if that leaves no doubt.
func (s *Stage) settles(frames mask.Mask, t *Test, a, b int) bool {
	frames.Set(0, s.Frames-1)
	if s.RuleOut(frames, t, a, b) {
		return true
	}
	clear(frames.Words)
	return false
}

// Mark adds to a mask the frames, counted from first, whose values of the measure pass the test.
func (t *Test) Mark(frames mask.Mask, first int, values []float64) {
	if first>>6 >= frames.Lo && (first+len(values)-1)>>6 < frames.Hi() { // unless the boxes contradict the scene
		compare(frames.Words, first-frames.Lo<<6, values, t.sign, t.limit)
	}
}

// compare sets a bit, counting from at, for each value that passes.
func compare(words []uint64, at int, values []float64, sign, limit float64) {
	for len(values) > 0 {
		n := min(64-at&63, len(values))
		words[at>>6] |= simd.Below(values[:n], sign, limit) << (at & 63)
		at, values = at+n, values[n:]
	}
}

// Measure gives a Measured test's values, in its threshold's base unit, for
// each stretch of the segment in which the objects are visible. The first frame
// counts from the segment's origin, and the values last only until visit returns.
func (s *Stage) Measure(t *Test, objects []int, visit func(first int, values []float64)) error {
	return s.MeasureBelow(math.Inf(1), t, objects, visit)
}

// MeasureBelow is Measure for one who needs only the values below a cutoff. The others may be NaN.
func (s *Stage) MeasureBelow(cutoff float64, t *Test, objects []int, visit func(first int, values []float64)) error {
	t, s.cutoff = t.For(s.has), cutoff
	if missing := t.Missing(s.has); missing != 0 {
		return Refusal(t.Name, missing, Everything|s.has, "", s.Video())
	}
	if t.forTraffic && s.has&OwnScale != 0 {
		return needsThreshold(t.Name, s.Video(), t.Threshold)
	}
	if err := s.site.checkFit(t, s.Segment); err != nil {
		return err
	}
	if s.work.numbers.Len() > workspaceValues {
		s.work.Reset()
	}
	var tracks [3]*track
	var runs [3][]scene.Run
	for i, object := range objects {
		track, err := s.pointTrack(t, i, object)
		if err != nil {
			return err
		}
		tracks[i], runs[i] = track, track.Runs
	}
	in := picture
	if !t.Pictured(s.has) {
		in = world
	}
	for {
		first, last, ending := s.Origin, math.MaxInt, 0
		for i := range objects {
			if len(runs[i]) == 0 {
				return nil
			}
			if first = max(first, runs[i][0].First); runs[i][0].Last < last {
				last, ending = runs[i][0].Last, i
			}
		}
		if n := min(last+1, s.Origin+s.Frames) - first; n > 0 {
			rowsOf := func(i int) rows { return rows{tracks[i], in, runs[i][0].Row + first - runs[i][0].First, n} }
			if len(objects) == 3 {
				s.vertex = rowsOf(1)
			}
			values := tracks[0].scratch()[:n]
			t.fill(values, rowsOf(0), rowsOf(len(objects)-1))
			visit(first-s.Origin, values)
		}
		runs[ending] = runs[ending][1:]
	}
}

func (t *Test) fill(values []float64, a, b rows) {
	t.measure(values, a, b, t)
	if t.inWidths {
		overMeanEach(values, values, a.of(width), b.of(width))
	}
	if t.compared != nil && t.compared.endless && math.IsInf(a.stage.cutoff, 1) {
		fillEndless(values, a, b)
	}
	if t.OrUnknown {
		t.passUnknown(values, a, b)
	}
}

//simd:kernel
func overMean(value, a, b float64) float64 { return value / ((a + b) * 0.5) }

func (s *Stage) track(object int) (*track, error) {
	if s.epoch != s.work.epoch {
		s.tracks, s.epoch = slices.Grow(s.tracks[:0], s.Objects+1)[:s.Objects+1], s.work.epoch
		clear(s.tracks)
	}
	if s.tracks[object] == nil {
		t := s.newTrack(object)
		if err := s.ReadBoxes(object, &t.Boxes); err != nil {
			return nil, err
		}
		s.tracks[object] = t
	}
	return s.tracks[object], nil
}

// newTrack takes one from the workspace, with no boxes yet.
func (s *Stage) newTrack(object int) *track {
	w := s.work
	if w.used == len(w.tracks) {
		w.tracks = append(w.tracks, &track{columns: make([][]float64, columnCount)})
	}
	t := w.tracks[w.used]
	w.used++
	for _, index := range t.computed {
		t.columns[index] = nil
	}
	t.computed, t.weights[0].known, t.weights[1].known = t.computed[:0], nil, nil
	t.hulls, t.radius, t.passed, t.parts, t.whole = t.hulls[:0], 0, nil, t.parts[:0], nil
	t.stage, t.object, t.frameNumbers = s, object, nil
	return t
}
