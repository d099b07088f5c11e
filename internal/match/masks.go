package match

import (
	"cmp"
	"math/bits"
	"slices"

	"equivocal/internal/mask"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// atomMask returns an atom's frames for the chosen objects.
// Those that take more than one test are kept if they are long, or may be put off.
func (s *search) atomMask(index uint8) mask.Mask {
	a := &s.plan.atoms[index]
	if a.node != nil && a.node.op == query.Predicate {
		return s.testMask(a.node)
	}
	long := s.source.objects > fewObjects && a.names.fitKey() && mask.Width(s.sharedLife(a.names).length()) > longWords
	if !long && a.due == a.level {
		return s.compoundMask(a)
	}
	key := s.compoundKey(index)
	frames, kept := s.memo.find(key)
	if !kept {
		frames = s.compoundMask(a).Trim()
		s.memo.keep(key, frames)
	}
	return frames
}

func (s *search) compoundKey(index uint8) memoKey {
	key := memoKey{test: -1 - int32(index)}
	for i, left := 0, s.plan.atoms[index].names; left != 0; i, left = i+1, left&(left-1) {
		key.objects[i] = int32(s.chosen[bits.TrailingZeros32(uint32(left))])
	}
	return key
}

// bound returns frames outside which an atom does not hold of the chosen objects, with little work.
func (s *search) bound(a *atom) mask.Mask {
	life := span{0, s.source.frames - 1}
	if len(s.source.segments) > 1 {
		life = s.sharedLife(a.names)
		if life.length() < 1 || !a.filter && life.length() < s.plan.timings[a.step].least {
			return mask.Mask{}
		}
	}
	const longestBound = 1024 // frames; a longer mask is better worked out, and kept
	switch {
	case a.node == nil || a.names == 0 || life.length() > longestBound:
	case len(s.source.segments) == 1:
		return s.source.bound(cmp.Or(a.node.enveloped, a.node.test), s.chosen[a.a%slots], s.chosen[a.b%slots], &s.space)
	case a.node.enveloped != nil && s.source.isEnveloped(a.node.enveloped):
		return s.source.bound(a.node.enveloped, s.chosen[a.a%slots], s.chosen[a.b%slots], &s.space)
	}
	return s.wordsOf(life)
}

// wordsOf has all the frames of the words in which some lie.
func (s *search) wordsOf(frames span) mask.Mask {
	words := frames.last>>6 - frames.first>>6 + 1
	if len(s.ones) < words {
		s.ones = slices.Repeat([]uint64{1<<64 - 1}, 2*words)
	}
	return mask.Mask{Lo: frames.first >> 6, Words: s.ones[:words]}
}

// recall takes an atom's mask from the memo, if it is likely to be there.
func (s *search) recall(index uint8) (kept bool) {
	var key memoKey
	switch a := &s.plan.atoms[index]; {
	case a.node != nil && a.node.op == query.Predicate && (a.a == a.b || a.due > a.level):
		_, key = s.keyOf(a.node)
	case a.due > a.level:
		key = s.compoundKey(index)
	default:
		return false
	}
	s.masks[index], kept = s.memo.find(key)
	return kept
}

// sharedLife is the frames between the last of the named objects to appear and the first to go.
func (s *search) sharedLife(names slotSet) span {
	shared := span{0, s.source.frames - 1}
	for ; names != 0; names &= names - 1 {
		shared = shared.within(s.source.lifetimes().spans[s.chosen[bits.TrailingZeros32(uint32(names))]])
	}
	return shared
}

func (s *search) compoundMask(a *atom) mask.Mask {
	if a.node != nil {
		return s.maskOf(a.node)
	}
	frames := s.visible(namesOf(s.plan.nodes[a.step]))
	s.restrict(&frames, s.plan.nodes[a.step])
	s.reshape(frames, &s.plan.timings[a.step])
	return frames
}

// maskOf returns the frames in which a node holds of the chosen objects. It must not be changed.
func (s *search) maskOf(n *node) mask.Mask {
	if n.op == query.Predicate {
		return s.testMask(n)
	}
	if n.args == nil {
		return s.partsMask(n)
	}
	key := memoKey{test: n.testID}
	for i, at := range n.args {
		key.objects[i] = int32(s.chosen[at])
	}
	frames, kept := s.memo.find(key)
	if !kept {
		frames = s.partsMask(n).Trim()
		s.memo.keep(key, frames)
	}
	return frames
}

// partsMask is maskOf for a node that is made of others.
func (s *search) partsMask(n *node) mask.Mask {
	frames := s.visible(n.names)
	if s.narrow(n, frames) {
		return frames
	}
	some := mask.New(&s.space, frames.Lo<<6, frames.Hi()<<6-1)
	for _, part := range n.parts {
		holding := frames.Clone(&s.space)
		s.restrict(&holding, part)
		some.Or(holding, 0)
	}
	if n.op == query.Or {
		return some
	}
	frames.AndNot(some)
	return frames
}

// narrow applies a count or a comparison to some frames in which its objects are visible. It reports whether it is one.
func (s *search) narrow(n *node, frames mask.Mask) bool {
	switch n.op {
	case query.Count:
		s.count(n, frames)
	case query.Compare:
		s.compare(n, frames)
	default:
		return false
	}
	return true
}

// restrict leaves in frames only those in which all the nodes hold. Their objects are visible in all of the frames.
func (s *search) restrict(frames *mask.Mask, nodes []*node) {
	mark := s.space.Mark()
	for _, n := range nodes {
		if len(frames.Words) == 0 || s.err != nil {
			break
		}
		if !s.narrow(n, *frames) {
			frames.And(s.maskOf(n))
		}
		*frames = frames.Trim()
		s.space.Release(mark)
	}
}

// visible returns a new mask of the frames in which all the named objects are seen.
func (s *search) visible(names slotSet) mask.Mask {
	if names == 0 {
		all := mask.New(&s.space, 0, s.source.frames-1)
		all.Set(0, s.source.frames-1)
		return all
	}
	var all mask.Mask
	shared := span{0, s.source.frames - 1}
	if len(s.source.segments) > 1 {
		shared = s.sharedLife(names)
	}
	for left := names; left != 0; left &= left - 1 {
		at := bits.TrailingZeros32(uint32(left))
		one, _ := s.source.mask(nil, s.chosen[at:at+1], shared, &s.space) // no boxes are read
		if left == names {
			all = one.Clone(&s.space)
		}
		all.And(one)
	}
	return all.Trim()
}

// visibleIn is visible for just some frames, and takes no longer in a long track.
func (s *search) visibleIn(names slotSet, frames span) mask.Mask {
	all := mask.New(&s.space, frames.first, frames.last)
	all.Set(frames.first, frames.last)
	for ; names != 0; names &= names - 1 {
		at := bits.TrailingZeros32(uint32(names))
		one, _ := s.source.mask(nil, s.chosen[at:at+1], frames, &s.space) // no boxes are read
		all.And(one)
	}
	return all
}

// objectsOf lists the objects of which a test is asked, in the slots that no variable uses.
func (s *search) objectsOf(n *node) []int {
	objects := s.chosen[egoSlot+1:][:len(n.args)]
	for i, at := range n.args {
		objects[i] = s.chosen[at]
	}
	return objects
}

func (s *search) keyOf(n *node) (objects []int, key memoKey) {
	objects, key = s.objectsOf(n), memoKey{test: n.testID}
	if n.test.Symmetric && objects[0] > objects[1] {
		objects[0], objects[1] = objects[1], objects[0]
	}
	for i, object := range objects {
		key.objects[i] = int32(object)
	}
	return objects, key
}

func (s *search) testMask(n *node) mask.Mask {
	objects, key := s.keyOf(n)
	segment := s.source.segments[0]
	dear := len(s.source.segments) > 1 || n.test.Measured() && (!n.tabled || segment.Flags&scene.Masked == 0)
	if dear {
		if frames, kept := s.memo.find(key); kept {
			return frames
		}
	}
	frames, err := s.source.mask(n.test, objects, span{0, s.source.frames - 1}, &s.space)
	if s.work += 1 + 8*len(frames.Words); err != nil {
		s.err = err
		return mask.Mask{}
	}
	if s.work >= s.polled+pollWork && s.stopped() {
		return mask.Mask{}
	}
	if dear {
		s.memo.keep(key, frames)
	}
	return frames
}

// reshape bridges a step's short drop-outs, and then drops its runs that last too long.
func (s *search) reshape(frames mask.Mask, t *timing) {
	previous := -unlimited - 2
	for first, last := range frames.Runs() {
		if first-previous-1 <= t.tolerance {
			frames.Set(previous, first)
		}
		previous = last
	}
	if t.most == unlimited {
		return
	}
	// A run that reaches a cut may go on beyond it, so it is not known to be short.
	segments := s.source.segments
	cutBefore, cutAfter := segments[0].Flags&scene.CutBefore != 0, segments[len(segments)-1].Flags&scene.CutAfter != 0
	for first, last := range frames.Runs() {
		if last-first >= t.most || cutBefore && first <= t.tolerance || cutAfter && last >= s.source.frames-1-t.tolerance {
			frames.Unset(first, last)
		}
	}
}
