package labeltable

import (
	"math"
	"strings"

	"equivocal/fault"
	"equivocal/internal/frameset"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// Reader gathers a table's rows.
type Reader struct {
	// Picking says that a behaviour will be picked.
	Picking bool
	// Decimal finds the decimal mark of some columns.
	Decimal func(columns ...int) ingest.Decimal

	columns
	decimal ingest.Decimal
	boris
	rows []Row
}

// SetHeader comes before the rows, and again if the table gains columns.
func (r *Reader) SetHeader(names []string) (err error) {
	if r.columns, err = findColumns(names, r.Picking); err != nil {
		return err
	}
	r.decimal = r.Decimal(r.frame, r.first, r.last, r.start, r.end, r.time)
	return nil
}

// Add reads a row. Its error does not name the place.
func (r *Reader) Add(place string, cell func(column int) string) error {
	row := Row{
		Place: place, Segment: cell(r.segment), Video: cell(r.video), Verdict: Yes, Source: cell(r.source),
		Objects: ParseIDs(cell(r.objects)), Subject: ingest.WholeText(cell(r.subject)), Behavior: cell(r.behavior),
	}
	if r.verdict >= 0 {
		var ok bool
		if row.Verdict, ok = ParseVerdict(cell(r.verdict)); !ok {
			return fault.New(fault.BadValue, "%.40q is not a label", cell(r.verdict)).WithHint("write yes, no or skip")
		}
	}
	if row.Verdict == Undecided {
		r.rows = append(r.rows, Row{Place: place})
		return nil
	}
	if row.Segment == "" && row.Video == "" && (r.video >= 0 || !r.hasBouts()) {
		return fault.New(fault.BadValue, "the row names no segment or video")
	}
	if err := r.checkMedia(cell); err != nil {
		return err
	}
	if r.time >= 0 {
		return r.addEdge(row, cell)
	}
	if err := r.readWhen(&row, cell); err != nil {
		return err
	}
	r.rows = append(r.rows, row)
	return nil
}

func (r *Reader) readWhen(row *Row, cell func(int) string) (err error) {
	switch {
	case cell(r.frames) != "":
		row.Frames, err = frameset.Parse(cell(r.frames))
	case cell(r.first)+cell(r.last) != "":
		row.Frames, err = r.readFrames(cell(r.first), cell(r.last))
	case cell(r.start)+cell(r.end) != "":
		row.Seconds, err = r.readSeconds(cell(r.start), cell(r.end), cell(r.offset))
	}
	if err != nil {
		return err
	}
	span, err := frameset.Parse(cell(r.span))
	if err != nil {
		return err
	}
	isBout := row.Frames != nil || row.Seconds != nil
	switch {
	case isBout && r.behavior >= 0 && row.Behavior == "":
		return fault.New(fault.BadValue, "the row names no behavior")
	case span != nil && row.Video != "":
		row.Segment, row.Span = "", new(span.Bounds())
	case isBout && row.Segment != "" && cell(r.frames) == "":
		row.Span, row.Frames = &row.Frames[0], nil
	case isBout && row.Video != "":
		row.Segment = ""
	case isBout || row.Segment != "":
	case r.verdict < 0:
		row.Verdict = Undecided // a video that was scored, and has no bout
	case r.frame >= 0:
		frames, err := r.readFrames(cell(r.frame), cell(r.frame))
		if err != nil {
			return err
		}
		row.Frame = &frames[0].First
	default:
		row.Segment, row.Video = row.Video, "" // a video that is one segment has its name
	}
	return nil
}

func (r *Reader) readFrames(first, last string) (frameset.Set, error) {
	var ends [2]int32
	for i, text := range []string{first, last} {
		frame, err := r.decimal.Frame(text)
		if err != nil {
			return nil, err
		}
		if err := ingest.CheckFrame(frame); err != nil {
			return nil, err
		}
		ends[i] = int32(frame)
	}
	return frameset.Check([]tracks.Span{{First: ends[0], Last: ends[1]}})
}

// readSeconds takes away the offset that BORIS has added to every time.
func (r *Reader) readSeconds(start, end, offset string) (*[2]float64, error) {
	if offset == "" {
		offset = r.titleOffset
	}
	var seconds [3]float64
	for i, text := range []string{start, end, offset} {
		if i == 2 && text == "" {
			break
		}
		var err error
		if seconds[i], err = r.readTime(text); err != nil {
			return nil, err
		}
		if !(math.Abs(seconds[i]) <= math.MaxFloat32) {
			return nil, fault.New(fault.BadValue, "the time is %.40q, which is not a number of seconds", text)
		}
	}
	return &[2]float64{seconds[0] - seconds[2], seconds[1] - seconds[2]}, nil
}

// readTime reads seconds, perhaps after minutes and hours.
func (r *Reader) readTime(text string) (seconds float64, err error) {
	parts := strings.Split(text, ":")
	isBORIS := r.time >= 0 || r.observation >= 0 // which writes three decimals, and never groups thousands
	if len(parts) == 1 && !isBORIS {
		return r.decimal.Float(text, "the time")
	}
	for _, part := range parts {
		number, err := ingest.DecimalPoint.Float(strings.Replace(part, ",", ".", 1), "the time")
		if err != nil || strings.HasPrefix(part, "-") && len(parts) > 1 || len(parts) > 3 {
			return 0, fault.New(fault.Malformed, "the time is %.40q", text).
				WithHint("give seconds from the start of the footage, as in 75.5 or 0:01:15.5")
		}
		seconds = 60*seconds + number
	}
	return seconds, nil
}

// Rows ends the table.
func (r *Reader) Rows() []Row { return r.rows }
