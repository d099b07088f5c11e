package engine

import (
	"equivocal/fault"
	"equivocal/internal/describe"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/pgcall"
)

func init() {
	pgcall.Register("search", search)
	pgcall.Register("locate", locate)
}

// mostHits is the largest top that a search takes.
const mostHits = 10_000

func search(c *pgcall.Call) error {
	var name, sentence string
	var top int
	var videos []string
	var filter []byte
	if err := c.Args(&name, &sentence, &top, &videos, &filter); err != nil {
		return err
	}
	if top < 1 || top > mostHits {
		return fault.New(fault.OverLimit, "top must be from 1 to %d, not %d", mostHits, top).
			WithHint("for every occurrence, run find on the query that sentence_query gives")
	}
	d, err := openDataset(c, name)
	if err == nil {
		videos, err = d.chooseVideos(videos, filter)
	}
	if err != nil {
		return err
	}
	description, err := d.describe(sentence, videos)
	if err != nil {
		return err
	}
	hits, err := d.search(sentence, description, top, videos)
	for i := 0; err == nil && i < len(hits); i++ {
		objects := map[string][]string{}
		for _, found := range hits[i].Objects {
			phrase := description.Phrase(found.Node)
			objects[phrase] = append(objects[phrase], found.Object)
		}
		err = c.Return(i+1, hits[i].Segment, hits[i].Score, objects, description.Notes)
	}
	return err
}

// hit is a segment that a search found.
type hit struct {
	Video, Segment string
	describe.Match
}

// search ranks the segments of some videos, or of all, by the description that was read from a sentence.
func (d *dataset) search(sentence string, description *describe.Description, top int, videos []string) ([]hit, error) {
	weights, _, err := d.weights()
	switch {
	case err != nil:
		return nil, err
	case d.parts != nil:
		return d.searchOnShards(searching{Sentence: sentence, Top: top, Videos: videos, Weights: weights})
	}
	return d.rank(description, weights, top, videos)
}

func (d *dataset) rank(description *describe.Description, weights describe.Weights, top int, videos []string) ([]hit, error) {
	search := description.Search(d.call.Context(), weights, top, min(d.call.Threads, d.call.WorkersPerGather+1))
	named, shown := map[int]hit{}, 0
	for batch, err := range d.scan(selection{videos: videos, boxes: true}) {
		if err != nil {
			return nil, err
		}
		segments := make([]*scene.Segment, len(batch))
		for i := range batch {
			segments[i] = &batch[i].scene
		}
		if err := search.Add(segments); err != nil {
			return nil, err
		}
		for _, found := range search.Hits {
			if i := found.Segment - shown; i >= 0 {
				named[found.Segment] = hit{batch[i].video, batch[i].name, found.Match}
			}
		}
		shown += len(batch)
	}
	hits := make([]hit, len(search.Hits))
	for i, found := range search.Hits {
		hits[i] = named[found.Segment]
	}
	return hits, nil
}

func locate(c *pgcall.Call) error {
	var segment, sentence string
	d, err := datasetFromArgs(c, &segment, &sentence)
	if err == nil {
		err = d.checkSegments([]string{segment})
	}
	if err != nil {
		return err
	}
	one, err := d.gather(selection{segments: []string{segment}, boxes: true})
	if err != nil {
		return err
	}
	description, err := d.describe(sentence, []string{one[0].video})
	if err != nil {
		return err
	}
	weights, _, err := d.weights()
	if err != nil {
		return err
	}
	match, err := description.Scorer(c.Context(), weights).Match(&one[0].scene)
	for i := 0; err == nil && i < len(match.Objects); i++ {
		if found := match.Objects[i]; !found.Landmark {
			err = c.Return(description.Phrase(found.Node), found.Object, found.Score, description.Notes)
		}
	}
	return err
}
