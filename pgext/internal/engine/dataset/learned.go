package dataset

import (
	"regexp"
	"strings"
	"sync"

	"equivocal/internal/match"
	"equivocal/internal/model"
	"equivocal/tracks"
)

var checksumEnding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)_[0-9a-f]{8}$`) })

// Lend lets this call's queries use a learned predicate that is not stored.
func (d *Dataset) Lend(name string, packed []byte) (err error) {
	if d.learned == nil {
		d.learned = map[string]*model.Model{}
	}
	d.learned[tracks.Fold(name)], err = model.Decode(packed)
	return err
}

// findLearned reads the table only for a name that could be there.
// A name means one model in any dataset, so a query that was learned in one can be asked of another.
// Tasks with the same labels learn one model, so several names may share a checksum.
func (d *Dataset) findLearned(name string) (*model.Model, error) {
	ending := strings.ToLower(checksumEnding().FindString(name))
	if found := d.learned[tracks.Fold(name)]; found != nil || ending == "" {
		return found, nil
	}
	for row := range d.Call.Query(`select distinct on (name) name, model from equivocal.learned_predicates
		where right(name, 9) = $2 order by name, dataset = $1 desc, dataset`, d.Name, ending) {
		if err := row.Err(); err != nil {
			return nil, err
		}
		if err := d.Lend(string(row.Values[0]), row.Values[1]); err != nil {
			return nil, err
		}
	}
	return d.learned[tracks.Fold(name)], nil
}

// AdoptLearned copies in the learned predicates of other datasets that a query calls, so that this one keeps them.
func (d *Dataset) AdoptLearned(bound *match.Bound) error {
	if !bound.UsesLearned() {
		return nil
	}
	_, err := d.Call.Exec(`insert into equivocal.learned_predicates
			(dataset, name, objects, measures, rule, model, learned_at)
		select $1, name, objects, measures, rule, model, learned_at from equivocal.learned_predicates p
		where `+Calls("$2")+` on conflict do nothing`, d.Name, bound.Query.Source)
	return err
}

// Calls is the SQL condition that the text of a query calls the predicate in the row p of learned_predicates.
func Calls(text string) string { return "strpos(lower(" + text + "), right(p.name, 9)) > 0" }

// Callers selects the names of the saved queries that call that predicate, and of the tasks whose starters do.
var Callers = `select q.name from equivocal.saved_queries q where q.dataset = p.dataset and ` + Calls("q.query") + `
	union select t.task from equivocal.tasks t where t.dataset = p.dataset and ` + Calls("t.options ->> 'starter'")
