package scene

import (
	"math"

	"equivocal/fault"
	"equivocal/internal/mask"
	"equivocal/tracks"
)

// MaxFPS is the highest frame rate that a video may have.
const MaxFPS = 10_000

// Segment is a view of a segment's packed values, safe to share between goroutines.
// Objects are numbered from 0 in the order in which they appear; masks count frames from Origin.
type Segment struct {
	Flags         Flags
	place         int32
	index         *Index
	Objects       int // not counting ego, whose number this is
	Frames        int
	FPS           float64
	Width, Height int
	ever          [Standards]uint64 // a copy, so that a scan of many segments reads memory in order
	tables        []uint64

	Origin    int
	facts     []Fact
	objects   []objectRecord
	instances []instance
	words     []uint64
	text      []byte
	videoName uint32
	boxes     []byte

	earlier, later *Segment
	carried        Carried
}

func malformed(value, why string) error {
	return fault.New(fault.Malformed, "malformed %s value: %s", value, why)
}

// Open checks a scene value and returns a view of it. It keeps both slices. Boxes may be nil.
func Open(scene, boxes []byte) (*Segment, error) {
	r := reader{rest: scene}
	headers := take[header](&r, 1)
	if r.failed || [3]byte(headers[0].Magic[:]) != [3]byte(sceneMagic[:]) {
		return nil, malformed("scene", "it has no scene header")
	}
	h := &headers[0]
	if h.Magic != sceneMagic {
		return nil, fault.New(fault.Malformed, "scene format version %d is not known", h.Magic[3]).
			WithHint("this build reads version %d", Version)
	}
	s := &Segment{}
	ever := s.view(h, &r, boxes)
	if s.Objects < 0 || s.Objects > tracks.MaxObjects || s.Frames < 1 || s.Frames > tracks.MaxSpan+1 ||
		s.Origin+s.Frames > math.MaxInt32 || math.IsNaN(s.FPS) || s.FPS < 0 || s.FPS > MaxFPS {
		return nil, malformed("scene", "its header is out of range")
	}
	copy(s.ever[:], ever)
	if r.failed || len(r.rest) > 0 {
		return nil, malformed("scene", "its length does not fit its header")
	}
	if !s.consistent() {
		return nil, malformed("scene", "it points outside itself")
	}
	return s, nil
}

// view points the segment at what follows its header, and reads none of that.
func (s *Segment) view(h *header, r *reader, boxes []byte) (ever []uint64) {
	s.Flags, s.Objects, s.Frames, s.Origin = h.Flags, int(h.Objects), int(h.Frames), int(h.Origin)
	s.FPS, s.Width, s.Height, s.videoName, s.boxes = h.FPS, int(h.Width), int(h.Height), h.VideoName, boxes
	if h.Flags&HasEgo != 0 {
		s.Objects--
	}
	s.objects = take[objectRecord](r, int(h.Objects))
	s.facts = take[Fact](r, int(h.Facts))
	s.instances = take[instance](r, int(h.Instances))
	s.words = take[uint64](r, int(h.Words))
	s.text = take[byte](r, int(h.TextBytes))
	if h.Flags&Masked != 0 {
		r.failed = r.failed || !Maskable(s.Objects, s.Frames)
		ever = take[uint64](r, len(s.ever))
		s.tables = take[uint64](r, tableWords(s.Objects, s.Frames))
	}
	return ever
}

func (s *Segment) consistent() bool {
	width := mask.Width(s.Frames)
	within := func(ref maskRef, text uint32) bool {
		return int(ref.At)+int(ref.Len) <= len(s.words) && int(ref.Lo)+int(ref.Len) <= width && int(text) < len(s.text)
	}
	ok := int(s.videoName) < len(s.text)
	for i := range s.objects {
		ok = ok && within(s.objects[i].Visible, s.objects[i].ID)
	}
	next := 0
	for i := range s.facts {
		ok = ok && int(s.facts[i].first) == next
		next += int(s.facts[i].count)
	}
	for i := range s.instances {
		in := &s.instances[i]
		objects := in.Tuple.objects()
		ok = ok && within(in.Frames, in.Text) && max(objects[0], objects[1], objects[2]) < s.Objects
	}
	return ok && next == len(s.instances)
}

// Bytes is roughly the memory that the segment keeps.
func (s *Segment) Bytes() int64 {
	const record = 32 // the size of the largest
	records, words := 8+len(s.objects)+len(s.facts)+len(s.instances), len(s.words)+len(s.tables)
	bytes := int64(record*records + 8*words + len(s.text) + len(s.boxes))
	if s.carried != nil {
		bytes += s.carried.Bytes()
	}
	return bytes
}

// Video returns the name of the segment's video.
func (s *Segment) Video() string { return s.textAt(s.videoName) }

// EmptyFrame returns a segment of the same video that is one frame, with nothing in it.
func (s *Segment) EmptyFrame(frame int) *Segment {
	return &Segment{
		Flags: s.Flags &^ (Masked | CutBefore | CutAfter), Frames: 1, Origin: frame,
		FPS: s.FPS, Width: s.Width, Height: s.Height,
		objects: make([]objectRecord, len(s.objects)-s.Objects), text: s.text, videoName: s.videoName,
	}
}

// ID returns the user's id of an object.
func (s *Segment) ID(object int) string { return s.textAt(s.objects[object].ID) }

// Visible returns the frames in which an object has a box.
func (s *Segment) Visible(object int) mask.Mask { return s.mask(s.objects[object].Visible) }

// TrackEnds reports whether an object's first and last frames in the segment are those of its whole track.
func (s *Segment) TrackEnds(object int) (starts, ends bool) {
	return s.objects[object].Starts != 0, s.objects[object].Ends != 0
}

func (s *Segment) mask(ref maskRef) mask.Mask {
	return mask.Mask{Lo: int(ref.Lo), Words: s.words[ref.At:][:ref.Len:ref.Len]}
}

func (s *Segment) textAt(offset uint32) string {
	r := reader{rest: s.text[offset:]}
	return string(r.text())
}
