// Package ingest turns boxes, given in any order, into finished videos.
//
// Make a Collector, call Read once for each file or query and add its boxes
// through a Writer, then range over Videos. Boxes that do not fit a fixed
// budget wait in temporary files, so memory grows only with the largest video.
// Layout reads boxes from the rows of a table, by the names of its columns.
//
// The package starts no goroutines and may run inside a backend.
package ingest

import (
	"cmp"
	"context"
	"iter"
	"sync"
	"time"

	"equivocal/fault"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// Limits on input, beside those of package tracks.
const (
	MaxText       = 1000 // bytes in a name, an id or an attribute's value
	MaxKeys       = 1000 // different names of attributes and numbers in one import
	MaxValues     = 250  // different values of one attribute along one track
	MaxCoordinate = 1e9
)

// Options are the user's choices. The zero value changes nothing in the data but its ids.
type Options struct {
	// UnevenFootage, if set, returns the times of a video's frames where its footage shows that they are uneven.
	UnevenFootage func(*tracks.Video) *walltime.Timeline
	// Growing keeps frame numbers as a watch must, even where timestamps are uneven.
	Growing bool

	// FPS, Width and Height, where not zero, replace what the sources say.
	FPS           float64
	Width, Height int
	// Units replaces what the sources say of their coordinates.
	Units Units
	// Ego names the object that becomes each video's ego, by its id or as KEY=VALUE.
	Ego string
	// SkipBadBoxes leaves out inverted, infinite and NaN boxes instead of refusing them.
	SkipBadBoxes bool
	// MinScore leaves out boxes whose score is known and lower.
	MinScore *float64
	// Classes renames classes, keyed in lower case. The objects of one renamed to "" are left out.
	Classes map[string]string
	// DefaultClass is given to objects that have none.
	DefaultClass string
	IDs          IDs
	Cleaning     Cleaning
	// Zone is the time zone of a table's timestamps.
	Zone *time.Location
	// Prepare runs on each video before the fields above replace its Info and its boxes become pixels.
	Prepare []Hook
	// Finish runs on each video last.
	Finish []Hook
	// Expects, if set, tells an empty file that the user described from a stray one, whose faults do not matter.
	Expects func(video string) bool
	// Admit, if set, may refuse a video by roughly the bytes of memory that importing it takes.
	Admit func(video string, bytes int64) error
	// TempDir holds the temporary files; "" is the system's folder for them.
	TempDir string
}

// Hook changes a video in place.
type Hook func(*tracks.Video) error

// Collector gathers the boxes of one import.
type Collector struct {
	// Report is complete once Videos has run to its end.
	Report Report

	options   Options
	budget    int // bytes that one buffer holds before it spills
	sources   []*Source
	additions []Hook
	endings   []func() error
	renames   renames

	mutex    sync.Mutex // guards the fields below, and those of a Source
	buffers  []*buffer
	keys     []string // names of attributes and numbers
	keyIndex map[string]int
}

// New makes a Collector, which the caller must close.
func New(options Options) *Collector {
	return &Collector{options: options, budget: 24 << 20, keyIndex: map[string]int{}}
}

// Close frees the temporary files.
func (c *Collector) Close() {
	for _, b := range c.buffers {
		b.close()
	}
	c.buffers = nil
}

// Read calls read to add the boxes of one file or query, which messages call by name.
// Calls must not overlap.
func (c *Collector) Read(name string, read func(*Source) error) error {
	source := &Source{Name: name, Counts: "line", collector: c, index: len(c.sources)}
	c.sources = append(c.sources, source)
	if err := read(source); err != nil {
		return err
	}
	return cmp.Or(source.end(), source.checkLoneIDs())
}

// AddToEach has a hook add to every video before it is cleaned.
func (c *Collector) AddToEach(hook Hook) { c.additions = append(c.additions, hook) }

// AtEnd adds a check that runs after the last video, and can still fail the import.
func (c *Collector) AtEnd(check func() error) { c.endings = append(c.endings, check) }

// Videos yields every video, shorter names first and then in byte order, as objects are within a video.
// An error ends the sequence. It may be ranged over once.
func (c *Collector) Videos(ctx context.Context) iter.Seq2[*tracks.Video, error] {
	return func(yield func(*tracks.Video, error) bool) {
		err := c.eachVideo(ctx, func(video *tracks.Video) bool { return yield(video, nil) })
		if err != nil {
			yield(nil, err)
		}
	}
}

func (c *Collector) eachVideo(ctx context.Context, yield func(*tracks.Video) bool) error {
	merged, err := c.merge()
	if err != nil {
		return err
	}
	builder := newBuilder(c)
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		records, err := merged.next()
		if err != nil {
			return err
		}
		if records == nil {
			break
		}
		for video, err := range builder.videos(records) {
			if err != nil {
				return At(records.source.Name, err)
			}
			if err := c.finish(video, records.source, builder.grid); err != nil {
				return At(records.source.Name, err)
			}
			if c.Report.count(video) && !yield(video) {
				return nil
			}
		}
	}
	more, err := c.yieldEmpty(yield)
	if err != nil || !more {
		return err
	}
	if c.Report.Videos == 0 {
		failure := fault.New(fault.BadValue, "there are no boxes to import")
		if reasons := c.Report.leftOutLines(); len(reasons) > 0 {
			failure.Hint = "left out: " + reasons[0]
		}
		return failure
	}
	builder.noteIdleOptions()
	for _, end := range c.endings {
		if err := end(); err != nil {
			return err
		}
	}
	return nil
}

// key numbers the name of an attribute or a number.
func (c *Collector) key(name string) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if index, ok := c.keyIndex[name]; ok {
		return index, nil
	}
	if err := CheckText(name); err != nil {
		return 0, err
	}
	if len(c.keys) == MaxKeys {
		return 0, fault.New(fault.OverLimit, "more than %d different attributes", MaxKeys)
	}
	name = string([]byte(name))
	c.keyIndex[name] = len(c.keys)
	c.keys = append(c.keys, name)
	return len(c.keys) - 1, nil
}
