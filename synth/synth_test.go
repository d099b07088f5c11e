package synth

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"equivocal/fault"
	"equivocal/internal/query"
)

const (
	passing  = "(Car(a), Van(b), LeftOf(a, b)); Duration(RightOf(a, b), 10)"
	yielding = "Duration((Car(a), Stopped(a), Pedestrian(b), Inside(b, 'crossing')), 1.3s)"
)

func judgesQuality(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the full effort")
	}
}

func TestPosteriorKeepsItsFloor(t *testing.T) {
	judgesQuality(t)
	total, events := 0.0, map[string]string{
		"a sequence":          passing,
		"zones and motion":    yielding,
		"an unusual distance": "Car(a), Cyclist(b), Near(a, b, 8.7m)",
		"a negation":          "Van(a), Stopped(a), Not(Inside(a, 'parking'))",
		"a window":            "Within((Van(a), Inside(a, 'crossing')); Disappears(a), 1.9s)",
	}
	for name, truth := range events {
		p := newPupil(t, truth, Defaults(), 4, 6)
		o := p.answerUpTo(40)
		total += p.f1(o)
		t.Logf("%s: %.3f for %s", name, p.f1(o), o.Answers[0].Query)
	}
	if mean := total / float64(len(events)); mean < 0.9 {
		t.Errorf("the mean F1 is %.3f", mean)
	}
}

func TestStartsFromOnePositiveOrFromAQuery(t *testing.T) {
	judgesQuality(t)
	p := newPupil(t, "Bus(a), Stopped(a)", Defaults(), 1, 0)
	p.wantF1(t, p.answerUpTo(30), 0.9)

	options := Defaults()
	options.Starter = "Car(car), Stopped(car), Pedestrian(walker), No(other, (Bus(other), Near(car, other, 2m)))"
	p = newPupil(t, yielding, options, 0, 0)
	p.wantF1(t, p.answerUpTo(30), 0.85)
}

func TestBeamLearnsAnEventOfThePapersKind(t *testing.T) {
	options := Defaults()
	options.Method = Beam
	p := newPupil(t, "(Bus(a), Left(a)); Right(a)", options, 10, 10)
	p.wantF1(t, p.answerUpTo(50), 0.8)
	if next := must(p.Next(p.session, p.labels)); next != "" {
		t.Errorf("asks about %s beyond its budget", next)
	}
}

func TestAnswersAreMinimalAndDistinct(t *testing.T) {
	p := newPupil(t, passing, Defaults(), 5, 5)
	inPool := func(q *query.Query) string { return fmt.Sprint(p.matches(q.String())[:len(p.pool.reference)]) }
	seen := map[string]bool{}
	for _, answer := range p.answerUpTo(0).Answers[:5] {
		q := answer.Query
		if seen[inPool(q)] {
			t.Errorf("%s matches the segments of an earlier answer", q)
		}
		seen[inPool(q)] = true
		for i, step := range q.Steps {
			for j := 0; j < len(step.Conditions) && len(step.Conditions) > 1; j++ {
				shorter := &query.Query{Steps: slices.Clone(q.Steps), Within: q.Within}
				shorter.Steps[i].Conditions = slices.Delete(slices.Clone(step.Conditions), j, j+1)
				if slices.Equal(p.matches(shorter.String())[:poolSize], p.matches(q.String())[:poolSize]) {
					t.Errorf("%s changes nothing in %s", step.Conditions[j], q)
				}
			}
		}
	}
}

func TestSameOnAnyThreadsAndAfterRestoring(t *testing.T) {
	for _, method := range []string{Posterior, Beam} {
		options := Defaults()
		options.Method, options.Effort, options.MaxPredicates = method, 0.05, 4
		steady, restarted := newPupil(t, passing, options, 3, 3), newPupil(t, passing, options, 3, 3)
		steady.restart(t, options, nil)
		steady.session.Threads, restarted.session.Threads = 1, 3
		for labels := 7; labels <= 10; labels++ {
			restarted.restart(t, options, restarted.State())
			if a, b := steady.answerUpTo(labels), restarted.answerUpTo(labels); fmt.Sprint(a, steady.labels) != fmt.Sprint(b, restarted.labels) {
				t.Fatalf("%s at %d labels: %s against %s", method, labels, a.Answers[0].Query, b.Answers[0].Query)
			}
		}
	}
}

func TestDoubtsAWrongLabel(t *testing.T) {
	judgesQuality(t)
	p := newPupil(t, "Bus(a), Stopped(a)", Defaults(), 15, 25)
	wrong := &p.labels.Given[slices.IndexFunc(p.labels.Given, func(l Label) bool { return l.Positive })]
	wrong.Positive = false
	if o := p.answerUpTo(45); !o.Explains || len(o.Doubts) != 1 || o.Doubts[0].Segment != wrong.Segment {
		t.Errorf("explains: %v; doubts %v, not just %s", o.Explains, o.Doubts, wrong.Segment)
	}
}

func TestSaysWhenNothingExplainsTheLabels(t *testing.T) {
	judgesQuality(t)
	p, r := newPupil(t, passing, Defaults(), 20, 20), rand.New(rand.NewPCG(3, 3))
	for i := range p.labels.Given {
		p.labels.Given[i].Positive = r.IntN(2) == 0
	}
	if o := p.answerUpTo(0); o.Explains || o.Confidence != 0 {
		t.Errorf("random labels are explained by %s, with F1 %.2f", o.Answers[0].Query, o.Answers[0].LabelF1)
	}
}

func TestNamedObjectsAreThoseThatTheQueryMatches(t *testing.T) {
	judgesQuality(t)
	p := newPupil(t, "Bus(a), Cyclist(b)", Defaults(), 4, 0)
	for i, label := range p.labels.Given {
		why, err := p.matcher("Cyclist(a)").Explain(p.segments[index(label.Segment)])
		if err != nil {
			t.Fatal(err)
		}
		p.labels.Given[i].Objects = why.Objects
	}
	if best := p.answerUpTo(0).Answers[0]; !strings.Contains(best.Query.String(), "Cyclist(") {
		t.Errorf("the cyclists were named, but the query is %s", best.Query)
	}
}

func TestVocabularyNarrows(t *testing.T) {
	options := Defaults()
	options.Vocabulary, options.Effort = []string{"class", "RightOf"}, 0.1
	for _, answer := range newPupil(t, passing, options, 5, 5).answerUpTo(0).Answers {
		for _, step := range answer.Query.Steps {
			for _, c := range step.Conditions {
				if !slices.Contains([]string{"LeftOf", "RightOf", "Car", "Van", "Bus", "Cyclist", "Pedestrian"}, c.Name) {
					t.Fatalf("%s is outside the vocabulary", c)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	p := newPupil(t, passing, Defaults(), 0, 3)
	if _, err := p.Next(p.session, p.labels); err == nil || !strings.Contains(err.Error(), "label a segment that shows the event") {
		t.Errorf("without a positive: %v", err)
	}
	p = newPupil(t, passing, Defaults(), 3, 3)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	p.session.Context = ended
	if _, err := p.Learn(p.session, p.labels); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}

func TestABeamBeyondTheMemoryIsRefused(t *testing.T) {
	options := Defaults()
	options.Method, options.BeamWidth = Beam, 1000
	p := newPupil(t, passing, options, 2, 2)
	p.pool.Memory = 1 << 20
	_, err := p.Learn(p.session, p.labels)
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != fault.OverLimit {
		t.Errorf("got %v", err)
	}
}
