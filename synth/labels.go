package synth

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/match"
)

// Source says how a segment came to be labelled.
type Source string

// The sources.
const (
	Example Source = "example" // the user found it unprompted
	Asked   Source = "asked"
	Result  Source = "result" // the user picked it from the results of a query
)

// Label says whether a segment shows the event.
type Label struct {
	Segment  string
	Positive bool
	Source   Source
	Objects  []string // of a positive label: the ids of the objects involved, if they were named
}

// Labels is all that a task has been told. LabelsOf makes it.
type Labels struct {
	Known   []Known  // of each segment that has labels, in order
	Given   []Label  // the same, where it has a verdict, and with only the objects of its longest yes
	Skipped []string // the others that are not to be asked about
}

func (l Label) equal(other Label) bool {
	return l.Segment == other.Segment && l.Positive == other.Positive && l.Source == other.Source && slices.Equal(l.Objects, other.Objects)
}

// Taken is the segments that are not to be asked about.
func (l Labels) Taken() map[string]bool {
	taken := map[string]bool{}
	for _, label := range l.Given {
		taken[label.Segment] = true
	}
	for _, segment := range l.Skipped {
		taken[segment] = true
	}
	return taken
}

// HasYes reports whether any is positive.
func (l Labels) HasYes() bool {
	return slices.ContainsFunc(l.Given, func(l Label) bool { return l.Positive })
}

// LeaveOpen reports whether any of some segments is still to be asked about.
func (l Labels) LeaveOpen(names []string) bool {
	taken := l.Taken()
	return slices.ContainsFunc(names, func(name string) bool { return !taken[name] })
}

// labelled is a label with its segment opened.
type labelled struct {
	Label
	segment  *match.Tabled
	involved []int
}

func errNoPositive() error {
	return fault.New(fault.NotReady, "there is no positive label to learn from").
		WithHint("label a segment that shows the event, or start the task from a query or a sentence")
}

func (p *Pool) openLabels(session Session, labels []Label) ([]labelled, error) {
	if len(labels) > MaxLabels {
		return nil, fault.New(fault.OverLimit, "a task learns from at most %d labels, and this one has %d", MaxLabels, len(labels))
	}
	if p.starter == nil && !(Labels{Given: labels}).HasYes() {
		return nil, errNoPositive()
	}
	names := make([]string, len(labels))
	for i, l := range labels {
		names[i] = l.Segment
	}
	segments, err := p.open(session, names)
	if err != nil {
		return nil, err
	}
	opened := make([]labelled, len(labels))
	for i, l := range labels {
		opened[i] = labelled{Label: l, segment: segments[i]}
		for object := range segments[i].Objects {
			if l.Positive && len(l.Objects) > 0 && slices.Contains(l.Objects, segments[i].ID(object)) {
				opened[i].involved = append(opened[i].involved, object)
			}
		}
	}
	return opened, nil
}

func (w *worker) matches(l *labelled) (bool, error) { return w.Holds(l.segment, l.involved) }

// f1 scores predictions against labels.
func f1(labels []labelled, predicted func(label int) bool) float64 {
	var both, either float64
	for i, l := range labels {
		hit := predicted(i)
		both += flag(hit && l.Positive)
		either += flag(hit) + flag(l.Positive)
	}
	if either == 0 {
		return 1
	}
	return 2 * both / either
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// bitSet has a bit for each label, or each segment of a panel.
type bitSet []uint64

func newBitSet(labels int) bitSet { return make(bitSet, (labels+63)/64) }

func (s bitSet) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

func (s bitSet) put(i int, member bool) {
	if s[i>>6] &^= 1 << (i & 63); member {
		s[i>>6] |= 1 << (i & 63)
	}
}
