package dataset

import (
	"regexp"
	"strings"
	"sync"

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

// Calls is the SQL condition that the text of a query calls the predicate in a row of learned_predicates.
func Calls(text, row string) string {
	return "strpos(lower(" + text + "), right(" + row + ".name, 9)) > 0"
}
