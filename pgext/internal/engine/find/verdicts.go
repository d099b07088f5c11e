package find

import (
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

const longestNote = 10_000 // characters

var verdictWords = []string{"yes", "no", "none"}

// SpellQuery is spell_query.
func SpellQuery(c *pgcall.Call) error {
	var text string
	d, err := dataset.FromArgs(c, &text)
	if err != nil {
		return err
	}
	spelled, err := spell(d, text)
	if err != nil {
		return err
	}
	return c.Return(spelled)
}

// spell gives the text under which a query's verdicts are kept.
func spell(d *dataset.Dataset, text string) (string, error) {
	q, err := d.Parse(text)
	if err != nil {
		return "", err
	}
	return predicate.Spell(q)
}

// reviewed names an event of a query.
type reviewed struct {
	query, video string
	tracks.Span
	objects []byte // as JSON
}

// Review is review.
func Review(c *pgcall.Call) error {
	var e reviewed
	var verdict, note *string
	d, err := dataset.FromArgs(c, &e.query, &e.video, &e.First, &e.Last, &e.objects, &verdict, &note)
	if err != nil {
		return err
	}
	if verdict != nil && !slices.Contains(verdictWords, *verdict) {
		return fault.NotFound("verdict", *verdict, verdictWords)
	}
	if utf8.RuneCountInString(pgcall.OrZero(note)) > longestNote {
		return fault.New(fault.OverLimit, "a note has at most %d characters", longestNote)
	}
	if e.query, err = spell(d, e.query); err != nil {
		return err
	}
	// What was said of an event that is no longer found can still be taken back.
	if pgcall.OrZero(note) != "" || verdict != nil && *verdict != "none" {
		if err := e.check(d); err != nil {
			return err
		}
	}
	return e.store(d, verdict, note)
}

// check refuses an event that find does not give.
func (e *reviewed) check(d *dataset.Dataset) error {
	var objects map[string]string
	if json.Unmarshal(e.objects, &objects) != nil || objects == nil {
		return fault.New(fault.Malformed, "cannot read the objects %.200s", e.objects).
			WithHint(`write them as find does: {"a": "7", "b": "9"}`)
	}
	r, err := newRequest(d, e.query, []string{e.video}, nil)
	if err != nil {
		return err
	}
	exists := false
	err = EachVideo(d, EventsRequest{request: r}, func(found VideoEvents) error {
		exists = exists || slices.ContainsFunc(found.Events, func(other match.Event) bool {
			return other.Span == e.Span && maps.Equal(objectsOf(r.Bound, other), objects)
		})
		return nil
	})
	if err != nil || exists {
		return err
	}
	return fault.New(fault.Unknown, "the query has no event of %.200s in frames %d to %d of video %q",
		e.objects, e.First, e.Last, e.video).WithHint("give the video, frames and objects as find lists them")
}

func (e *reviewed) store(d *dataset.Dataset, verdict, note *string) error {
	key := []any{d.Name, e.query, e.video, e.First, e.Last, string(e.objects)}
	_, err := d.Call.Exec(`insert into equivocal.verdicts as was
			(dataset, query, video, first_frame, last_frame, objects, verdict, note)
		values ($1, $2, $3, $4, $5, $6::text::jsonb, nullif($7::text, 'none'), nullif($8::text, ''))
		on conflict (dataset, md5(query), video, first_frame, last_frame, md5(objects::text)) do update
		set verdict = nullif(coalesce($7, was.verdict), 'none'), note = nullif(coalesce($8, was.note), ''),
			reviewed_at = now()`, append(key, verdict, note)...)
	if err != nil {
		return err
	}
	_, err = d.Call.Exec(`delete from equivocal.verdicts where dataset = $1 and md5(query) = md5($2::text)
		and (video, first_frame, last_frame, objects) = ($3, $4, $5, $6::text::jsonb)
		and verdict is null and note is null`, key...)
	return err
}
