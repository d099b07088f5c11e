package integration

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

// All users share the dataset "live" and its two tasks, and each imports and labels one video of it.
// The dataset "still" never changes, so its answers come from the caches. Anything may happen to "churn".
var stressWork = []struct {
	name string
	do   func(*stressUser, context.Context) error
}{
	{"import", (*stressUser).importVideo},
	{"find", (*stressUser).find},
	{"find in still", (*stressUser).findInStill},
	{"label", (*stressUser).label},
	{"synthesize", (*stressUser).synthesize},
	{"churn", (*stressUser).churn},
}

const (
	stressFrames  = 100
	stressSegment = 20
	stillQuery    = "Far(a, b); Near(a, b)"
)

var stressTasks = []string{"posterior", "beam"}

type wrongAnswer string

func (w wrongAnswer) Error() string { return string(w) }

// editions count the imports of one video that have begun, and that are known to have been committed.
type editions struct{ begun, committed atomic.Int64 }

type labelKey struct{ task, segment string }

type stressUser struct {
	*client.Client
	number   int
	random   *rand.Rand
	editions []editions
	still    []string
	// labels are those that the server confirmed. A cancelled call leaves its label unknown.
	labels map[labelKey]bool
}

func stressVideo(user int) string { return fmt.Sprintf("u%02d", user) }

// passFrame is where the car of an edition passes, which is never at a cut.
func passFrame(edition int64) int { return int(edition*7%50)*2 + 1 }

// edition is a video whose car has the edition's number as its id.
func edition(user int, number int64) *tracks.Video {
	video := passingVideo(stressVideo(user), stressFrames, passFrame(number))
	video.Objects[0].ID, video.Objects[1].ID = strconv.FormatInt(number, 10), "van"
	return video
}

func newStressUsers(t *testing.T, db *pgtest.Database) []*stressUser {
	t.Helper()
	videos := []*tracks.Video{passingVideo("examples", stressFrames, 10)}
	for user := range stressConnections {
		videos = append(videos, edition(user, 0))
	}
	importVideos(t, db, "live", fmt.Sprint(stressSegment, "f"), videos...)
	importVideos(t, db, "still", "25f", randomVideos(1, 50, 4, 200)...)
	for _, task := range stressTasks {
		db.Exec("select equivocal.create_task('live', $1, method => $1, effort => 0.1, budget => 1000, max_predicates => 3)", task)
		db.Exec("select equivocal.label('live', $1, 'examples:0', true), equivocal.label('live', $1, 'examples:20', false)", task)
	}
	still, all := segmentsFound(db, "still", stillQuery), make([]editions, stressConnections)
	users := make([]*stressUser, stressConnections)
	for i := range users {
		own := db.For(t)
		own.URL += "&pool_max_conns=1&application_name=stress"
		users[i] = &stressUser{driver(t, own), i, rand.New(rand.NewPCG(uint64(i), 0)), all, still, map[labelKey]bool{}}
	}
	return users
}

func (u *stressUser) importVideo(ctx context.Context) error {
	own := &u.editions[u.number]
	number := own.begun.Add(1)
	_, err := u.Import(ctx, "live", client.Videos(edition(u.number, number)), client.ImportOptions{})
	if err == nil {
		own.committed.Store(number)
	}
	return err
}

// find wants one whole edition of each video, and none older than was committed when it began.
func (u *stressUser) find(ctx context.Context) error {
	var oldest [stressConnections]int64
	for user := range oldest {
		oldest[user] = u.editions[user].committed.Load()
	}
	events, err := u.Find(ctx, "live", carPasses)
	if err != nil {
		return err
	}
	if len(events) != 1+stressConnections {
		return wrongAnswer(fmt.Sprintf("%d events, want one in each of %d videos", len(events), 1+stressConnections))
	}
	for user, event := range events[1:] {
		number, _ := strconv.ParseInt(event.Objects["a"], 10, 64)
		if event.Video != stressVideo(user) || number < oldest[user] || number > u.editions[user].begun.Load() || event.Steps[1][0] != passFrame(number) {
			return wrongAnswer(fmt.Sprintf("got %+v, when edition %d had been committed", event, oldest[user]))
		}
	}
	return nil
}

func (u *stressUser) findInStill(ctx context.Context) error {
	// Each threshold is another query, so that some are cached and some are matched afresh.
	found, err := u.FindSegments(ctx, "still", fmt.Sprintf("%s, Near(a, b, %d)", stillQuery, 100+u.random.IntN(200)))
	if err == nil && (len(found) == 0 || !slices.Equal(found, u.still)) {
		return wrongAnswer(fmt.Sprintf("got %q, want %q", found, u.still))
	}
	return err
}

