package match

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"equivocal/internal/mask"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/simd"
	"equivocal/internal/window"
)

// Tests lower these.
var (
	// seriesFrames is how many frames of a measure are held at once, unless its windows read more than that around them.
	seriesFrames = 1 << 13
	// seriesGap is how many unwanted frames are worth working out to spare a second series, which reads whole segments.
	seriesGap = 512
)

// comparison compiles one. The leaves of its sides, which are tests or counts, become the node's one part.
func (c *compiler) comparison(n *node, call query.Condition) error {
	inequality, err := predicate.NewInequality(call)
	if err != nil {
		return err
	}
	if side := inequality.Sides[0]; inequality.Direct() {
		c.useTest(n, side.Test, side.Call.Objects, call)
		c.envelop(n)
		return nil
	}
	n.inequality, n.orUnknown, n.parts = inequality, c.negated, make([][]*node, 1)
	defer func() { c.negated = n.orUnknown }()
	c.negated = false
	for _, side := range inequality.Sides {
		for f := side; f.Fold != nil; f = f.Of {
			n.windowed, c.inSeconds = n.windowed || f.Fold.Windowed, c.inSeconds || f.InSeconds()
		}
		leaf, own := &node{op: query.Count}, side.Leaf()
		switch {
		case own.Test != nil:
			c.useTest(leaf, own.Test, own.Call.Objects, call)
		case own.Learned() != "":
			n.windowed, err = true, c.learned(leaf, own)
		default:
			err = c.counter(leaf, own.Call)
		}
		if err != nil {
			return err
		}
		n.parts[0], n.names = append(n.parts[0], leaf), n.names|leaf.names
	}
	c.envelopComparison(n, call)
	c.windowed = c.windowed || n.windowed
	c.countsOverTime = c.countsOverTime || n.windowed && n.names == 0
	return nil
}

func (c *compiler) counter(n *node, measure query.Condition) error {
	count := measure.Parts[0][0]
	count.Least = 0 // so that a zone which a video lacks is not found empty
	return c.count(n, count)
}

// nearest compiles a Nearest as its condition, and a count of the nearer objects that satisfy that too.
func (c *compiler) nearest(n *node, call query.Condition) error {
	subject, distance := call.Objects[0], predicate.DistanceOf(call)
	rival := subject + "'" // which no query can name
	rivals := query.Renamed(append([]query.Condition{distance}, call.Parts[0]...), func(name string) string {
		if name == subject {
			return rival
		}
		return name
	})
	rivals[0] = query.Comparison(rivals[0], "<", query.Amount{}, distance)
	n.op, n.selectivity = query.Or, 0.1
	err := c.parts(n, [][]query.Condition{append([]query.Condition{
		query.Comparison(distance, ">=", query.Of(0, query.Plain)), // that is, known
		{Op: query.Count, Objects: []string{rival}, Parts: [][]query.Condition{rivals}, At: call.At},
	}, call.Parts[0]...)})
	if err != nil {
		return err
	}
	c.keepMasks(n, call)
	return nil
}

// keepMasks has the memo keep the masks of a node inside a count, for all that differ from it only in their variables.
// Otherwise each level of a nested Nearest would work out the one inside it again for every rival.
func (c *compiler) keepMasks(n *node, call query.Condition) {
	var names []string
	var args []slot
	shape := query.Renamed([]query.Condition{call}, func(name string) string {
		at, known := c.slotOf(name)
		known = known && n.names.has(at)
		if !slices.Contains(names, name) {
			if names = append(names, name); known {
				args = append(args, at)
			}
		}
		return fmt.Sprint(known, at == egoSlot, slices.Index(names, name))
	})
	if len(c.owned) > 0 && len(args) <= len(memoKey{}.objects) {
		n.args, n.testID = args, c.idOf(shape)
	}
}

// reachOf returns how many frames to each side the nodes' windows read.
func reachOf(nodes []*node, fps float64) (reach int) {
	for _, n := range nodes {
		inner := 0
		for _, part := range n.parts {
			inner = max(inner, reachOf(part, fps))
		}
		reach = max(reach, n.ownReach(fps)+inner)
	}
	return reach
}

// ownReach leaves out the windows inside a node's counts.
func (n *node) ownReach(fps float64) (reach int) {
	if n.learned != nil {
		return n.learned.reach(fps)
	}
	if n.inequality != nil {
		for _, side := range n.inequality.Sides {
			reach = max(reach, side.Reach(fps))
		}
	}
	return reach
}

