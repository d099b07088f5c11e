package train

import (
	"iter"
	"math/rand/v2"
	"slices"

	"equivocal/internal/model"
)

// A fit is the mean of some members, each trained without a quarter of the labels. That gives every label a score from
// members that did not see it. A first round finds which rows of a yes show the event, and which features matter.
const (
	folds          = 4
	firstMembers   = 2 * folds
	treesPerMember = 3
	// Labels within so many seconds of a video are left out together, since they may show one event.
	groupSeconds = 30
	// The rows that a member draws from a label.
	positiveRows, negativeRows = 8, 12
	// favouredShare of the second round's splits try the features that mattered in the first.
	favouredShare = 0.6
	// Until there are so many noes, rows from anywhere make up for them.
	fewNoes, backgroundRows = 3, 60
)

// Fit is a model of some labels.
type Fit struct {
	*Table
	model.Scorer
	Subject  string // the class that it is asked of: that of the Table, or one that the labels point to
	examples []*example
	gains    []float32 // how much each feature mattered
	seed     uint64
}

// sample is a row for training.
type sample struct {
	row         []int16
	weight, yes float32 // yes is its weight if it is positive, and else 0
}

type member struct {
	model.Scorer
	gains []float32
}

// Fit trains a model with so many sets of members, each of which leaves every label out once.
func (t *Table) Fit(w Work, labels []Label, sets int, seed uint64) (*Fit, error) {
	blocks, err := t.Blocks(w, labels)
	if err != nil {
		return nil, err
	}
	f := &Fit{Table: t, Subject: t.Subject, seed: seed}
	for i, l := range labels {
		f.examples = append(f.examples, t.newExample(l, blocks[i]))
	}
	if err := f.train(w, 0, firstMembers); err != nil {
		return nil, err
	}
	if f.Subject == "" && !t.Within.Given {
		f.Subject = f.likeliestClass()
	}
	if f.Subject != t.Subject {
		for _, e := range f.examples {
			e.keepTo(f.Subject)
		}
		f.gains = nil
		if err := f.train(w, 1, firstMembers); err != nil {
			return nil, err
		}
	}
	return f, f.train(w, 2, sets*folds)
}

func (f *Fit) random(stream ...int) *rand.Rand {
	seed := uint64(len(f.examples))
	for _, part := range stream {
		seed = seed<<12 + uint64(part) + 1
	}
	return rand.New(rand.NewPCG(f.seed, seed))
}

func (f *Fit) train(w Work, round, count int) error {
	classes, width := classWeights(f.examples), model.RowWidth(len(f.features))
	chances := make([][2]lottery, len(f.examples))
	for i, e := range f.examples {
		chances[i][0], chances[i][1] = e.chances(classes)
	}
	picks, members, dealt := f.picks(f.random(round)), make([]member, count), make([][]int, count/folds)
	for set := range dealt {
		dealt[set] = f.deal(f.random(round, set, 0))
	}
	isOut := func(member, example int) bool { return dealt[member/folds][example] == member%folds }
	err := w.each(count, func(_, m int) error {
		r := f.random(round, m, 1)
		samples := f.draw(r, chances, func(example int) bool { return isOut(m, example) })
		members[m] = member{model.Scorer{Weights: regress(r, samples, width)}, make([]float32, width)}
		for range treesPerMember {
			members[m].Trees = append(members[m].Trees, grow(r, samples, picks, members[m].gains))
		}
		return nil
	})
	if err != nil {
		return err
	}
	all := mean(members, func(int) bool { return true })
	f.Scorer, f.gains = all.Scorer, all.gains
	return w.each(len(f.examples), func(_, i int) error {
		blind := mean(members, func(m int) bool { return isOut(m, i) })
		f.examples[i].held = f.examples[i].score(&blind.Scorer, f.Subject, nil)
		return nil
	})
}

func mean(members []member, among func(int) bool) member {
	width, n := len(members[0].Weights), float32(0)
	sum := member{model.Scorer{Weights: make([]float32, width)}, make([]float32, width)}
	for m, one := range members {
		if !among(m) {
			continue
		}
		n, sum.Trees = n+1, append(sum.Trees, one.Trees...)
		for i, weight := range one.Weights {
			sum.Weights[i], sum.gains[i] = sum.Weights[i]+weight, sum.gains[i]+one.gains[i]
		}
	}
	for i := range sum.Weights {
		sum.Weights[i] /= n
	}
	return sum
}