func (u *stressUser) label(ctx context.Context) error {
	if err := u.checkLabels(ctx); err != nil {
		return err
	}
	first := stressSegment * u.random.IntN(stressFrames/stressSegment)
	key := labelKey{stressTasks[u.random.IntN(len(stressTasks))], fmt.Sprint(stressVideo(u.number), ":", first)}
	positive := passFrame(u.editions[u.number].committed.Load())/stressSegment == first/stressSegment
	delete(u.labels, key)
	err := u.Label(ctx, "live", key.task, client.Label{Segment: key.segment, Positive: positive})
	if err == nil {
		u.labels[key] = positive
	}
	return err
}

func (u *stressUser) checkLabels(ctx context.Context) error {
	for _, task := range stressTasks {
		stored, err := u.Labels(ctx, "live", task)
		if err != nil {
			return err
		}
		for key, positive := range u.labels {
			if key.task == task && !slices.ContainsFunc(stored, func(l client.StoredLabel) bool { return l.Segment == key.segment && l.Positive == positive }) {
				return wrongAnswer(fmt.Sprintf("the label %v, %t, is lost", key, positive))
			}
		}
	}
	return nil
}

func (u *stressUser) synthesize(ctx context.Context) error {
	task := stressTasks[u.random.IntN(len(stressTasks))]
	if u.random.IntN(2) == 0 {
		_, err := u.NextSegment(ctx, "live", task)
		return err
	}
	answers, err := u.Synthesize(ctx, "live", task)
	if err == nil && len(answers) == 0 {
		return wrongAnswer("no query for the task " + task)
	}
	return err
}

const loadChurn = `load('churn', 'select f as frame, id, id * f as left, 0 as top, 5 as w, 5 as h
	from generate_series(0, 59) f, generate_series(1, 2) id', 100, 100, 10, `

var churnCalls = []string{
	loadChurn + "'20f')", loadChurn + "'20f')", loadChurn + "'30f', drop_labels => true)",
	"set_dataset('churn', segment_length => '20f')", "set_dataset('churn', segment_length => '10f', drop_labels => true)",
	"drop_dataset('churn', true)", "drop_task('churn', 't', true)", "create_task('churn', 't', effort => 0.1)",
	"label('churn', 't', 'churn:0', true)", "label('churn', 't', 'churn:20', false)", "label('churn', 'u', 'churn:30', true)",
	"skip('churn', 't', 'churn:40')", "set_task('churn', 't', effort => 0.1, labels_from => 'u')", "next_segment('churn', 't')",
	"define_predicate('churn', 'East', 'a.cx > 50', true)", "drop_predicate('churn', 'East')", "find('churn', 'East(a)')",
	"set_zone('churn', 'z', '[[0,0],[50,0],[50,50]]')", "find('churn', 'Inside(a, ''z'')')", "save_query('churn', 'q', 'Near(a, b)', replace => true)",
}

// datasetGone is the foreign key that stops a call whose dataset was dropped while it ran.
const datasetGone = "23503"

// churn may be refused because of what others just did.
func (u *stressUser) churn(ctx context.Context) error {
	call := churnCalls[u.random.IntN(len(churnCalls))]
	_, err := u.Pool().Exec(ctx, "select from equivocal."+call)
	refusal, refused := errors.AsType[*fault.Error](client.Explain(ctx, err))
	switch {
	case !refused:
		return err
	case slices.Contains([]fault.Code{fault.Unknown, fault.InUse, fault.Duplicate, fault.NotReady, fault.BadValue, datasetGone}, refusal.Code):
		return nil
	}
	return fmt.Errorf("%s: %w", call, refusal)
}

// inconsistencies lists what no order of calls should leave behind.
const inconsistencies = `
	select 'a label on the missing segment ' || segment from equivocal.labels l
	where not exists (select from equivocal.segments s where (s.dataset, s.segment) = (l.dataset, l.segment))
	union all
	select 'the wrong number of segments in ' || video
	from equivocal.videos v full join (select dataset, video, count(*) from equivocal.segments group by 1, 2) s using (dataset, video)
	where v.segment_count is distinct from s.count
	union all
	select 'a wrong count of ' || value from equivocal.facts full join (
		select dataset, kind, name, value, sum(count) from equivocal.videos, equivocal_internal.unnest_facts(facts) group by 1, 2, 3, 4
	) summed using (dataset, kind, name, value) where count is distinct from sum`
