package task

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"equivocal/fault"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// maxLearners is how many tasks a pool remembers.
const maxLearners = 16

// learning is a task's learner, as a backend keeps it.
type learning struct {
	synth.Learner
	task    string
	options synth.Options
	// stored is the state that the table had at the last call, and state the learner's own.
	// They differ when it could not be written.
	stored, state []byte
	outcome       *synth.Outcome // for the labels that follow, or nil
	labels        []synth.Known
}

func (l *learning) bytes() int64 {
	const perLearner, perQuery = 256 << 10, 2 << 10
	total := perLearner + 4*len(l.state)
	if l.outcome != nil {
		total += perQuery * (len(l.outcome.Answers) + len(l.outcome.Voters))
		for _, p := range l.outcome.Predicates {
			total += len(p.Model)
		}
	}
	return int64(total)
}

// withLearner lends work the task's learner, which goes on from a stored state.
func (t *task) withLearner(stored []byte, work func(*learning) error) error {
	pool, key, fresh, err := t.takePool()
	if err != nil {
		return err
	}
	err = pool.lendLearner(t, stored, work)
	refusal, refused := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
	case !refused || refusal.Code == fault.Internal: // it was stopped half-way
		return err
	case refusal.Code == fault.OverLimit && fresh:
		return err
	case refusal.Code == fault.OverLimit: // perhaps by what other tasks left in the pool
		return t.withLearner(stored, work)
	}
	t.putPool(pool, key)
	return err
}

// lendLearner keeps the learner only if work succeeds.
func (p *sharedPool) lendLearner(t *task, stored []byte, work func(*learning) error) error {
	l, err := p.takeLearner(t, stored)
	if err != nil {
		return err
	}
	if err := work(l); err != nil {
		return err
	}
	p.learners = slices.Insert(p.learners[:min(len(p.learners), maxLearners-1)], 0, l)
	return nil
}

// takeLearner makes a new learner unless the one that is kept has seen the stored state,
// so that a task goes on the same way whichever sessions took part.
func (p *sharedPool) takeLearner(t *task, stored []byte) (*learning, error) {
	if i := slices.IndexFunc(p.learners, func(l *learning) bool { return l.task == t.name }); i >= 0 {
		l := p.learners[i]
		p.learners = slices.Delete(p.learners, i, i+1)
		hasSeen := bytes.Equal(stored, l.stored) || bytes.Equal(stored, l.state)
		if t.name != "" && reflect.DeepEqual(l.options, t.options) && hasSeen {
			l.stored = stored
			return l, nil
		}
	}
	learner, err := synth.NewLearner(p.Pool, t.options, stored)
	return &learning{Learner: learner, task: t.name, options: t.options, stored: stored, state: stored}, err
}

// advance is withLearner for work that takes in labels. It stores the state that the learner comes to.
func (t *task) advance(work func(*learning) error) error {
	if t.name == "" {
		return t.withLearner(nil, work)
	}
	c, setting := t.d.Call, t.setting()
	var stored []byte
	var current bool
	err := c.QueryRow("select state, setting = $3 from equivocal.populations where dataset = $1 and task = $2",
		t.d.Name, t.name, setting).Scan(&stored, &current)
	if err != nil && !errors.Is(err, pgcall.ErrNoRows) {
		return err
	}
	if !current {
		stored = synth.Afresh(stored)
	}
	return t.withLearner(stored, func(l *learning) error {
		if err := work(l); err != nil {
			return err
		}
		if state := l.State(); state != nil {
			l.state = state
		}
		if c.ReadOnly || bytes.Equal(l.state, stored) {
			return nil
		}
		// An attempt, so that it never waits. If it fails, the next call catches up from the labels.
		row := c.RunRow(pgcall.Attempt|pgcall.Write, `insert into equivocal.populations values ($1, $2, $3, $4)
			on conflict (dataset, task) do update set setting = excluded.setting, state = excluded.state
			returning true`,
			t.d.Name, t.name, setting, l.state)
		if row.Err() == nil {
			l.stored = l.state
		}
		return nil
	})
}

// setting stands for all that shapes a task's population, other than its labels and the data.
func (t *task) setting() []byte {
	options := t.options
	options.Budget, options.TopK = 0, 0
	document, _ := json.Marshal(options) // its numbers came from JSON
	digest := sha256.Sum256(append(document, t.filter...))
	return digest[:]
}

// learn returns the outcome for some labels. It is shared between calls, and never changed.
func (t *task) learn(labels synth.Labels) (outcome *synth.Outcome, err error) {
	err = t.advance(func(l *learning) (err error) {
		if l.outcome == nil || !reflect.DeepEqual(l.labels, labels.Known) {
			l.labels = labels.Known
			l.outcome, err = l.Learn(t.session(), labels)
		}
		outcome = l.outcome
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, p := range outcome.Predicates {
		if err := t.d.Lend(p.Name, p.Model); err != nil {
			return nil, err
		}
	}
	return outcome, nil
}

// ask returns the segment to label next, or "".
func (t *task) ask(labels synth.Labels) (segment string, err error) {
	segment, err = t.firstQuestion(labels)
	if err == nil && segment == "" {
		err = t.advance(func(l *learning) (err error) {
			if !reflect.DeepEqual(l.labels, labels.Known) {
				l.outcome = nil // the population moves on, and does not come back the same way
			}
			segment, err = l.Next(t.session(), labels)
			return err
		})
	}
	if err != nil || segment == "" {
		return "", err
	}
	lastQuestionKey.For(t.name).Put(t.d.Cache, segment, int64(len(segment)))
	if !t.d.Call.ReadOnly {
		_ = t.d.Call.RunRow(pgcall.Attempt|pgcall.Write, `insert into equivocal.questions select $1, $2, $3
			where not exists (select from equivocal.questions where dataset = $1 and task = $2 and segment = $3)`,
			t.d.Name, t.name, segment)
	}
	return segment, nil
}

// lastQuestionKey has what each task last asked, for when that could not be written down.
const lastQuestionKey cache.Key[string] = "last question"
