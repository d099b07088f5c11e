package train

import (
	"cmp"
	"math"
	"slices"

	"equivocal/internal/match"
	"equivocal/internal/model"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

const (
	longestStretch = 32 // segments
	mostPartners   = 6  // of one object in a segment: the nearest
)

// stretch is consecutive segments of a video.
type stretch struct {
	names    []string
	segments []*scene.Segment
}

// stretches visits the named segments, each with those that share its run of so many, a batch at a time.
func stretches(w Work, wanted []string, together int, visit func([]stretch) error) error {
	isWanted := make(map[string]bool, len(wanted))
	for _, name := range wanted {
		isWanted[name] = true
	}
	return w.Videos(wanted, func(names []string, segments []*scene.Segment) error {
		var all []stretch
		var to int
		for from, end := 0, -1; from < len(names); from = to {
			for to = from + 1; to < len(names) && to-from < together && segments[to].Earlier() != nil; {
				to++
			}
			if !slices.ContainsFunc(names[from:to], func(name string) bool { return isWanted[name] }) {
				continue
			}
			start := from
			if n := len(all); end == from && segments[from].Earlier() != nil && len(all[n-1].names) < longestStretch {
				start, all = from-len(all[n-1].names), all[:n-1]
			}
			all, end = append(all, stretch{names[start:to], segments[start:to]}), to
		}
		return visit(all)
	})
}

// read makes the blocks of some segments. Pairs has those that must be among a segment's units.
func (t *Table) read(w Work, names []string, together int, pairs map[string][][]string) (read []*Block, err error) {
	readers := make([]*reader, w.threads())
	err = stretches(w, names, together, func(all []stretch) error {
		blocks := make([][]*Block, len(all))
		err := w.each(len(all), func(thread, i int) (err error) {
			if readers[thread] == nil {
				readers[thread], err = t.reader(w)
				if err != nil {
					return err
				}
			}
			blocks[i], err = readers[thread].read(all[i], pairs)
			return err
		})
		read = append(read, slices.Concat(blocks...)...)
		return err
	})
	return read, err
}

// reader works rows out, for one goroutine.
type reader struct {
	*Table
	model.Summarizer
	series, distances *match.InputReader
	frames            tracks.Span // that are open
}

func (t *Table) reader(w Work) (*reader, error) {
	stop := func() bool { return w.Context.Err() != nil }
	series, err := match.NewInputReader(t.inputs, &t.catalog.Sites, stop)
	if err != nil {
		return nil, err
	}
	distances, err := match.NewInputReader([]string{distanceIn(t.Within.Unit)}, &t.catalog.Sites, stop)
	return &reader{Table: t, series: series, distances: distances}, err
}

func distanceIn(unit string) string { return "Distance(a, b) >= 0" + unit }

func (r *reader) read(s stretch, pairs map[string][][]string) ([]*Block, error) {
	blocks, err := r.layOut(s, pairs)
	if err != nil {
		return nil, err
	}
	for _, b := range blocks {
		b.rows = make([]int16, len(b.frames)*model.RowWidth(len(r.features)))
	}
	return blocks, r.eachUnit(blocks, math.MaxInt, func(inputs [][]float64, places []int, rows [][]int16) {
		r.Fill(rows, r.features, inputs, places, blocks[0].FPS)
	})
}

// layOut opens a stretch, and makes its blocks but for their rows.
func (r *reader) layOut(s stretch, pairs map[string][][]string) ([]*Block, error) {
	first, last := s.segments[0], s.segments[len(s.segments)-1]
	reach, around := model.Reach(r.features, first.FPS)+r.series.Reach(first.FPS), slices.Clone(s.segments)
	for next := first.Earlier(); next != nil && around[0].Origin > first.Origin-reach; next = next.Earlier() {
		around = slices.Insert(around, 0, next)
	}
	end := spanOf(last).Last + int32(reach)
	for next := last.Later(); next != nil && spanOf(around[len(around)-1]).Last < end; next = next.Later() {
		around = append(around, next)
	}
	r.series.Open(around)
	r.frames = tracks.Span{First: spanOf(around[0]).First, Last: spanOf(around[len(around)-1]).Last}
	blocks, stride := make([]*Block, len(s.names)), model.Stride(r.step, first.FPS)
	for i, segment := range s.segments {
		blocks[i] = &Block{Name: s.names[i], Video: segment.Video(), Span: spanOf(segment), FPS: segment.FPS}
		classes := classesOf(segment)
		r.distances.Open(s.segments[i : i+1])
		for subject, class := range classes {
			if r.Subject != "" && class != r.Subject {
				continue
			}
			partners, err := r.partners(segment, classes, subject, pairs[s.names[i]])
			if err != nil {
				return nil, err
			}
			for _, partner := range partners {
				blocks[i].addUnit(segment, class, subject, partner, stride)
			}
		}
	}
	return blocks, nil
}

func spanOf(s *scene.Segment) tracks.Span {
	return tracks.Span{First: int32(s.Origin), Last: int32(s.Origin + s.Frames - 1)}
}

// addUnit adds one if it has a frame that is scored. Its partner is its subject if it has none.
func (b *Block) addUnit(s *scene.Segment, class string, subject, partner, stride int) {
	u := unit{subject: s.ID(subject), class: class, from: len(b.frames)}
	if partner != subject {
		u.partner = s.ID(partner)
	}
	for frame := (s.Origin + stride - 1) / stride * stride; frame < s.Origin+s.Frames; frame += stride {
		if s.Visible(subject).Has(frame-s.Origin) && s.Visible(partner).Has(frame-s.Origin) {
			b.frames = append(b.frames, int32(frame))
		}
	}
	if u.to = len(b.frames); u.to > u.from {
		b.units = append(b.units, u)
	}
}

var classKey = scene.AttributeName(tracks.Class, "").Key

// classesOf gives the folded class of each of a segment's objects.
func classesOf(s *scene.Segment) []string {
	classes, facts := make([]string, s.Objects), s.Values(classKey)
	for i := range facts {
		class := tracks.Fold(s.Value(&facts[i]))
		for object := range classes {
			if s.HasSubject(&facts[i], object) {
				classes[object] = class
			}
		}
	}
	return classes
}

// partners lists the objects that a subject is paired with: those named, and the nearest. Alone, it is its own.
func (r *reader) partners(s *scene.Segment, classes []string, subject int, named [][]string) ([]int, error) {
	if !r.Within.Given {
		return []int{subject}, nil
	}
	var partners []int
	least := make([]float64, len(classes))
	for other, class := range classes {
		if other == subject || r.Partner != "" && class != r.Partner {
			continue
		}
		distances, err := r.distances.Read(s.ID(subject), s.ID(other), s.Origin, s.Origin+s.Frames-1)
		if err != nil {
			return nil, err
		}
		least[other] = r.Within.Number
		for _, distance := range distances[0] {
			if distance < least[other] {
				least[other] = distance
			}
		}
		own := []string{s.ID(subject), s.ID(other)}
		if slices.ContainsFunc(named, func(pair []string) bool { return slices.Equal(pair, own) }) {
			least[other] = -1
		}
		if least[other] < r.Within.Number {
			partners = append(partners, other)
		}
	}
	slices.SortStableFunc(partners, func(a, b int) int { return cmp.Compare(least[a], least[b]) })
	return partners[:min(len(partners), mostPartners)], nil
}

// eachUnit reads the inputs of at most so many objects or pairs, each once for all of a stretch's blocks.
// It gives the places in them that are scored, and those rows if the blocks have any.
func (r *reader) eachUnit(blocks []*Block, most int, visit func(inputs [][]float64, places []int, rows [][]int16)) error {
	type scored struct {
		ids    [2]string
		places []int
		rows   [][]int16
	}
	var all []*scored
	byIDs := map[[2]string]*scored{}
	for _, b := range blocks {
		for _, u := range b.units {
			ids := [2]string{u.subject, u.partner}
			if byIDs[ids] == nil {
				byIDs[ids] = &scored{ids: ids}
				all = append(all, byIDs[ids])
			}
			for one, row := byIDs[ids], u.from; row < u.to; row++ {
				one.places, one.rows = append(one.places, int(b.frames[row])), append(one.rows, b.row(row))
			}
		}
	}
	reach := model.Reach(r.features, blocks[0].FPS)
	for i := range min(len(all), most) {
		one := all[i*len(all)/min(len(all), most)]
		first := max(one.places[0]-reach, int(r.frames.First))
		last := min(one.places[len(one.places)-1]+reach, int(r.frames.Last))
		inputs, err := r.series.Read(one.ids[0], one.ids[1], first, last)
		if err != nil {
			return err
		}
		for k := range one.places {
			one.places[k] -= first
		}
		visit(inputs, one.places, one.rows)
	}
	return nil
}