// compare leaves in frames only those in which a comparison holds. Its objects are visible in all of them.
func (s *search) compare(n *node, frames mask.Mask) {
	defer s.space.Release(s.space.Mark())
	if a, b := n.ends(); n.enveloped != nil && s.source.isEnveloped(n.enveloped) {
		frames.And(s.source.bound(n.enveloped, s.chosen[a], s.chosen[b], &s.space))
	}
	holding := mask.New(&s.space, frames.Lo<<6, frames.Hi()<<6-1)
	s.readSides(n, frames, func(first int, left, right []float64) {
		n.inequality.Mark(holding, first, left, right, n.orUnknown)
	})
	frames.And(holding)
}

// readSides visits the values of a comparison's sides, in stretches that cover some frames.
func (s *search) readSides(n *node, frames mask.Mask, visit func(first int, left, right []float64)) {
	if frames.Empty() {
		return
	}
	reader, shift := s, 0
	if n.windowed && s.partial() {
		reader, shift = s.surroundings(n)
	}
	reach := n.ownReach(s.source.segments[0].FPS)
	for piece := range stretches(frames, max(seriesGap, 2*reach), max(seriesFrames, 2*reach)) {
		if s.err != nil {
			return
		}
		mark := reader.numbers.Mark()
		var sides [2][]float64
		for i, side := range n.inequality.Sides {
			sides[i] = reader.series(side, n.parts[0][i], span{piece.first + shift, piece.last + shift})
		}
		visit(piece.first, sides[0], sides[1])
		reader.numbers.Release(mark)
		if s.err, s.work = reader.err, s.work+piece.length()/8; s.work >= s.polled+pollWork {
			s.stopped()
		}
	}
}

// stretches covers a mask's frames with spans of at most a length, which bridge gaps of up to another.
func stretches(frames mask.Mask, gap, longest int) iter.Seq[span] {
	return func(yield func(span) bool) {
		piece := span{0, -1}
		for first, last := range frames.Runs() {
			if piece.length() > 0 && first-piece.last > gap && !yield(piece) {
				return
			}
			if piece.length() <= 0 || first-piece.last > gap {
				piece.first = first
			}
			for piece.last = last; piece.length() > longest; piece.first += longest {
				if !yield(span{piece.first, piece.first + longest - 1}) {
					return
				}
			}
		}
		if piece.length() > 0 {
			yield(piece)
		}
	}
}

// series returns a formula's value in each of some frames, for the objects chosen. It is NaN where that is unknown.
func (s *search) series(f *predicate.Formula, leaf *node, frames span) []float64 {
	if f.Fold != nil {
		first := s.source.segments[0]
		half := f.Half(first.FPS)
		read := frames.widened(half)
		life := s.sharedLife(leaf.names).widened(f.Of.Reach(first.FPS)).within(span{0, s.source.frames - 1})
		read = span{min(frames.first, max(read.first, life.first)), max(frames.last, min(read.last, life.last))}
		w := window.Window{Half: half, First: first.Origin + read.first, Space: &s.numbers}
		return f.Apply(w, s.series(f.Of, leaf, read))[frames.first-read.first:][:frames.length()]
	}
	values := s.unknowns(frames.length())
	if leaf.op == query.Count {
		s.countEach(leaf, frames, values)
	} else if leaf.learned != nil {
		s.scoreEach(leaf, frames, values)
	} else if err := s.source.measure(leaf.test, s.objectsOf(leaf), frames, values); err != nil {
		s.err = err
	}
	return values
}

func (s *search) unknowns(n int) []float64 {
	values := s.numbers.Take(n)
	simd.Fill(values, math.NaN())
	return values
}

// countEach writes how many objects satisfy a count's condition, in the frames where those that it names are visible.
func (s *search) countEach(n *node, frames span, counts []float64) {
	defer s.space.Release(s.space.Mark())
	seen := s.visibleIn(n.names, frames)
	for first, last := range seen.Runs() {
		clear(counts[first-frames.first : last-frames.first+1])
	}
	for holding := range s.counted(n, seen) {
		for first, last := range holding.Runs() {
			for frame := first; frame <= last; frame++ {
				counts[frame-frames.first]++
			}
		}
	}
}
