package ingest

import (
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// Source is one file or query. All the boxes of a video come from one source.
type Source struct {
	Name string
	// Counts is what Box.Line counts, for messages: "line" unless changed.
	Counts string
	// Units are those of the coordinates, where the format or header says.
	Units Units
	// Video names the video that a track file stands for if it has no rows.
	Video string
	// Origin is the Source of its videos, and Naming says where each one's name comes from.
	Origin string
	Naming func(video string) tracks.Naming
	// Annotated says that people gave the ids, who know an object that returns and can tell two apart.
	Annotated bool

	collector   *Collector
	lone        *loneIDs
	index       int
	writers     []*Writer
	videos      map[string]description
	identified  bool // some box had an id
	reading     reading
	ownUnits    Units // of the boxes, where a table's columns leave the user no choice
	doubt       pointDoubt
	headings    []headingColumn
	lateNumbers map[string]Decimal // see openColumn
}

type description struct {
	info  tracks.Info
	hooks []Hook
	// Set by NameAfter:
	name, origin string
}

// Describe records what the source knows of a video's footage.
func (s *Source) Describe(video string, info tracks.Info) {
	s.update(video, func(d *description) { d.info = info })
}

// NameAfter gives a video its final name, taken from the address of its footage.
func (s *Source) NameAfter(video, name, address string) {
	s.update(video, func(d *description) { d.name, d.origin = name, address })
}

// label gives a video its final name, and says where that came from.
func (s *Source) label(video *tracks.Video) {
	if described := s.videos[video.Name]; described.name != "" {
		video.Name, video.Source, video.Naming = described.name, described.origin, tracks.NameOfSource
	} else if s.Origin != "" {
		video.Source, video.Naming = s.Origin, s.Naming(video.Name)
	}
}

// OnFinish adds a hook that runs once a video has its Info and its objects, in pixels and not yet cleaned.
func (s *Source) OnFinish(video string, hook Hook) {
	s.update(video, func(d *description) { d.hooks = append(d.hooks, hook) })
}

func (s *Source) update(video string, change func(*description)) {
	s.collector.mutex.Lock()
	defer s.collector.mutex.Unlock()
	if s.videos == nil {
		s.videos = map[string]description{}
	}
	described := s.videos[video]
	change(&described)
	s.videos[strings.Clone(video)] = described
}

// Report returns the report of the whole import.
func (s *Source) Report() *Report { return &s.collector.Report }

// Writer returns a new Writer for one goroutine, which is valid until Collector.Read returns.
func (s *Source) Writer() *Writer {
	c := s.collector
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(s.writers) == len(c.buffers) {
		c.buffers = append(c.buffers, newBuffer(c))
	}
	w := &Writer{source: s, options: &c.options, buffer: c.buffers[len(s.writers)], leftOut: map[string]*skipped{}}
	s.writers = append(s.writers, w)
	return w
}

// Place names a line of the source, or all of it if line is 0.
func (s *Source) Place(line int) string {
	if line == 0 {
		return s.Name
	}
	return fmt.Sprintf("%s, %s %d", s.Name, s.Counts, line)
}

// At puts the place of a line before an error's message.
func (s *Source) At(line int, err error) error { return At(s.Place(line), err) }

// end moves the writers' counts to the report, and refuses a source without ids.
func (s *Source) end() error {
	if err := s.settleOpenColumns(); err != nil {
		return err
	}
	leftOut := map[string]skipped{}
	for _, w := range s.writers {
		s.identified = s.identified || w.identified
		s.Report().Change("boxes with a keypoint that is unknown for its low score"+
			hint.Either("", " (see --min-keypoint-score)"), w.doubted)
		for reason, rows := range w.leftOut {
			sum, seen := leftOut[reason]
			if !seen || rows.firstLine < sum.firstLine {
				sum.firstLine = rows.firstLine
			}
			sum.count += rows.count
			leftOut[reason] = sum
		}
	}
	s.writers = nil
	if !s.identified && leftOut[withoutID].count > 0 {
		return s.At(0, errDetections("no box has an object id"))
	}
	for reason, rows := range leftOut {
		s.Report().LeaveOut(reason, rows.count, s.Place(rows.firstLine))
	}
	return nil
}

func errDetections(cause string) *fault.Error {
	return fault.New(fault.BadValue, "%s, so these are detections, not tracks", cause).
		WithHint("run a tracker on them first")
}

func errOneVideo(video string, a, b *Source) error {
	if a.index > b.index {
		a, b = b, a
	}
	return fault.New(fault.Duplicate, "%s and %s would both become video %q", a.Name, b.Name, video).
		WithHint("rename one, or if the files are in different folders, put those in the names with %s",
			hint.Either("NamePattern {folder}/*", "--name-pattern '{folder}/*'"))
}
