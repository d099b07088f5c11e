package task

import (
	"cmp"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/internal/label"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// mostUnwatched bounds the segments that are learned from because of bouts, which can cover days of video.
const mostUnwatched = 4000

// told is what a call keeps of a task's labels, beside what it hands to the learner.
type told struct {
	counts   map[synth.Verdict]int   // of the stored labels that are in use, and of all skips
	excerpts map[string]label.Window // by the names that the learner has for them
}

// labels reads what the task has been told. It leaves out, and says so, the labels that are not on its tracks.
func (t *task) labels() (synth.Labels, error) {
	stored, err := t.labelsWithVideos()
	if err != nil || len(stored) == 0 {
		return synth.Labels{}, err
	}
	index := label.NewIndex(stored)
	// The names go as a parameter, so that each shard is asked once.
	existing, err := pgcall.Value[[]string](t.d.Call,
		"select array(select segment from equivocal.segments where dataset = $1 and segment = any ($2))",
		t.d.Name, index.Segments())
	if err != nil {
		return synth.Labels{}, err
	}
	index.Keep(existing)
	t.told = told{counts: map[synth.Verdict]int{}, excerpts: map[string]label.Window{}}
	var leftOut []string
	for i := range stored {
		if l := &stored[i]; l.Verdict == synth.Unknown || index.Reaches(l) {
			t.told.counts[l.Verdict]++
		} else {
			leftOut = append(leftOut, l.Segment)
		}
	}
	if len(leftOut) > 0 {
		err = t.d.Call.Notice("labels are left out whose segments are gone or outside the task's filter: %s",
			fault.List(slices.Compact(leftOut)))
	}
	return t.handOver(index), err
}

// labelsWithVideos reads all labels. Those outside the task's filter get a video without frames.
func (t *task) labelsWithVideos() ([]label.Label, error) {
	passing, err := t.videos()
	if err != nil {
		return nil, err
	}
	stored, err := t.readLabels("order by ordinal")
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	names := map[string]bool{}
	for _, l := range stored {
		if passes(passing, l.Video.Name) {
			names[l.Video.Name] = true
		}
	}
	videos, err := readVideos(t.d, slices.Collect(maps.Keys(names)))
	for i, l := range stored {
		stored[i].Video = cmp.Or(videos[l.Video.Name], l.Video)
	}
	return stored, err
}

func (t *task) handOver(index *label.Index) synth.Labels {
	var known, unwatched []synth.Known
	for _, w := range index.Windows() {
		k := index.Known(w)
		known = append(known, k)
		if !w.Watched {
			unwatched = append(unwatched, k)
		}
		if w.ListedUnder != "" {
			t.told.excerpts[w.Name] = w
		}
	}
	dropped := surplus(unwatched)
	known = slices.DeleteFunc(known, func(k synth.Known) bool { return dropped[k.Segment] })
	listed := make(map[string]bool, len(known))
	for _, k := range known {
		listed[k.Segment] = true
	}
	skipped := slices.AppendSeq(index.Answered(), maps.Keys(dropped))
	slices.Sort(skipped)
	skipped = slices.DeleteFunc(slices.Compact(skipped), func(name string) bool { return listed[name] })
	return synth.LabelsOf(known, skipped)
}

// surplus chooses, by a hash of their names, the segments beyond mostUnwatched. Each yes is kept, up to half of that.
func surplus(unwatched []synth.Known) map[string]bool {
	if len(unwatched) <= mostUnwatched {
		return nil
	}
	var yes, others []hashedName
	for _, k := range unwatched {
		name := hashedName{scatter([]byte(k.Segment)), k.Segment}
		if k.Verdict == synth.Yes {
			yes = append(yes, name)
		} else {
			others = append(others, name)
		}
	}
	slices.SortFunc(yes, hashedName.compare)
	slices.SortFunc(others, hashedName.compare)
	keptYes := min(len(yes), max(mostUnwatched/2, mostUnwatched-len(others)))
	dropped := map[string]bool{}
	for _, name := range slices.Concat(yes[keptYes:], others[mostUnwatched-keptYes:]) {
		dropped[name.Name] = true
	}
	return dropped
}
