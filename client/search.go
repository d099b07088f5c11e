package client

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Hit is a segment that fits a description.
type Hit struct {
	Rank    int
	Segment string
	Score   float64             // from 0 to 1
	Objects map[string][]string // the ids behind each phrase that matched
}

// SearchOptions narrow a search. The zero value gives the best ten segments of all videos.
type SearchOptions struct {
	Top    int
	Videos []string
	Filter Filter
}

const defaultTop = 10

// Search ranks segments by an English description. The notes name the words that were not
// understood or that the dataset cannot answer: show them with the hits, even when there are none.
func (c *Client) Search(ctx context.Context, dataset, sentence string, options SearchOptions) (hits []Hit, notes []string, err error) {
	if options.Top == 0 {
		options.Top = defaultTop
	}
	videos := allIfNone(options.Videos)
	hits, err = collect(ctx, c, func(row pgx.CollectableRow) (h Hit, err error) {
		err = row.Scan(&h.Rank, &h.Segment, &h.Score, &h.Objects, &notes)
		return h, err
	}, "select rank, segment, score, objects, notes from equivocal.search($1, $2, $3, $4, $5)",
		dataset, sentence, options.Top, videos, options.Filter)
	if err == nil && len(hits) == 0 {
		notes, err = value[[]string](ctx, c, "select equivocal.sentence_notes($1, $2, $3, $4)", dataset, sentence, videos, options.Filter)
	}
	return hits, notes, err
}

// Located is an object that a phrase refers to.
type Located struct {
	Phrase, Object string
	Score          float64
}

// Locate returns the objects of one segment that a description is about, and notes as Search does.
func (c *Client) Locate(ctx context.Context, dataset, segment, sentence string) (objects []Located, notes []string, err error) {
	objects, err = collect(ctx, c, pgx.RowToStructByPos[Located], "select phrase, object, score from equivocal.locate($1, $2, $3)", dataset, segment, sentence)
	if err == nil {
		notes, err = value[[]string](ctx, c, `select equivocal.sentence_notes($1, $3,
			array(select video from equivocal.segments where dataset = $1 and segment = $2))`, dataset, segment, sentence)
	}
	return objects, notes, err
}

// Node is an object or group in a description's semantic graph.
type Node struct {
	Number              int // from 1; facts name other nodes as #2
	Phrase, Count, Noun string
	Landmark            bool // it only serves to place another node
	Facts               string
	Classes             []string // of the dataset, that it can match
	Checks              []string // each fact, with the predicates that test it
}

// Graph returns a description's semantic graph.
func (c *Client) Graph(ctx context.Context, dataset, sentence string) ([]Node, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Node], "select * from equivocal.sentence_graph($1, $2)", dataset, sentence)
}

// SentenceNotes names the words of a description that were not understood or that the dataset cannot answer.
func (c *Client) SentenceNotes(ctx context.Context, dataset, sentence string) ([]string, error) {
	return value[[]string](ctx, c, "select equivocal.sentence_notes($1, $2)", dataset, sentence)
}

// SentenceQuery rewrites a description as a query for Find, or refuses one that it cannot check in full.
func (c *Client) SentenceQuery(ctx context.Context, dataset, sentence string) (string, error) {
	return value[string](ctx, c, "select equivocal.sentence_query($1, $2)", dataset, sentence)
}
