package match_test

import (
	"cmp"
	"slices"

	"equivocal/internal/match"
	"equivocal/internal/match/matchtest"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// extent is the frames in which the oracle looks, and whether the video goes on beyond them.
type extent struct {
	first, last         int
	cutBefore, cutAfter bool
}

func frames(time query.Amount) int { return time.Frames(matchtest.FPS) }

func (o *oracle) runs(step query.Step, b binding, in extent) []tracks.Span {
	var runs []tracks.Span
	objects, tolerance := named(step.Conditions, b, nil), frames(step.Tolerance)
	for frame := in.first; frame <= in.last; frame++ {
		if !o.visible(objects, frame) || !o.all(step.Conditions, b, frame) {
			continue
		}
		if n := len(runs); n > 0 && frame-int(runs[n-1].Last)-1 <= tolerance {
			runs[n-1].Last = int32(frame)
		} else {
			runs = append(runs, tracks.Span{First: int32(frame), Last: int32(frame)})
		}
	}
	return slices.DeleteFunc(runs, func(run tracks.Span) bool {
		first, last := int(run.First), int(run.Last)
		open := in.cutBefore && first-in.first <= tolerance || in.cutAfter && in.last-last <= tolerance
		return last-first+1 < frames(step.Least) || step.Most.Given && (open || last-first+1 > frames(step.Most))
	})
}

// inOrder reports whether both steps have passages in a frame, and the first's all come before the second's.
func (o *oracle) inOrder(first, second query.Step, b binding, frame int) bool {
	var times [2][]float64
	for i, step := range []query.Step{first, second} {
		whole := query.Condition{Op: query.Or, Parts: [][]query.Condition{step.Conditions}}
		for _, p := range o.passages(whole, b, frame) {
			times[i] = append(times[i], p.Time)
		}
	}
	return len(times[0]) > 0 && len(times[1]) > 0 && slices.Max(times[0]) < slices.Min(times[1])
}

// latestStarts gives, for each frame in which the last step can end, the latest start of the first.
func (o *oracle) latestStarts(q *query.Query, b binding, runs [][]tracks.Span) map[int]int {
	var ends map[int]int
	for i, step := range q.Steps {
		next := map[int]int{}
		for _, run := range runs[i] {
			best := -1
			for start, least := int(run.First), max(1, frames(step.Least)); start+least-1 <= int(run.Last); start++ {
				if i == 0 {
					best = start
				}
				for end, began := range ends {
					gap := start - end - 1
					if gap == -1 && o.inOrder(q.Steps[i-1], step, b, end) {
						gap = 0
					}
					if gap >= frames(step.LeastGap) && (!step.MostGap.Given || gap <= frames(step.MostGap)) {
						best = max(best, began)
					}
				}
				if best >= 0 {
					next[start+least-1] = best
				}
			}
		}
		ends = next
	}
	return ends
}

func (o *oracle) occurrences(q *query.Query, b binding, in extent) []tracks.Span {
	var runs [][]tracks.Span
	for _, step := range q.Steps {
		if runs = append(runs, o.runs(step, b, in)); len(runs[len(runs)-1]) == 0 {
			return nil
		}
	}
	var found []tracks.Span
	starts, earliest := o.latestStarts(q, b, runs), 0
	for _, run := range runs[len(runs)-1] {
		for end := int(run.First); end <= int(run.Last); end++ {
			if start, ok := starts[end]; ok && start >= earliest && (!q.Within.Given || end-start < frames(q.Within)) {
				if len(runs) > 1 {
					run, earliest = tracks.Span{First: int32(start), Last: int32(end)}, int(run.First)
					if start == end {
						earliest = end + 1
					}
				}
				found = append(found, run)
				break
			}
		}
	}
	return found
}

// events gives the query's events without their steps.
func (o *oracle) events(q *query.Query, in extent) []match.Event {
	var all, kept []match.Event
	for _, b := range o.bindings(q.Variables()) {
		ids := []string{}
		for _, name := range q.Variables() {
			ids = append(ids, o.video.Objects[b[name]].ID)
		}
		for _, form := range q.Forms() {
			for _, span := range o.occurrences(form, b, in) {
				all = append(all, match.Event{Span: span, Objects: ids})
			}
		}
	}
	order := func(a, b match.Event) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Last, b.Last), slices.Compare(a.Objects, b.Objects))
	}
	slices.SortFunc(all, order)
	byCast := map[string][]int{}
	for _, e := range all {
		cast := castOf(e.Objects)
		same := slices.IndexFunc(byCast[cast], func(i int) bool {
			return kept[i].Span == e.Span || (q.Merge.Given || q.Union != nil) && int(e.First-kept[i].Last)-1 <= frames(q.Merge)
		})
		if same < 0 {
			byCast[cast], kept = append(byCast[cast], len(kept)), append(kept, e)
		} else {
			kept[byCast[cast][same]].Last = max(kept[byCast[cast][same]].Last, e.Last)
		}
	}
	slices.SortFunc(kept, order)
	return kept
}
