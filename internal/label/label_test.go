package label

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/frameset"
	"equivocal/synth"
)

var verdicts = map[synth.Verdict]string{synth.Unknown: "?", synth.No: "no", synth.Yes: "yes"}

// store keeps labels as the table does.
type store struct {
	video  *Video
	labels []Label
	last   int64
}

func newStore() *store {
	return &store{video: &Video{Name: "v", Frames: frameset.Of(0, 299), SegmentFrames: 100, FPS: 10}}
}

// give takes "SEGMENT VERDICT [OBJECTS [FIRST-LAST]]", where the segment - is a bout, and the objects - are left out.
func (s *store) give(text string) {
	words := append(strings.Fields(text), "-", "")
	l := Label{Video: s.video, Source: synth.Example}
	var first, last int32
	if n, _ := fmt.Sscanf(words[3], "%d-%d", &first, &last); n == 2 {
		l.Frames = frameset.Of(first, last)
	}
	if n, _ := fmt.Sscan(words[0], &first); n == 1 {
		l.Span = s.video.segmentFrames(first)
	}
	l.Segment = s.video.SegmentAt(first)
	if words[2] != "-" {
		l.Objects = strings.Split(words[2], "")
	}
	l.Verdict = map[string]synth.Verdict{"yes": synth.Yes, "no": synth.No}[words[1]]
	if words[1] == "remove" {
		s.labels = Remove(s.labels, l)
		return
	}
	s.labels = Revise(s.labels, l)
	if added := &s.labels[len(s.labels)-1]; added.Ordinal == 0 {
		s.last++
		added.Ordinal = s.last
	}
	slices.SortFunc(s.labels, func(a, b Label) int { return int(a.Ordinal - b.Ordinal) })
}

func (s *store) known() string {
	var lines []string
	index := NewIndex(s.labels)
	for _, w := range index.Windows() {
		known := index.Known(w)
		line := known.Segment + " " + verdicts[known.Verdict]
		for _, mark := range known.Marks {
			sign := map[bool]string{true: "+", false: "-"}[mark.Positive]
			line += fmt.Sprintf(" %s%s@%v", sign, strings.Join(mark.Objects, ""), frameset.Set(mark.Frames))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestWhatIsKnownAfterSomeLabels(t *testing.T) {
	for given, want := range map[string]string{
		"0 yes; 100 no; 200 skip":                      "v:0 yes; v:100 no",
		"0 yes ba 10-20; 0 yes cd 15-30":               "v:0 yes +ba@10-20 +cd@15-30",
		"0 yes ab 10-20; 0 no ba 10-20":                "v:0 yes +ab@10-20 -ba@10-20",
		"0 no ab 10-20":                                "v:0 ? -ab@10-20",
		"0 no ab":                                      "v:0 ? -ab@",
		"0 no - 0-49; 0 no - 50-99":                    "v:0 no",
		"0 yes ab 10-20; 0 yes ab 40-50":               "v:0 yes +ab@40-50",
		"0 yes ab 10-20; 0 yes":                        "v:0 yes +ab@10-20",
		"0 yes ab; 0 yes - 10-20":                      "v:0 yes +ab@10-20",
		"0 yes - 10-20; 0 yes ab":                      "v:0 yes +ab@10-20",
		"0 yes ab 10-20; 0 yes - 50-60":                "v:0 yes +ab@10-20 +@50-60",
		"0 yes ab 10-30; 0 no ab 21-30":                "v:0 yes +ab@10-20 -ab@21-30",
		"0 yes ab 10-20; 0 no ab 10-20":                "v:0 ? -ab@10-20",
		"0 no ab 10-20; 0 yes ab 10-20":                "v:0 yes +ab@10-20",
		"0 yes ab 10-20; 0 yes cd; 100 no; 0 no":       "v:0 no; v:100 no",
		"0 no; 100 no; 0 yes ab 10-20":                 "v:0 yes +ab@10-20; v:100 no",
		"0 yes ab 10-20; 0 yes cd 30-40; 0 remove ab":  "v:0 yes +cd@30-40",
		"0 yes ab 10-20; 0 no cd; 0 remove":            "",
		"0 yes ab 80-130":                              "v:0 yes +ab@80-99; v:100 yes +ab@100-130",
		"0 yes ab 80-130; 100 no":                      "v:0 yes +ab@80-99; v:100 no",
		"- no - 0-199; - yes ab 50-102":                "v:0 yes -@0-49 +ab@50-99; v:100 ? -@103-199 +ab@100-102",
		"- yes ab 50-150; - yes ab 50-150; 100 remove": "v:0 yes +ab@50-99",
		"- no - 0-299; 100 yes":                        "v:0 no; v:200 no; v:100 yes",
	} {
		s := newStore()
		for text := range strings.SplitSeq(given, ";") {
			s.give(text)
		}
		if got := s.known(); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", given, got, want)
		}
	}
}

func TestLabelsKeepTheirFramesAfterANewCut(t *testing.T) {
	s := newStore()
	s.give("0 yes")
	s.give("100 no")
	s.video.SegmentFrames = 40
	s.labels[0].Segment, s.labels[1].Segment = "v:40", "v:120"
	if got, want := s.known(), "v (frames 0-99) yes; v (frames 100-199) no"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := NewIndex(s.labels).Answered(); !slices.Equal(got, []string{"v:0", "v:120", "v:160", "v:40", "v:80"}) {
		t.Errorf("answered: %q", got)
	}

	s.give("0 no") // the event may be in the rest of what was watched
	s.give("160 yes")
	want := "v (frames 0-99) yes -@0-39; v (frames 100-199) yes -@100-159; v:0 no; v:160 yes"
	if got := s.known(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
