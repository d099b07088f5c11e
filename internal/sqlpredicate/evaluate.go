package sqlpredicate

import (
	"cmp"
	"encoding/binary"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/parallel"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// A batch closes at either limit, which keeps its join within the default work_mem.
const (
	batchBoxes  = 16_000
	batchTuples = 1_000_000
)

// mostAnswers bounds the memory of one evaluation to some 300 MB.
const mostAnswers = 2_000_000

// Run runs a statement for a predicate, and returns its one value.
type Run func(p Predicate, statement string, arguments []any) ([]byte, error)

// Check runs a predicate on no boxes, which finds all that is wrong with it short of the data.
func Check(p Predicate, run Run) error {
	arguments, err := (&batch{wanted: &wanted{}}).arguments()
	if err == nil {
		_, err = run(p, p.statement(), arguments)
	}
	return p.Blame(err)
}

type evaluation struct {
	predicates []Predicate
	widest     Predicate
	byPairs    []string // each one's pairsStatement, or "" if its join suits it better
	run        Run
	open, sent *batch
	running    <-chan error // while the database works on the one that was sent
	answers    [][]tracks.Relationship
	places     map[answerKey]int // in its segment's answers
}

type answerKey struct {
	segment, predicate int32
	objects            [3]int32
}

// Evaluate returns, for each segment, the objects and frames for which the
// predicates hold, in the form that scene.Segment.Restate takes. The segments need their boxes.
func Evaluate(predicates []Predicate, segments []*scene.Segment, run Run) ([][]tracks.Relationship, error) {
	e := evaluation{predicates: predicates, run: run, answers: make([][]tracks.Relationship, len(segments)), places: map[answerKey]int{}}
	if len(predicates) == 0 {
		return e.answers, nil
	}
	e.widest = slices.MaxFunc(predicates, func(a, b Predicate) int { return cmp.Compare(a.Objects, b.Objects) })
	e.byPairs = make([]string, len(predicates))
	for i, p := range predicates {
		if p.triesEveryPair() {
			e.byPairs[i] = p.pairsStatement()
		}
	}
	e.open, e.sent = &batch{wanted: wantedBy(predicates)}, &batch{}
	err := e.addAll(segments)
	if err = cmp.Or(e.wait(), err); err != nil {
		return nil, err
	}
	return e.answers, e.noteAll(e.sent)
}

func (e *evaluation) addAll(segments []*scene.Segment) error {
	for i := range segments {
		v, err := scene.Join(segments[i : i+1]) // which keeps the objects' numbers
		if err != nil {
			return err
		}
		if err := e.add(i, v); err != nil {
			return err
		}
	}
	return e.flush()
}

func (e *evaluation) add(segment int, v *tracks.Video) error {
	frames := byFrame(v)
	for _, boxes := range frames {
		if most := MaxTogether[e.widest.Objects]; len(boxes) > most {
			return fault.New(fault.OverLimit, "%s takes frames of at most %d objects, and frame %d of video %q has %d",
				e.widest.Usage(), most, boxes[0].frame, v.Name, len(boxes)).
				WithHint("write it as predicates over fewer objects, or keep crowded videos in a dataset without it")
		}
	}
	for _, boxes := range frames {
		e.open.addFrame(segment, v, boxes)
		tuples := 1
		for i := range e.widest.Objects {
			tuples *= len(boxes) - i
		}
		if e.open.tuples += tuples; len(e.open.frames) >= batchBoxes || e.open.tuples >= batchTuples {
			if err := e.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// byFrame lists the boxes of each frame that has any, in order.
func byFrame(v *tracks.Video) (frames [][]box) {
	span, _ := v.Span()
	all := make([]box, 0, v.Boxes())
	for object := range v.Objects {
		for row, frame := range v.Objects[object].Frames {
			all = append(all, box{frame, int32(object), int32(row)})
		}
	}
	if length := int(span.Last-span.First) + 1; length <= len(all) {
		all = countedOut(all, span.First, length)
	} else {
		slices.SortFunc(all, func(a, b box) int { return int(a.frame - b.frame) })
	}
	start := 0
	for i := range all {
		if i+1 == len(all) || all[i+1].frame != all[i].frame {
			frames, start = append(frames, all[start:i+1]), i+1
		}
	}
	return frames
}

// countedOut sorts boxes by frame, in time that grows with their number and that of the frames.
func countedOut(boxes []box, first int32, frames int) []box {
	next, sorted := make([]int32, frames+1), make([]box, len(boxes))
	for _, b := range boxes {
		next[b.frame-first+1]++
	}
	for frame := range frames {
		next[frame+1] += next[frame]
	}
	for _, b := range boxes {
		sorted[next[b.frame-first]] = b
		next[b.frame-first]++
	}
	return sorted
}

// flush starts the database on the open batch, so that the last is noted and the next laid out meanwhile.
func (e *evaluation) flush() error {
	b := e.open
	if len(b.frames) == 0 {
		return nil
	}
	arguments, err := b.arguments()
	if err := cmp.Or(e.wait(), err); err != nil {
		return err
	}
	last := e.sent
	e.open, e.sent, e.running = b.next(), b, parallel.Go(func() error { return e.evaluate(b, arguments) })
	return e.noteAll(last)
}

func (e *evaluation) wait() error {
	running := e.running
	if e.running = nil; running == nil {
		return nil
	}
	return <-running
}

func (e *evaluation) evaluate(b *batch, arguments []any) error {
	for i, p := range e.predicates {
		packed, err := e.tuples(i, arguments)
		if err != nil {
			return p.Blame(err)
		}
		b.found = append(b.found, packed)
	}
	return nil
}

// noteAll takes a batch that the database has finished.
func (e *evaluation) noteAll(b *batch) error {
	for i, packed := range b.found {
		p := e.predicates[i]
		if !e.note(b, i, packed) {
			return fault.New(fault.Syntax, "predicate %s is not one expression", p.Name)
		}
		if len(e.places) > mostAnswers {
			return fault.New(fault.OverLimit, "%s holds of too many objects in one segment of video %q", p.Usage(), b.subjects[len(b.subjects)-1].Video).
				WithHint("make it more selective, or cut shorter segments with: %s",
					hint.Set("DATASET", hint.Segment("5s")))
		}
	}
	return nil
}

// tuples runs one predicate on a batch. Only the join's error counts, since it may try conditions in a safer order.
func (e *evaluation) tuples(predicate int, arguments []any) ([]byte, error) {
	p := e.predicates[predicate]
	if statement := e.byPairs[predicate]; statement != "" {
		if packed, err := e.run(p, statement, arguments); err == nil {
			return packed, nil
		}
		e.byPairs[predicate] = ""
	}
	return e.run(p, p.statement(), arguments)
}

// note adds a statement's tuples to the answers. It reports whether they are all tuples of the batch.
func (e *evaluation) note(b *batch, predicate int, packed []byte) bool {
	p := e.predicates[predicate]
	tuples := make([]uint64, len(packed)/8)
	for i := range tuples {
		tuples[i] = binary.BigEndian.Uint64(packed[8*i:])
	}
	slices.Sort(tuples) // by first box, and so by frame
	for _, tuple := range tuples {
		key, first := answerKey{predicate: int32(predicate)}, tuple>>(boxBits*(p.Objects-1))
		for i := range p.Objects {
			n := tuple >> (boxBits * (p.Objects - 1 - i)) & (1<<boxBits - 1)
			if max(first, n) >= uint64(len(b.frames)) || b.moments[n] != b.moments[first] {
				return false
			}
			s := &b.subjects[b.subjectOf[n]]
			key.segment, key.objects[i] = int32(s.segment), int32(s.object)
		}
		answer := e.answer(key, p)
		answer.Spans = tracks.Extend(answer.Spans, tracks.Span{First: b.frames[first], Last: b.frames[first]})
	}
	return true
}

func (e *evaluation) answer(key answerKey, p Predicate) *tracks.Relationship {
	place, known := e.places[key]
	if !known {
		objects := []int{int(key.objects[0]), int(key.objects[1]), int(key.objects[2])}
		place = len(e.answers[key.segment])
		e.places[key] = place
		e.answers[key.segment] = append(e.answers[key.segment], tracks.Relationship{Name: p.Name, Objects: objects[:p.Objects], Defined: true})
	}
	return &e.answers[key.segment][place]
}
