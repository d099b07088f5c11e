package manage

import (
	"errors"
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/parallel"
	"equivocal/internal/sqlpredicate"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/tracks"
)

// refreshScope says which definitions a refresh evaluates where their answers are missing.
type refreshScope bool

const (
	everyDefinition refreshScope = true
	noDefinition    refreshScope = false // it only deletes the answers that no definition stands behind
)

// Segments are read, evaluated and written some at a time: until they have
// so many boxes, or so many tuples of objects of which a predicate could hold.
const (
	refreshedBoxes  = 100_000
	refreshedTuples = 250_000
)

// refreshed counts the segments that a refresh wrote, and those
// of them in which each predicate that it evaluated holds.
type refreshed struct {
	segments int
	holding  map[string]int
}

// pendingSegments is some segments that hold the answers of the same definitions.
type pendingSegments struct {
	digests string
	names   []string
	boxes   int
	tuples  float64
}

func (p pendingSegments) isFull() bool {
	return p.boxes >= refreshedBoxes || p.tuples >= refreshedTuples
}

// refresh brings the answers in the segments of a locked dataset into line with its definitions.
func refresh(d *dataset.Dataset, scope refreshScope) (refreshed, error) {
	done := refreshed{holding: map[string]int{}}
	definitions, err := d.Definitions()
	if err != nil {
		return done, err
	}
	pending, err := listPending(d, definitions)
	if err != nil {
		return done, err
	}
	for _, some := range pending {
		wanted := slices.DeleteFunc(slices.Clone(definitions), func(def dataset.Definition) bool {
			return scope == noDefinition && def.MissingFrom(some.digests)
		})
		if err := restate(d, some, wanted, &done); err != nil {
			return done, err
		}
	}
	return done, nil
}

func digestsOf(definitions []dataset.Definition) string {
	digests := make([]string, len(definitions))
	for i, def := range definitions {
		digests[i] = def.Digest
	}
	return strings.Join(digests, " ")
}

// listPending lists the segments that do not hold just these definitions' answers.
// Crowded ones come first, so that a refusal of them is quick.
func listPending(d *dataset.Dataset, definitions []dataset.Definition) (all []pendingSegments, err error) {
	for row := range d.Call.Query(`select segment, defined, box_count, object_count from equivocal.segments
		where dataset = $1 and (defined < $2 or defined > $2)
		order by defined, greatest(object_count, $3) desc, video, first_frame`,
		d.Name, digestsOf(definitions), sqlpredicate.MaxTogether[3]) {
		var name, has string
		var boxes, objects int
		if err := row.Scan(&name, &has, &boxes, &objects); err != nil {
			return nil, err
		}
		if boxes > joinedBoxes && int64(boxes)*bytesPerBox > d.Call.Memory {
			return nil, d.Call.OverMemory("segment %q", name)
		}
		if n := len(all); n == 0 || all[n-1].digests != has || all[n-1].isFull() {
			all = append(all, pendingSegments{digests: has})
		}
		last := &all[len(all)-1]
		last.names, last.boxes = append(last.names, name), last.boxes+boxes
		for _, def := range definitions {
			last.tuples += math.Pow(float64(objects), float64(def.Objects))
		}
	}
	return all, nil
}

// restate leaves segments with the answers of just the wanted definitions, evaluating those that they lack.
func restate(d *dataset.Dataset, pending pendingSegments, wanted []dataset.Definition, done *refreshed) error {
	var current []string
	var missing []sqlpredicate.Predicate
	for _, def := range wanted {
		if def.MissingFrom(pending.digests) {
			missing = append(missing, def.Predicate)
		} else {
			current = append(current, def.Name)
		}
	}
	rows, err := d.Segments.Gather(dataset.Selection{Segments: pending.names, Boxes: len(missing) > 0})
	if err != nil {
		return err
	}
	segments, names, scenes := rows.Scenes(), make([]string, len(rows)), make([][]byte, len(rows))
	for i := range rows {
		names[i] = rows[i].Name
	}
	run := func(p sqlpredicate.Predicate, statement string, arguments []any) ([]byte, error) {
		tuples, err := wanted[indexOfDefinition(wanted, p.Name)].Runner(d.Call)(p, statement, arguments)
		if failure, ok := errors.AsType[*fault.Error](err); ok {
			failure.Detail = strings.TrimSpace(failure.Detail +
				"\nit was being evaluated on the segments " + fault.List(names))
			failure.Hint = "nothing was changed; mend it with " +
				hint.Either("equivocal.define_predicate(..., replace => true)", "equivocal predicate define --replace") +
				", or drop it"
		}
		return tuples, err
	}
	answers, err := sqlpredicate.Evaluate(missing, segments, run)
	if err != nil {
		return err
	}
	err = parallel.Each(d.Call.Context(), d.Call.Threads, len(segments), func(_, i int) (err error) {
		scenes[i], err = segments[i].Restate(current, answers[i])
		return err
	})
	if err != nil {
		return err
	}
	for i := range segments {
		for _, p := range missing {
			if slices.ContainsFunc(answers[i], func(r tracks.Relationship) bool { return r.Name == p.Name }) {
				done.holding[p.Name]++
			}
		}
	}
	done.segments += len(rows)
	return putScenes(d, names, scenes, digestsOf(wanted))
}

// putScenes gives some segments new scene values, which hold the answers of the definitions with those digests.
func putScenes(d *dataset.Dataset, names []string, scenes [][]byte, digests string) error {
	_, err := d.Call.Exec(`update equivocal.segments s set scene = new.scene, defined = $2
		from unnest($3, $4) new (segment, scene)
		where s.dataset = $1 and s.segment = any ($3) and s.segment = new.segment collate "C"`,
		d.Name, digests, names, scenes)
	return err
}
