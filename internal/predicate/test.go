package predicate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// Test is a predicate with its texts and threshold, ready to apply to objects.
type Test struct {
	*Definition
	Texts     []string
	Threshold query.Amount
	Needs     Need
	// Fact is the stored fact that it looks up, if Attribute is set or it is a relationship.
	Fact      scene.Name
	Attribute bool
	// OrUnknown makes it hold also where its motion was not measured, so that under Not it holds in neither way.
	OrUnknown bool

	frame     Frame
	inWidths  bool
	sign      float64 // it holds where sign * measure < limit
	limit     float64
	fromTable bool

	inPicture, inWorld *Test // what it stands for, if it is PerVideo
}

// NewTest makes the test for a call of a built-in predicate.
func NewTest(call query.Condition) (*Test, error) {
	d := Lookup(call.Name)
	if d == nil {
		return nil, placed(fault.NotFound("predicate", call.Name, new(Catalog).Names()), call.At)
	}
	if d.leavesThresholdOut(call) {
		return d.newDefaultTest(call)
	}
	t := &Test{Definition: d, Needs: d.Needs, frame: d.Frame}
	if err := t.readArguments(call); err != nil {
		return nil, err
	}
	ego := slices.Contains(call.Objects, query.Ego)
	if dimension := t.Threshold.Dimension(); t.frame == ByUnit && !metric(dimension) {
		t.frame, t.inWidths = InPicture, dimension == query.Plain && d.InWidths
	} else if t.frame == ByUnit || t.frame == BestKnown && ego {
		t.frame = InWorld
	}
	if ego && t.frame != InWorld {
		return nil, placed(fault.New(fault.Unsupported, "%s cannot be asked of ego, which is not in the picture", call).
			WithHint("ego has a position and motion in metres, as in Near(a, ego, 5m) or Stopped(ego)"), call.At)
	}
	add := func(need Need, wanted bool) {
		if wanted {
			t.Needs |= need
		}
	}
	add(EgoVehicle, ego)
	add(BoxSize, t.inWidths)
	add(Metres, t.frame == InWorld)
	add(Steady, t.frame != InPicture && d.Needs&FrameRate != 0 && (!ego || !d.stillWithEgo))

	t.fromTable = d.table != nil && (len(d.Scales) == 0 || t.inWidths && t.Threshold.Base() == d.Scales[0].Default)
	t.setLimit()
	t.nameFact(len(call.Objects))
	return t, nil
}

func (t *Test) setLimit() {
	t.sign, t.limit = 1, t.Threshold.Base()
	if t.Comparison == NotBelow {
		t.limit = math.Nextafter(t.limit, math.Inf(-1))
	}
	if t.Comparison != Below {
		t.sign, t.limit = -1, -t.limit
	}
}

func (t *Test) readArguments(call query.Condition) error {
	d, values := t.Definition, call.Values
	wrong := placed(fault.New(fault.Syntax, "wrong arguments for %s", d.Name).WithHint("write %s", d.Usage()), call.At)
	if n := len(call.Objects); n != d.Objects && (d.Objects != 0 || n < 1 || n > 3) {
		return wrong
	}
	for _, text := range d.Texts {
		if len(values) == 0 {
			if text.Optional {
				break
			}
			return wrong
		}
		if text.Choices != nil && !containsFold(text.Choices, values[0].Text) {
			return placed(fault.NotFound(text.Name, values[0].Text, text.Choices), values[0].At)
		}
		t.Texts, values = append(t.Texts, strings.ToLower(values[0].Text)), values[1:]
	}
	if len(values) != min(len(d.Scales), 1) {
		return wrong
	}
	if len(values) == 0 {
		return nil
	}
	t.Threshold = values[0].Amount
	if !t.Threshold.Given || !slices.ContainsFunc(d.Scales, func(s Scale) bool { return s.Dimension == t.Threshold.Dimension() }) {
		return placed(fault.New(fault.BadValue, "%s is not a threshold for %s", values[0], d.Name).
			WithHint("it takes %s", d.Thresholds()), values[0].At)
	}
	if d.Largest > 0 && t.Threshold.Base() > d.Largest {
		return placed(fault.New(fault.OverLimit, "%s takes at most %s", d.Name, query.Of(d.Largest, t.Threshold.Dimension())), values[0].At)
	}
	return nil
}

// Pictured reports whether the test speaks of the picture on a video that offers so much.
func (t *Test) Pictured(has Need) bool {
	return t.Topic != Stored && (t.frame == InPicture || t.frame == BestKnown && has&Metres == 0)
}

// Calibrated reports whether a camera's calibration can change the test's answer.
func (t *Test) Calibrated() bool { return t.frame != InPicture || t.PerVideo() }

// Zone returns the name of the zone or line that the test reads, or "".
func (t *Test) Zone() string {
	if t.Topic == Zones {
		return t.Texts[0]
	}
	return ""
}

// NeedsBoxes reports whether the test reads boxes even in a segment that has the standard masks.
func (t *Test) NeedsBoxes() bool { return t.Measured() && !t.fromTable }

// Table returns the standard table that holds the test's masks, and whether its objects are swapped there.
func (t *Test) Table() (table scene.Standard, swapped, ok bool) {
	if !t.fromTable {
		return 0, false, false
	}
	return t.table.table, t.table.swapped, true
}

// Holds reports whether a value of the measure makes the test true.
func (t *Test) Holds(measure float64) bool { return t.sign*measure < t.limit }

// English reads the test aloud, of the named objects, on videos that offer so much.
func (t *Test) English(objects []string, has Need) string {
	threshold := t.Threshold.String() + t.plainUnit(t.Threshold.Dimension())
	if t.Threshold.Number == 1 {
		threshold = strings.Replace(threshold, "widths", "width", 1)
	}
	pairs := []string{"{t}", threshold, "{all}", strings.Join(objects, " and ")}
	for i, object := range objects {
		pairs = append(pairs, "{"+string(rune('a'+i))+"}", object)
	}
	for i := range t.Definition.Texts {
		text := "either"
		if i < len(t.Texts) {
			text = t.Texts[i]
		}
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", text)
	}
	reading := strings.NewReplacer(pairs...).Replace(t.reading())
	if t.Pictured(has) && (t.Topic != Zones || has&FixedCamera == 0) {
		reading += " in the picture"
	}
	return reading
}
