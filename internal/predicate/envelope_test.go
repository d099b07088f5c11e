package predicate_test

import (
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"equivocal/internal/bench/speed/sample"
	"equivocal/internal/calibration"
	"equivocal/internal/mask"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// envelopedTest takes a predicate, or a comparison of one measure.
func envelopedTest(text string, orUnknown bool) (test *predicate.Test) {
	if call := must(query.Parse(text)).Steps[0].Conditions[0]; call.Op == query.Compare {
		test = must(predicate.NewInequality(call)).Sides[0].Test
	} else {
		test = must(predicate.NewTest(call))
	}
	test.SetOrUnknown(orUnknown)
	test.Envelop(test.Objects == 2)
	return test
}

// envelopedFormats gives each a usual threshold.
var envelopedFormats = map[string]float64{
	"Moving(a, %.2f)": 2, "Stopped(a, %.2f)": 1, "Moving(a, %.2fpx/s)": 90, "Speed(a) <= %.2fpx/s": 50,
	"Moving(a, %.2fm/s)": 9, "Speed(a) < %.2fkm/h": 30, "Braking(a, %.2fm/s2)": 2,
	"Accelerating(a, %.2f)": 1, "Braking(a, %.2f)": 1, "Acceleration(a) > -%.2fwidths/s2": 0.1,
	"TurningLeft(a, %.2fdeg/s)": 20, "TurningRight(a, %.2fdeg/s)": 20, "TurnRate(a) < %.2fdeg/s": 9,
	"SameDirection(a, b, %.2fdeg)": 180, "OppositeDirection(a, b, %.2fdeg)": 180, "CourseAngle(a, b) > %.2fdeg": 90,
	"Heading(a, 'left', %.2fdeg)": 90, "Faster(a, b, %.2f)": 2, "Follows(a, b, %.2f)": 20, "Follows(a, b, %.2fm)": 90,
	"Overlaps(a, b, %.2f)": 0.1, "Contains(a, b, %.2f)": 0.5,
	"WidthAbove(a, %.2fpx)": 60, "HeightBelow(a, %.2fpx)": 60, "Height(a) >= %.2fpx": 60, "Overtakes(a, b, %.2f)": 20,
	"Near(a, b, %.2f)": 6, "Far(a, b, %.2f)": 6, "Near(a, b, %.2fm)": 20, "Distance(a, b) >= %.2fm": 20,
	"Approaching(a, b, %.2f)": 1, "Receding(a, b, %.2f)": 1, "ClosingSpeed(a, b) < -%.2fm/s": 3,
	"Larger(a, b, %.2f)": 2, "AheadOf(a, b, %.2f)": 9, "Beside(a, b, %.2fm)": 20, "ToLeftOf(a, b, %.2fpx)": 90,
	"Facing(a, b, 'opposite', %.2fdeg)": 90, "Bearing(a, b) > -%.2fdeg": 90, "Middle(a, %.2f)": 0.3, "Y(a) > -%.2fm": 9,
	"Distance(a, 'yard') > %.2fpx": 300,
	"GapBelow(a, b, %.2fm)":        9, "TTC(a, b, %.2fs)": 20, "TTC(a, b) > %.2fs": 9, "PET(a, b, %.2fs)": 3, "PET(a, b) >= %.2fs": 3,
	"Headway(a, b, %.2fs)": 9,
}

// envelopedSegment is asked about on one site, and has an envelope that may have been made on another.
type envelopedSegment struct {
	*scene.Segment
	sites, made *predicate.Sites
}

// indexFor has the sheets of a test, which may have another threshold than the one that reads them.
func (s envelopedSegment) indexFor(test *predicate.Test, work *predicate.Workspace) *scene.Index {
	var stage predicate.Stage
	var x scene.Index
	s.SetIndex(nil, 0)
	stage.Open(s.Segment, s.made, work)
	for _, sheet := range stage.AddSheets(nil, test) {
		rows := stage.AppendSheet(nil, sheet, stage.Measure)
		x.Sheets = append(x.Sheets, scene.Sheet{Key: sheet.Key, Starts: []int64{0, int64(len(rows))}, Bytes: rows})
	}
	return &x
}

func envelopedSegments(t *testing.T) (all []envelopedSegment) {
	plane := must(calibration.Fit(streetsim.Marks())).Homography
	doubled := plane
	for i := range 6 {
		doubled[i] *= 2
	}
	on := func(site predicate.Site) *predicate.Sites {
		corner := calibration.Point{X: 100 + 500*float64(len(site.Zones)), Y: 400}
		site.Zones = []predicate.Zone{{Name: "yard", Paths: [][]calibration.Point{{{}, {X: corner.X}, corner}}}}
		return &predicate.Sites{All: []predicate.Site{site}}
	}
	none, slanted := &predicate.Sites{}, on(predicate.Site{Ground: &plane})
	mirrored, rezoned := on(predicate.Site{Ground: &plane, Mirrored: true}), on(predicate.Site{Ground: &plane, Zones: make([]predicate.Zone, 1)})
	above := on(predicate.Site{Ground: &calibration.Homography{0.05, 0, 0, 0, -0.05, 0, 0, 0, 1}, Overhead: true})
	street := func(options streetsim.Options) *tracks.Video {
		options.Seconds, options.Jitter = 24, 1
		return streetsim.Generate(options, 0)
	}
	quiet := street(streetsim.Options{Density: 0.4})
	for _, c := range []struct {
		video       *tracks.Video
		made, asked *predicate.Sites
	}{
		{sample.Recording(1, 18, 30), none, none}, {sample.Recording(2, 18, 3), none, none},
		{sample.Recording(3, 18, 3), above, above}, {sample.Recording(3, 12, 3), above, none},
		{street(streetsim.Options{}), slanted, slanted}, {quiet, slanted, slanted}, {quiet, none, slanted},
		{quiet, on(predicate.Site{Ground: &doubled}), slanted}, {quiet, slanted, none}, {quiet, mirrored, slanted}, {quiet, rezoned, slanted},
		{street(streetsim.Options{Density: 0.4, Moving: true}), none, none},
	} {
		for _, s := range stored(t, c.video, segment.Rule{Frames: 150}).segments {
			all = append(all, envelopedSegment{s, c.asked, c.made})
		}
	}
	return all
}

func TestAnEnvelopeNeverChangesAMask(t *testing.T) {
	segments, r := envelopedSegments(t), rand.New(rand.NewPCG(1, 2))
	var work predicate.Workspace
	for _, format := range slices.Sorted(maps.Keys(envelopedFormats)) {
		var total envelopeTally
		for i, s := range slices.Repeat(segments, 3) {
			orUnknown, text := i/len(segments) == 2, fmt.Sprintf(format, envelopedFormats[format]*r.Float64())
			x := s.indexFor(envelopedTest(fmt.Sprintf(format, envelopedFormats[format]*r.Float64()), orUnknown), &work)
			if err := total.check(envelopedTest(text, orUnknown), s, x, &work); err != nil {
				t.Fatalf("%s (or unknown: %v) in %s at frame %d: %v", text, orUnknown, s.Video(), s.Origin, err)
			}
		}
		if total.held == 0 || total.ruledOut == 0 || total.sure == 0 {
			t.Errorf("%s was not put to the test: %+v", format, total)
		}
	}
}

// A run's sheet is made for all of its videos, whatever their sites, and may outlast those.
func TestASheetThatHasNoStampIsTheSameOnEverySite(t *testing.T) {
	var work predicate.Workspace
	var stage predicate.Stage
	for _, s := range envelopedSegments(t) {
		for format := range envelopedFormats {
			s.SetIndex(nil, 0)
			stage.Open(s.Segment, &predicate.Sites{}, &work)
			for _, sheet := range stage.AddSheets(nil, envelopedTest(fmt.Sprintf(format, 1.0), false)) {
				stage.Open(s.Segment, &predicate.Sites{}, &work)
				nowhere := stage.AppendSheet(nil, sheet, stage.Measure)
				stage.Open(s.Segment, s.made, &work)
				if !sheet.ReadsSite() && !slices.Equal(stage.AppendSheet(nil, sheet, stage.Measure), nowhere) {
					t.Fatalf("the sheet %s of %s depends on the site", sheet.Key, format)
				}
			}
		}
	}
}

func TestAStampTellsEveryGroundApart(t *testing.T) {
	plane, other := calibration.Homography{1, 0, 0, 0, 1, 0, 0, 0, 1}, calibration.Homography{2, 0, 0, 0, 1, 0, 0, 0, 1}
	s := stored(t, sample.Recording(1, 18, 3), segment.Rule{Frames: 150}).segments[0]
	var stage predicate.Stage
	stage.Open(s, &predicate.Sites{All: []predicate.Site{{Map: true}}}, nil)
	sheet, stamps := stage.AddSheets(nil, envelopedTest("Moving(a, 1m/s)", false))[0], map[uint64]bool{}
	for _, site := range []predicate.Site{
		{}, {Map: true}, {Ground: &plane}, {Ground: &other}, {Ground: &plane, Map: true},
		{Ground: &plane, Overhead: true}, {Ground: &plane, Mirrored: true},
	} {
		if stamps[sheet.Stamp(&site)] {
			t.Errorf("%+v has the stamp of an earlier site", site)
		}
		stamps[sheet.Stamp(&site)] = true
	}
}

// Sheets are found by their keys, so two that differ must not share one.
func TestOnlyEqualSheetsHaveOneKey(t *testing.T) {
	var work predicate.Workspace
	for _, s := range envelopedSegments(t) {
		rows := map[string][]byte{}
		for format := range envelopedFormats {
			for _, orUnknown := range []bool{false, true} {
				for _, sheet := range s.indexFor(envelopedTest(fmt.Sprintf(format, 1.0), orUnknown), &work).Sheets {
					if other, met := rows[sheet.Key]; met && !slices.Equal(other, sheet.Bytes) {
						t.Fatalf("%s shares the key %s", format, sheet.Key)
					}
					rows[sheet.Key] = sheet.Bytes
				}
			}
		}
	}
}

// envelopeTally counts frames.
type envelopeTally struct {
	held, ruledOut, sure int
}

func (total *envelopeTally) check(test *predicate.Test, s envelopedSegment, x *scene.Index, work *predicate.Workspace) error {
	var stage predicate.Stage
	work.Reset()
	if stage.Open(s.Segment, s.sites, work); test.For(stage.Has()).Needs&^stage.Has() != 0 {
		return nil
	}
	width, bracketed := mask.Width(s.Frames), false
	may, sure := make([]uint64, 64*width), make([]uint64, 64*width)
	if s.SetIndex(x, 0); s.Objects <= mask.PairObjects {
		_, _, bracketed = stage.Bracket(test, may, sure)
	}
	for pair := range s.Objects * s.Objects {
		a, b := pair/s.Objects, pair%s.Objects
		if (a == b) != (test.Objects == 1) {
			continue
		}
		var space mask.Arena
		objects, at := []int{a, b}[:test.Objects], (8*a+b*(test.Objects-1))*width
		s.SetIndex(nil, 0)
		holding := must(stage.Mask(test, objects, &space))
		s.SetIndex(x, 0)
		enveloped, possible := must(stage.Mask(test, objects, &space)), s.Visible(a).Clone(&space)
		stage.RuleOut(possible, test, a, b)
		for w := range width {
			switch exact := holding.Word(w); {
			case enveloped.Word(w) != exact, exact&^possible.Word(w) != 0:
				return fmt.Errorf("the mask of %d and %d differs", a, b)
			case bracketed && (exact&^may[at+w] != 0 || sure[at+w]&^exact != 0):
				return fmt.Errorf("the mask of %d and %d is outside its bracket", a, b)
			}
			total.sure += bits.OnesCount64(sure[min(at+w, len(sure)-1)])
		}
		total.held, total.ruledOut = total.held+holding.Count(), total.ruledOut+s.Visible(a).Count()-possible.Count()
	}
	return nil
}

// roundTracks move along one line, with sizes and speeds that lie on the edges of ranks.
func roundTracks() *tracks.Video {
	v := &tracks.Video{Name: "v", Info: tracks.Info{FPS: 16, Width: 2048, Height: 1024}}
	for i, line := range []struct{ start, step float64 }{{512, 4}, {576, 4}, {512, 4}, {1024, -4}, {1280, 0}} {
		o := tracks.Object{ID: fmt.Sprint(i)}
		for frame := range 120 {
			x := line.start + line.step*float64(frame)
			o.Frames, o.X1, o.X2 = append(o.Frames, int32(frame)), append(o.X1, x), append(o.X2, x+32)
			o.Y1, o.Y2 = append(o.Y1, 500), append(o.Y2, 564)
		}
		v.Objects = append(v.Objects, o)
	}
	return v
}

func TestAnEnvelopeIsRightWhereAValueEqualsTheThreshold(t *testing.T) {
	var work predicate.Workspace
	s := envelopedSegment{Segment: stored(t, roundTracks(), segment.Rule{Frames: 120}).segments[0], sites: &predicate.Sites{}}
	s.made = s.sites
	for format, values := range map[string][]float64{
		"Width(a) %s %spx": {32}, "Speed(a) %s %swidths/s": {0, 2}, "Speed(a) %s %spx/s": {0, 64},
		"Distance(a, b) %s %swidths": {0, 2}, "ClosingSpeed(a, b) %s %swidths/s": {-4, 0, 4},
		"CourseAngle(a, b) %s %sdeg": {0, 180}, "Overlap(a, b) %s %s": {0, 1},
	} {
		var total envelopeTally
		for _, value := range values {
			for _, threshold := range []float64{value - 1e-12, value, value + 1e-12} {
				for _, operator := range []string{"<", "<=", ">", ">="} {
					text := fmt.Sprintf(format, operator, strconv.FormatFloat(threshold, 'f', -1, 64))
					test := envelopedTest(text, false)
					if err := total.check(test, s, s.indexFor(test, &work), &work); err != nil {
						t.Errorf("%s: %v", text, err)
					}
				}
			}
		}
		if total.ruledOut+total.sure == 0 {
			t.Errorf("%s was not put to the test: %+v", format, total)
		}
	}
}
