package labeltable

import (
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
)

// The names of columns, as ingest.PlainName has them, the best first.
const (
	SegmentNames  = "segment segmentid segmentname"
	verdictNames  = "positive label answer verdict"
	behaviorNames = "behavior behaviour event action"
	mediaNames    = "mediafilename mediafilepath mediafile"
	startNames    = "starts startsec startseconds starttime starttimes begintime begintimes onset onsets"
	endNames      = "stops ends stopsec endsec stopseconds endseconds stoptime endtime stoptimes endtimes " +
		"offset offsets"
	statusNames = "status behaviortype"

	// Names tell a header from a title.
	Names = SegmentNames + " " + verdictNames + " " + behaviorNames + " " + mediaNames + " " + startNames + " " +
		endNames + " " + statusNames + " " + ingest.FirstFrameNames + " " + ingest.LastFrameNames +
		" objects frames subject time start end stop"
	// Hint says which columns are needed.
	Hint = "give it the columns segment and positive (yes or no); or, for bouts, video with first_frame and " +
		"last_frame, or with start_time and end_time"
)

// columns are the places of a table's, or -1.
type columns struct {
	segment, video, frame, span     int
	verdict, source, behavior       int
	objects, subject                int
	frames, first, last, start, end int
	time, status                    int // of a table with a row for each start and each stop
	observation, offset, allMedia   int // BORIS's
}

// header hands out each of its columns once.
type header struct {
	names []string
	plain []string
}

func (h *header) take(names string) int {
	for name := range strings.FieldsSeq(names) {
		if i := slices.Index(h.plain, name); i >= 0 {
			h.plain[i] = ""
			return i
		}
	}
	return -1
}

func (h *header) takeRole(role ingest.Role) int {
	return h.take(ingest.PlainName(ingest.ColumnFor(role, h.names)))
}

// findColumns takes a column named label for the behaviour if one is to be picked, and no other has it.
func findColumns(names []string, picking bool) (columns, error) {
	h := &header{names: names}
	for _, name := range names {
		h.plain = append(h.plain, ingest.PlainName(name))
	}
	c := columns{
		segment: h.take(SegmentNames), video: h.take(mediaNames), frame: h.takeRole(ingest.RoleFrame),
		span: h.take("span"), frames: h.take("frames"), first: h.take(ingest.FirstFrameNames),
		last: h.take(ingest.LastFrameNames), start: h.take(startNames), end: h.take(endNames),
		time: h.take("time times"), status: h.take(statusNames), behavior: h.take(behaviorNames),
		objects: h.take("objects"), subject: -1, source: h.take("source"),
		observation: h.take("observationid"), offset: h.take("timeoffsets"), allMedia: -1,
	}
	if c.video < 0 {
		c.video = h.takeRole(ingest.RoleVideo)
	}
	if c.behavior < 0 && picking {
		c.behavior = h.take("label")
	}
	if c.verdict = h.take(verdictNames); c.observation >= 0 && c.behavior >= 0 {
		c.verdict = -1
	}
	if c.verdict < 0 { // BORIS lists the media files under this name
		c.source, c.allMedia = -1, c.source
	}
	if c.verdict >= 0 && !picking {
		c.behavior = -1
	}
	if err := c.chooseTimes(h); err != nil {
		return c, err
	}
	if c.hasBouts() && (c.segment < 0 || c.verdict >= 0) {
		c.subject = h.take("subject actor")
		if c.objects < 0 {
			c.objects = h.take("objectids trackids object objectid trackid recipient target")
		}
	} else if c.verdict < 0 || max(c.segment, c.video) < 0 {
		return c, fault.New(fault.BadValue, "the columns %s do not give labels", fault.List(names)).WithHint(Hint)
	}
	return c, nil
}

// chooseTimes keeps one way to say when a bout is. Frames come before times.
func (c *columns) chooseTimes(h *header) error {
	if c.first < 0 && c.last >= 0 {
		c.first, c.frame = c.frame, -1
	}
	switch {
	case c.last >= 0 && c.first < 0:
		return fault.New(fault.BadValue, "column %q has no first_frame to go with it", h.names[c.last])
	case max(c.last, c.frames, c.segment) >= 0:
		c.start, c.end, c.time = -1, -1, -1
	case c.start >= 0 && c.end >= 0:
		c.time = -1
	case c.status < 0 || c.behavior < 0:
		c.time = -1
		fallthrough
	default:
		c.start, c.end = -1, -1
	}
	if vague := h.take("end stop to"); vague >= 0 && !c.hasBouts() && c.segment < 0 {
		return fault.New(fault.BadValue, "column %q may count frames or seconds", h.names[vague]).
			WithHint("name the columns first_frame and last_frame, or start_time and end_time")
	}
	if c.last < 0 {
		if c.frame < 0 {
			c.frame = c.first
		}
		c.first = -1
	}
	return nil
}

func (c *columns) hasBouts() bool { return max(c.frames, c.last, c.end, c.time) >= 0 }
