// Package train learns a model of an event from labelled segments, says how good it is, and finds the rule closest to it.
//
// A Table has a row of features for each object, or pair, in about ten frames of each segment. Labels pick rows from it.
// Every result depends only on the labels and a seed, and not on the number of threads.
package train

import (
	"context"
	"slices"

	"equivocal/internal/model"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Work is what one call may use.
type Work struct {
	Context context.Context //nolint:containedctx // it lasts for one call
	Threads int
	// Videos visits the segments of the videos that have some segments, in order, with their boxes, and linked.
	// It may leave out those that are over ten seconds from any that is named.
	Videos func(names []string, visit func(names []string, segments []*scene.Segment) error) error
}

func (w Work) each(n int, work func(thread, item int) error) error {
	return parallel.Each(w.Context, w.threads(), n, work)
}

func (w Work) threads() int { return max(1, w.Threads) }

// Cast says of which objects a model is asked.
type Cast struct {
	Subject, Partner string // their folded classes, or "" for any
	// Within, if it is Given, makes it a model of two objects that are nearer than that.
	Within query.Amount
}

// Table has the features of some segments for one cast.
type Table struct {
	Cast
	// Sample is the segments among which questions are sought, in an order as good as random.
	Sample []*Block

	catalog  *predicate.Catalog
	inputs   []string
	features []model.Feature
	step     float32
	blocks   map[string]*Block
	bytes    int64
}

// Block is a segment's rows.
type Block struct {
	Name, Video string
	Span        tracks.Span
	FPS         float64
	units       []unit
	frames      []int32 // of each row
	rows        []int16
}

// unit is an object, or a pair, and its rows in a block.
type unit struct {
	subject, partner, class string
	from, to                int
}

func (b *Block) row(i int) []int16 {
	width := len(b.rows) / len(b.frames)
	return b.rows[i*width:][:width]
}

const (
	rowsPerSegment = 10
	longestStep    = 0.5 // seconds
	mostRows       = 1 << 17
	// Features are scaled by so many objects, which are sought in at most so many segments.
	scalingUnits, scalingSegments = 400, 2048
	// neighbouring is how many segments in a row are sampled together, since each reads much of the next.
	neighbouring = 8
)

// NewTable reads a sample of some segments, which come in an order as good as random. It takes at most so many bytes.
func NewTable(w Work, catalog *predicate.Catalog, cast Cast, names []string, bytes int64) (*Table, error) {
	t := &Table{Cast: cast, catalog: catalog, blocks: map[string]*Block{}}
	t.inputs, t.features = chooseInputs(catalog)
	probe, err := t.scale(w, names)
	if err != nil {
		return nil, err
	}
	affordable := min(mostRows, float64(bytes)/float64(2*model.RowWidth(len(t.features))))
	wanted, together := max(1, int(affordable/max(1, probe.rowsEach))), 1
	if wanted < len(names) && probe.cut && wanted > 4*neighbouring {
		together, wanted = neighbouring, wanted/neighbouring
	}
	read, err := t.read(w, names[:min(len(names), wanted)], together, nil)
	if err != nil {
		return nil, err
	}
	for _, block := range read {
		t.keep(block.Name, block)
	}
	for _, name := range names {
		if block := t.blocks[name]; block != nil {
			t.Sample = append(t.Sample, block)
		}
	}
	return t, nil
}

func (t *Table) keep(key string, block *Block) {
	const overhead, perUnit = 256, 96
	t.blocks[key] = block
	t.bytes += int64(overhead + perUnit*len(block.units) + 4*len(block.frames) + 2*len(block.rows))
}

// Bytes is roughly the memory that the table takes.
func (t *Table) Bytes() int64 { return t.bytes }

// Blocks returns those of labelled segments. Each has the pair that a mark names, even among many nearer ones.
func (t *Table) Blocks(w Work, labels []Label) ([]*Block, error) {
	blocks, pairs := make([]*Block, len(labels)), map[string][][]string{}
	var missing []string
	for i, l := range labels {
		blocks[i] = t.blocks[l.Segment]
		if named := t.namedPairs(l); named != nil && (blocks[i] == nil || !blocks[i].has(named)) {
			blocks[i], pairs[l.Segment] = t.blocks[keyOf(l.Segment, named)], named
		}
		if blocks[i] == nil {
			missing = append(missing, l.Segment)
		}
	}
	if missing == nil {
		return blocks, nil
	}
	read, err := t.read(w, missing, 1, pairs)
	if err != nil {
		return nil, err
	}
	for _, block := range read {
		t.keep(keyOf(block.Name, pairs[block.Name]), block)
	}
	for i, l := range labels {
		if blocks[i] == nil {
			blocks[i] = t.blocks[keyOf(l.Segment, pairs[l.Segment])]
		}
	}
	return blocks, nil
}

func (t *Table) namedPairs(l Label) (pairs [][]string) {
	for _, mark := range l.Marks {
		if t.Within.Given && len(mark.Objects) == 2 {
			pairs = append(pairs, mark.Objects)
		}
	}
	return pairs
}

func (b *Block) has(pairs [][]string) bool {
	return !slices.ContainsFunc(pairs, func(pair []string) bool {
		return !slices.ContainsFunc(b.units, func(u unit) bool { return u.subject == pair[0] && u.partner == pair[1] })
	})
}

func keyOf(segment string, pairs [][]string) string {
	for _, id := range slices.Concat(pairs...) {
		segment += "\x00" + id
	}
	return segment
}

// timed reports whether every video has a frame rate.
func (t *Table) timed() bool { return t.catalog.Has()&predicate.FrameRate != 0 }
