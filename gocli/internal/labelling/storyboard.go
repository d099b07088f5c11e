package labelling

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"equivocal/client"
	"equivocal/gocli/internal/output"
	"equivocal/internal/calibration"
	"equivocal/tracks"
)

const (
	objectMarks   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" // the other objects are drawn as otherMark, and not listed
	otherMark     = '#'
	panelsAcross  = 3
	panelsDown    = 2
	widestBoard   = 150 // characters
	longestPlay   = 10 * time.Second
	mostPlayed    = 150 // frames
	assumedRate   = 25  // frames a second, for playing only
	mostListedRun = 3
)

// storyboard shows a segment in a terminal: a few of its frames, and a list of its objects.
type storyboard struct {
	segment string
	video   *tracks.Video
	zones   []client.Zone
	span    tracks.Span
	view    view
	cast    []int // the objects that have a letter
}

func newStoryboard(segment string, video *tracks.Video, zones []client.Zone) *storyboard {
	b := &storyboard{segment: segment, video: video, zones: zones, view: viewOf(video)}
	b.span, _ = video.Span()
	if video.Map != nil {
		for i := range zones {
			zones[i].Paths = calibration.AsBoxes(video.Map, zones[i].Paths)
		}
	}
	for i := range video.Objects {
		b.cast = append(b.cast, i)
	}
	slices.SortStableFunc(b.cast, func(i, j int) int { return len(video.Objects[j].Frames) - len(video.Objects[i].Frames) })
	b.cast = b.cast[:min(len(b.cast), len(objectMarks))]
	slices.Sort(b.cast)
	return b
}

func boardWidth(out io.Writer) int {
	if file, ok := out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return min(max(width, 40), widestBoard)
		}
	}
	return 80
}

func (b *storyboard) write(to io.Writer) error {
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "segment %s: video %s, frames %d-%d", output.Printable(b.segment), output.Printable(b.video.Name), b.span.First, b.span.Last)
	if b.video.Footage != "" {
		fmt.Fprintf(out, ", in %s", output.Printable(b.video.Footage))
	}
	fmt.Fprintln(out)
	for down := range panelsDown {
		var lines []string
		for across := range panelsAcross {
			panel := b.panel(b.frameAt(down*panelsAcross+across, panelsAcross*panelsDown), (boardWidth(to)-1)/panelsAcross)
			lines = append(lines, make([]string, len(panel)-len(lines))...)
			for i := range panel {
				lines[i] += panel[i]
			}
		}
		fmt.Fprintln(out, strings.Join(lines, "\n"))
	}
	if err := b.legend().Write(out, output.FormatTable); err != nil {
		return err
	}
	if others := len(b.video.Objects) - len(b.cast); others > 0 {
		fmt.Fprintf(out, "and %s, drawn as %c\n", output.Counted(others, "other object"), otherMark)
	}
	return out.Flush()
}

// frameAt spreads so many frames evenly from the first to the last.
func (b *storyboard) frameAt(i, of int) int32 {
	return b.span.First + int32(int(b.span.Last-b.span.First)*i/max(of-1, 1))
}

// play shows the frames one after another, at their own pace unless that takes long.
func (b *storyboard) play(ctx context.Context, out io.Writer) error {
	if !output.IsTerminal(out) {
		return b.write(out)
	}
	frames := int(b.span.Last-b.span.First) + 1
	length := min(time.Duration(float64(frames)/cmp.Or(b.video.FPS, assumedRate)*float64(time.Second)), longestPlay)
	frames = min(frames, mostPlayed)
	back := ""
	for i := range frames {
		panel := b.panel(b.frameAt(i, frames), boardWidth(out)-1)
		fmt.Fprint(out, back, strings.Join(panel, "\n"), "\n")
		back = fmt.Sprintf("\x1b[%dA", len(panel))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(length / time.Duration(frames)):
		}
	}
	return nil
}

func (b *storyboard) panel(frame int32, width int) []string {
	p := newPanel(b.view, width)
	for _, zone := range b.zones {
		if zone.Line {
			p.trace(zone.Paths)
		}
	}
	var boxes []markedBox
	for i := range b.video.Objects {
		o := &b.video.Objects[i]
		if row, visible := slices.BinarySearch(o.Frames, frame); visible {
			box := markedBox{view{o.X1[row], o.Y1[row], o.X2[row], o.Y2[row]}, otherMark}
			if letter, ok := slices.BinarySearch(b.cast, i); ok {
				box.mark = rune(objectMarks[letter])
			}
			boxes = append(boxes, box)
		}
	}
	p.draw(boxes)
	return p.lines(fmt.Sprint("frame ", frame))
}

func (b *storyboard) legend() *output.Table {
	r := output.NewTable("", "id", "frames", "what")
	for letter, i := range b.cast {
		o := &b.video.Objects[i]
		what := slices.Concat(properties(o), b.zonesOf(o), b.relationshipsOf(i))
		r.Add(output.Text(objectMarks[letter:][:1]), output.Text(o.ID), output.Text(fmt.Sprintf("%d-%d", o.Frames[0], o.Frames[len(o.Frames)-1])),
			output.Text(strings.Join(what, "; ")))
	}
	return r
}

func properties(o *tracks.Object) (said []string) {
	for _, p := range o.Properties {
		if p.Key == tracks.Class {
			said = slices.Insert(said, 0, p.Value)
		} else {
			said = append(said, p.Key+" "+p.Value)
		}
	}
	for _, state := range o.States {
		said = append(said, during(state.Key+" "+state.Value, state.Spans, o))
	}
	return said
}

func (b *storyboard) zonesOf(o *tracks.Object) (said []string) {
	for _, zone := range b.zones {
		var spans []tracks.Span
		for row, frame := range o.Frames {
			if zone.ContainsBox(o.X1[row], o.Y1[row], o.X2[row], o.Y2[row]) {
				spans = tracks.Extend(spans, tracks.Span{First: frame, Last: frame})
			}
		}
		if spans != nil {
			said = append(said, during("in "+zone.Name, spans, o))
		}
	}
	return said
}

func (b *storyboard) relationshipsOf(object int) (said []string) {
	for _, r := range b.video.Relationships {
		if r.Objects[0] != object {
			continue
		}
		what := r.Name
		for _, other := range r.Objects[1:] {
			what += " " + b.video.Objects[other].ID
		}
		said = append(said, during(what, r.Spans, &b.video.Objects[object]))
	}
	return said
}

// during adds the frames on which something is true of an object, unless they are all of its own.
func during(what string, spans []tracks.Span, o *tracks.Object) string {
	if len(spans) == 1 && spans[0].First <= o.Frames[0] && spans[0].Last >= o.Frames[len(o.Frames)-1] {
		return what
	}
	var runs []string
	for _, span := range spans[:min(len(spans), mostListedRun)] {
		runs = append(runs, fmt.Sprintf("%d-%d", span.First, span.Last))
	}
	if len(spans) > mostListedRun {
		runs = append(runs, "...")
	}
	return what + " (" + strings.Join(runs, ", ") + ")"
}
