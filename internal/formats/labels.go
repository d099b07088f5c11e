package formats

import (
	"context"
	"io"

	"equivocal/fault"
	"equivocal/internal/ingest"
)

// LabelRow is a row of a table of labels.
type LabelRow struct {
	Place   string // its file and line
	Segment string // or, if Frame is given, the video that has that frame
	Frame   *int
	Verdict Verdict
	Source  string
	Objects []string
}

const (
	segmentNames = "segment segmentid segmentname"
	verdictNames = "positive label answer verdict"
)

var labelsFormat = sideFormat{
	what:  "labels",
	hint:  "give it the columns segment and positive (yes or no), or video, frame and positive",
	names: segmentNames + " " + verdictNames,
	bare: func(cells []string) bool {
		_, isVerdict := ParseVerdict(cellAt(cells, 1))
		return isVerdict && len(withoutEmptyEnd(cells)) == 2
	},
	bareHeader: []string{"segment", "positive"},
}

// labelColumns are the places of a table's columns, or -1.
type labelColumns struct {
	segment, video, frame, verdict, source, objects int
	decimal                                         ingest.Decimal
}

// ReadLabels reads a table that has the columns positive and either segment, or video and frame.
// Without a header, it must have just a segment and a verdict in each row. The path "-" is stdin.
func ReadLabels(ctx context.Context, path string, stdin io.Reader) ([]LabelRow, error) {
	var labels []LabelRow
	err := labelsFormat.readAlone(ctx, path, stdin, func(t *sideTable) (rowFunc, error) {
		c := labelColumns{
			segment: t.column(segmentNames), video: t.byRole(ingest.RoleVideo), frame: t.byRole(ingest.RoleFrame),
			verdict: t.column(verdictNames), source: t.column("source"), objects: t.column("objects"),
		}
		if max(c.segment, c.video) < 0 || c.verdict < 0 {
			return nil, t.errColumns()
		}
		if c.frame < 0 {
			c.frame = t.column("firstframe")
		}
		c.decimal = t.decimal(c.frame)
		return func(line int, cells []string) error {
			label, err := c.read(cells)
			label.Place = t.Place(line)
			labels = append(labels, label)
			return err
		}, nil
	})
	return labels, err
}

func (c labelColumns) read(cells []string) (LabelRow, error) {
	word := textAt(cells, c.verdict)
	verdict, ok := ParseVerdict(word)
	if !ok {
		return LabelRow{}, fault.New(fault.BadValue, "%.40q is not a label", word).WithHint("write yes, no or skip")
	}
	label := LabelRow{Segment: textAt(cells, c.segment), Verdict: verdict, Source: textAt(cells, c.source)}
	if verdict == Yes {
		label.Objects = ParseIDs(textAt(cells, c.objects))
	}
	if label.Segment != "" || verdict == Undecided {
		return label, nil
	}
	label.Segment = textAt(cells, c.video)
	if label.Segment == "" {
		return label, fault.New(fault.BadValue, "the row names no segment")
	}
	if c.frame < 0 {
		return label, nil
	}
	frame, err := frameAt(cells, c.frame, c.decimal)
	label.Frame = new(int(frame))
	return label, err
}
