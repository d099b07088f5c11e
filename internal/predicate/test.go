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
	Keypoints []string // the body part of each of its objects, or ""; nil if none has one
	Symmetric bool

	frame     Frame
	metres    Need // what a video must offer for it to be measured in the world
	inWidths  bool
	sign      float64 // it holds where sign * measure < limit
	limit     float64
	fromTable bool
	bounds    [2]*bounds // in the picture and in the world, if it is enveloped
	distance  bool       // it is Near or Far in widths, of whole objects

	forTraffic         bool  // its threshold is a default in metres
	inPicture, inWorld *Test // what it stands for, if it is PerVideo
}

// NewTest makes the test for a call of a built-in predicate.
func NewTest(call query.Condition) (*Test, error) {
	d := Lookup(call.Name)
	if d == nil {
		return nil, placed(fault.NotFound("predicate", call.Name, new(Catalog).Names()), call.At)
	}
	return d.newTest(call)
}

func (d *Definition) newTest(call query.Condition) (*Test, error) {
	if d.leavesThresholdOut(call) {
		return d.newDefaultTest(call)
	}
	t := &Test{Definition: d, Needs: d.Needs, frame: d.Frame, Keypoints: call.Keypoints, metres: Metres}
	t.Symmetric = d.Symmetric && call.Keypoint(0) == call.Keypoint(len(call.Objects)-1)
	if t.Keypoints != nil || d.compared != nil && d.compared.calibrated {
		t.metres |= Calibration
	}
	if err := t.readArguments(call); err != nil {
		return nil, err
	}
	ego := slices.Contains(call.Objects, query.Ego)
	if dimension := t.Threshold.Dimension(); t.frame == ByUnit && !metric(dimension) {
		t.frame, t.inWidths = InPicture, d.InWidths && (dimension == query.Plain || inWidths(dimension))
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
	add(t.metres, t.frame == InWorld)
	add(Steady, t.frame != InPicture && d.Needs&FrameRate != 0 && (!ego || !d.stillWithEgo))

	t.fromTable = d.table != nil && t.Keypoints == nil &&
		(len(d.Scales) == 0 || t.inWidths && t.Threshold.Base() == d.Scales[0].Default)
	t.distance = d.table != nil && t.Keypoints == nil && t.inWidths
	t.setLimit()
	t.nameFact(len(call.Objects))
	return t, nil
}

func (t *Test) setLimit() {
	t.sign, t.limit = 1, t.Threshold.Base()
	if t.Comparison == NotBelow {
		t.limit = math.Nextafter(t.limit, math.Inf(-1))
	}
	if t.Comparison == NotAbove {
		t.limit = math.Nextafter(t.limit, math.Inf(1))
	}
	if t.Comparison == Above || t.Comparison == NotBelow {
		t.sign, t.limit = -1, -t.limit
	}
}

func (t *Test) readArguments(call query.Condition) error {
	d, values := t.Definition, call.Values
	call.Name = d.Name
	wrong := wrongArguments(call, d.Usage())
	if n := len(call.Objects); n != d.Objects && (d.Objects != 0 || n < 1 || n > 3) {
		return wrong
	}
	for i, part := range call.Keypoints {
		if part != "" && (!d.takesKeypoints() || call.Objects[i] == query.Ego) {
			return placed(fault.New(fault.Unsupported, "%s cannot be asked of the body part %s", d.Name, call.Points()[i]).
				WithHint("ask it of the whole object, %s", call.Objects[i]), call.At)
		}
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
	if d.InWidths && d.compared == nil && d.plainUnit(query.Plain) == " "+t.Threshold.Unit {
		t.Threshold.Unit = ""
	}
	takes := func(s Scale) bool { return s.Dimension == t.Threshold.Dimension() }
	if !t.Threshold.Given || !slices.ContainsFunc(d.Scales, takes) {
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
	return t.Topic != Stored && (t.frame == InPicture || t.frame == BestKnown && t.metres&^has != 0)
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

// Values returns the test as one that asks only for its measure, and so gets no bound in place of an unknown value.
func (t *Test) Values() *Test {
	plain := *t
	if plain.sign = 1; t.PerVideo() {
		plain.inPicture, plain.inWorld = t.inPicture.Values(), t.inWorld.Values()
	}
	return &plain
}

// Holds reports whether a value of the measure makes the test true.
func (t *Test) Holds(measure float64) bool { return t.sign*measure < t.limit }

// English reads the test aloud, of the named objects, on videos that offer so much.
func (t *Test) English(objects []string, has Need) string {
	if t.Pictured(has) && (t.Topic != Zones || has&FixedCamera == 0) {
		return t.phrase(objects) + " in the picture"
	}
	return t.phrase(objects)
}

func (t *Test) phrase(objects []string) string {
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
	return strings.NewReplacer(pairs...).Replace(t.reading())
}