// score returns that of each row, in the memory given if that is enough. Given a class, it is 0 for all others.
func (b *Block) score(s *model.Scorer, class string, scores []float32) []float32 {
	scores = slices.Grow(scores[:0], len(b.frames))[:len(b.frames)]
	clear(scores)
	for _, u := range b.units {
		if class == "" || u.class == class {
			s.Score(scores[u.from:u.to], b.rows[u.from*len(s.Weights):])
			model.Smooth(scores[u.from:u.to])
		}
	}
	return scores
}

// eachRow yields those of a class, or of all.
func (b *Block) eachRow(class string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, u := range b.units {
			for row := u.from; row < u.to && (class == "" || u.class == class); row++ {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// picks lists features, each as often as a split should try it.
func (f *Fit) picks(r *rand.Rand) (picks []uint16) {
	var total float64
	for _, gain := range f.gains {
		total += float64(gain)
	}
	var features lottery
	for i := range max(1, len(f.features)) {
		weight := (1 - favouredShare) / float64(max(1, len(f.features)))
		if total > 0 {
			weight += favouredShare * float64(f.gains[i]) / total
		}
		features.add(i, weight)
	}
	features.draw(r, pickCount, func(feature int, share float32) {
		picks = append(picks, slices.Repeat([]uint16{uint16(feature)}, int(share*pickCount))...)
	})
	return picks
}

// deal gives each example a fold, with the yeses spread evenly. Where there are few, each is a group of its own.
func (f *Fit) deal(r *rand.Rand) []int {
	type group struct {
		video string
		time  int
	}
	groupOf := func(e *example) group { return group{e.Video, int(e.Span.First) / model.Frames(groupSeconds, e.FPS)} }
	withYes := map[group]bool{}
	for _, e := range f.examples {
		if e.Yes {
			withYes[groupOf(e)] = true
		}
	}
	dealt, foldOf, next, order := make([]int, len(f.examples)), map[group]int{}, r.IntN(folds), r.Perm(len(f.examples))
	for _, yes := range []bool{true, false} {
		for _, i := range order {
			if e := f.examples[i]; e.Yes == yes {
				key := groupOf(e)
				if len(withYes) < 2 {
					key.time = int(e.Span.First)
				}
				if _, seen := foldOf[key]; !seen {
					foldOf[key], next = next%folds, next+1
				}
				dealt[i] = foldOf[key]
			}
		}
	}
	return dealt
}

// draw takes a member's samples. Each label weighs alike, and then the positives together as much as the negatives.
func (f *Fit) draw(r *rand.Rand, chances [][2]lottery, isOut func(example int) bool) (samples []sample) {
	noes := 0
	for i, e := range f.examples {
		if isOut(i) {
			continue
		}
		chances[i][0].draw(r, positiveRows, func(row int, share float32) {
			samples = append(samples, sample{e.row(row), share, share})
		})
		rows, weight := negativeRows/2, float32(0.5)
		if e.No {
			rows, weight, noes = negativeRows, 1, noes+1
		}
		chances[i][1].draw(r, rows, func(row int, share float32) {
			samples = append(samples, sample{e.row(row), weight * share, 0})
		})
	}
	for i := 0; i < backgroundRows && noes < fewNoes && len(f.Sample) > 0; i++ {
		if b := f.Sample[r.IntN(len(f.Sample))]; len(b.frames) > 0 {
			samples = append(samples, sample{b.row(r.IntN(len(b.frames))), float32(fewNoes-noes) / backgroundRows, 0})
		}
	}
	all, yes, _ := totals(samples)
	for i := 0; i < len(samples) && yes > 0 && all > yes; i++ {
		if s := &samples[i]; s.yes > 0 {
			s.weight *= all / yes / 2
			s.yes = s.weight
		} else {
			s.weight *= all / (all - yes) / 2
		}
	}
	return samples
}

func totals(samples []sample) (weight, yes float32, positives int) {
	for _, s := range samples {
		if weight, yes = weight+s.weight, yes+s.yes; s.yes > 0 {
			positives++
		}
	}
	return weight, yes, positives
}
