package gauge

import (
	"math"
	"sync"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// SeverityColumn is the worst value that a measure takes between two objects.
type SeverityColumn struct {
	Name    string
	Worst   Statistic // Min or Max
	Measure string
}

// SeverityColumns are those of find_severity, in their order.
var SeverityColumns = [...]SeverityColumn{
	{"distance", Min, "Distance(a, b) in m"},
	{"gap", Min, "Gap(a, b) in m"},
	{"closing_speed", Max, "ClosingSpeed(a, b) in m/s"},
	ttc:   {"ttc", Min, "TTC(a, b) in s"},
	pet:   {"pet", Min, "PET(a, b) in s"},
	angle: {"angle", Max, "ConflictAngle(a, b) in deg"}, // taken at the conflict only
}

const ttc, pet, angle = 3, 4, 5

// severityTests share each segment's decoded tracks, which a Measurer for each would not.
var severityTests = sync.OnceValues(func() (tests [len(SeverityColumns)]*predicate.Test, err error) {
	for i, column := range SeverityColumns {
		q, err := query.ParseMeasure(column.Measure)
		if err != nil {
			return tests, err
		}
		inequality, err := predicate.NewInequality(q.Steps[0].Conditions[0])
		if err != nil {
			return tests, err
		}
		tests[i] = inequality.Sides[0].Test.Values()
	}
	return tests, nil
})

// Severity is how close two objects come to harm. A value is nil where the video cannot give it, or it never applies.
type Severity struct {
	Worst [len(SeverityColumns)]*float64
	// The place on the ground and the kind of their conflict, if they have a time to collision or of encroachment.
	X, Y *float64 `json:",omitempty"`
	Kind string   `json:",omitempty"`
}

// extreme is the worst value so far, and its frame.
type extreme struct {
	value float64
	frame int
}

func (e *extreme) add(worst Statistic, frame int, values []float64) {
	for i, value := range values {
		if isKnown(value) && (!isKnown(e.value) || worst == Min && value < e.value || worst == Max && value > e.value) {
			*e = extreme{value, frame + i}
		}
	}
}

// Severity measures the first two of some objects, or the only one and ego, over some frames.
func (g *Gauge) Severity(ids []string, frames tracks.Span) (*Severity, error) {
	tests, err := severityTests()
	if err != nil {
		return nil, err
	}
	pair := []string{ego, ego}
	copy(pair, ids)
	var worst [len(tests)]extreme
	for i := range worst {
		worst[i].value = math.NaN()
	}
	err = g.during(pair, frames, func(s stretch) error {
		for i, test := range tests[:angle] {
			if !g.offers(test) {
				continue
			}
			add := func(frame int, values []float64) { worst[i].add(SeverityColumns[i].Worst, frame, values) }
			if err := s.measure(test, add); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	severity := &Severity{}
	if isKnown(worst[pet].value) || isKnown(worst[ttc].value) {
		var place calibration.Point
		place, worst[angle].value, err = g.conflict(pair, worst[pet], worst[ttc], tests[angle])
		if g.site().Mirrored {
			place.Y = -place.Y
		}
		severity.X, severity.Y, severity.Kind = Rounded(place.X), Rounded(place.Y), conflictKind(worst[angle].value)
	}
	for i := range worst {
		severity.Worst[i] = Rounded(worst[i].value)
	}
	return severity, err
}

// conflict is where two objects' paths met with the least time between them or, if they never did,
// where they came nearest to colliding.
func (g *Gauge) conflict(
	pair []string, encroachment, collision extreme, angleTest *predicate.Test,
) (place calibration.Point, degrees float64, err error) {
	frame := collision.frame
	if isKnown(encroachment.value) {
		frame = encroachment.frame
	}
	err = g.during(pair, tracks.Span{First: int32(frame), Last: int32(frame)}, func(s stretch) (err error) {
		if !isKnown(encroachment.value) {
			place, degrees, err = s.stage.Collision(s.objects, frame, collision.value)
			return err
		}
		place, err = s.stage.Encroachment(s.objects, frame)
		if err != nil {
			return err
		}
		return s.measure(angleTest, func(_ int, values []float64) { degrees = values[0] })
	})
	return place, degrees, err
}

func conflictKind(degrees float64) string {
	switch {
	case math.IsNaN(degrees):
		return "stationary" // one of them has stood too long to have a heading
	case degrees <= 30:
		return "rear-end"
	case degrees <= 60:
		return "merging"
	case degrees <= 150:
		return "crossing"
	}
	return "head-on"
}
