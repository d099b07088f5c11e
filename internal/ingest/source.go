package ingest

import (
	"fmt"
	"slices"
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
	// UsualUnits are those of such rows, where nothing says otherwise.
	UsualUnits Units
	// Video names the video that a track file stands for if it has no rows.
	Video string
	// Origin is the Source of its videos, and Naming says where each one's name comes from.
	Origin string
	Naming func(video string) tracks.Naming
	// Annotated says that people gave the ids, who know an object that returns and can tell two apart.
	Annotated bool
	// ByKind says that its rows have a FileKey.
	ByKind bool
	// Locate, if set, names the place of a Box.Line in a source of several files.
	Locate func(line int) string

	collector    *Collector
	index        int
	writers      []*Writer
	videos       map[string]description
	identified   bool // some box had an id
	unidentified bool // some box had none

	// What its Layouts have found:
	lone        *loneIDs
	reading     reading
	ownUnits    Units // of the boxes, where the columns leave the user no choice
	doubt       pointDoubt
	headings    []headingColumn
	timed       timeColumn // that stands for the frame
	clock       timeColumn // the number that counts time beside the frame
	open        []*openColumn
	numbered    map[string]bool    // columns that some Layout has taken for numbers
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
	if s.Locate != nil {
		return s.Locate(line)
	}
	return fmt.Sprintf("%s, %s %d", s.Name, s.Counts, line)
}

// At puts the place of a line before an error's message.
func (s *Source) At(line int, err error) error { return At(s.Place(line), err) }

// File returns a stand-in for one of the source's files, which can name its places and add to the report.
func (s *Source) File(name string) *Source {
	return &Source{Name: name, Counts: "line", collector: s.collector}
}

// ReadPart calls read to add the boxes of one of the source's several files, which messages meanwhile call by name.
func (s *Source) ReadPart(name string, read func() error) error {
	whole, hadBoxes, units, timed := s.Name, s.identified, s.units(), s.timed
	defer func() { s.Name = whole }()
	s.Name, s.timed, s.ownUnits = name, timeColumn{}, ""
	if err := read(); err != nil {
		return err
	}
	if !slices.ContainsFunc(s.writers, func(w *Writer) bool { return w.identified }) {
		s.timed, s.ownUnits = timed, units
	}
	s.closeWriters()
	sameTimes := (timed.name == "") == (s.timed.name == "") && timed.wall == s.timed.wall &&
		timed.seconds == s.timed.seconds
	if hadBoxes && (s.units() != units || !sameTimes) {
		return s.At(0, fault.New(fault.BadValue, "its positions or times are not given as in the other files of %s",
			whole).
			WithHint("give all the files of a video the same columns for them, or import each by itself"))
	}
	return nil
}

// end refuses a source without ids.
func (s *Source) end() error {
	s.closeWriters()
	if !s.identified && s.unidentified {
		return s.At(0, errDetections("no box has an object id"))
	}
	return s.settleOpenColumns()
}

// closeWriters moves the writers' counts to the report.
func (s *Source) closeWriters() {
	leftOut := map[string]skipped{}
	for _, w := range s.writers {
		s.mergeOpenColumns(w.row.open)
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
	s.writers, s.unidentified = nil, s.unidentified || leftOut[withoutID].count > 0
	for reason, rows := range leftOut {
		s.Report().LeaveOut(reason, rows.count, s.Place(rows.firstLine))
	}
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
		WithHint("if they are tables of one recording, join them with %s; if not, rename one, or put their folders "+
			"in the names with %s", hint.Either("Name", "--name "+hint.Name(video)),
			hint.Either("NamePattern {folder}/*", "--name-pattern '{folder}/*'"))
}
