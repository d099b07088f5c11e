package web

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"equivocal/client"
	"equivocal/fault"
)

const (
	shownAnswers  = 6
	mostProposals = 9
)

type inTask struct{ Dataset, Task string }

func (s *Server) tasks(ctx context.Context, r inDataset) ([]client.Task, error) {
	return s.browsing.Tasks(ctx, r.Dataset)
}

type taskRequest struct {
	inTask
	New      bool
	Starter  *string
	Sentence string
	Budget   *int
	Camera   string
}

// setTask makes or changes a task, and returns the notes on its starter.
func (s *Server) setTask(ctx context.Context, r taskRequest) (notes []string, err error) {
	ctx = client.WithNotices(ctx, func(note string) { notes = append(notes, note) })
	store := s.browsing.SetTask
	if r.New {
		store = s.browsing.CreateTask
	}
	err = store(ctx, r.Dataset, r.Task, client.TaskOptions{
		Starter: r.Starter, Sentence: r.Sentence, Budget: r.Budget, Filter: question{Camera: r.Camera}.selection().Filter,
	})
	return notes, err
}

func (s *Server) dropTask(ctx context.Context, r inTask) (nothing, error) {
	return nothing{}, s.browsing.DropTask(ctx, r.Dataset, r.Task, true)
}

func (s *Server) labels(ctx context.Context, r inTask) ([]client.StoredLabel, error) {
	return s.browsing.Labels(ctx, r.Dataset, r.Task)
}

type labelRequest struct {
	inTask
	client.EventMark
	Segment string
	Answer  string // "yes", "no", "skip", or "none" to take one back
	Source  client.Source
	// Corrects has the objects of an earlier yes, which this one is to replace.
	Corrects []string
	// Restore has the labels that come back with "none".
	Restore []client.StoredLabel
}

func (s *Server) label(ctx context.Context, r labelRequest) (nothing, error) {
	ctx = context.WithoutCancel(ctx) // a reload must not lose it
	label := client.Label{Segment: r.Segment, Positive: r.Answer == "yes", Source: r.Source, Objects: r.Objects, Frames: r.Frames}
	switch r.Answer {
	case "yes", "no":
		if err := s.browsing.Label(ctx, r.Dataset, r.Task, label); err != nil {
			return nothing{}, err
		}
		if len(r.Corrects) == 0 || slices.Equal(r.Corrects, r.Objects) {
			return nothing{}, nil
		}
		return nothing{}, s.browsing.UnlabelEvent(ctx, r.Dataset, r.Task, client.Label{Segment: r.Segment, Objects: r.Corrects})
	case "skip":
		return nothing{}, s.browsing.Skip(ctx, r.Dataset, r.Task, r.Segment)
	case "none":
		if err := s.browsing.UnlabelEvent(ctx, r.Dataset, r.Task, label); err != nil {
			return nothing{}, err
		}
		_, err := s.browsing.StoreLabels(ctx, r.Dataset, r.Task, r.Restore)
		return nothing{}, err
	}
	return nothing{}, fault.NotFound("answer", r.Answer, []string{"yes", "no", "skip", "none"})
}

type proposalRequest struct {
	inTask
	Segment string
}

func (s *Server) propose(ctx context.Context, r proposalRequest) (marks []client.EventMark, err error) {
	err = s.learn(ctx, func(db *client.Client) (err error) {
		marks, err = db.ProposeMarks(ctx, r.Dataset, r.Task, r.Segment)
		return err
	})
	return marks[:min(len(marks), mostProposals)], err
}

// learn waits its turn, so that one backend does all the learning and keeps what it has learned.
func (s *Server) learn(ctx context.Context, work func(*client.Client) error) error {
	select {
	case s.learner <- struct{}{}:
		defer func() { <-s.learner }()
		return work(s.learning)
	case <-ctx.Done():
		return ctx.Err()
	}
}

type nextRequest struct {
	inTask
	// If asks what would come next after this label, which is not stored.
	If *struct {
		Segment  string
		Positive bool
	}
}

// next returns the segment to label, or nil if there is none.
func (s *Server) next(ctx context.Context, r nextRequest) (*clip, error) {
	var segment string
	err := s.learn(ctx, func(db *client.Client) (err error) {
		if r.If != nil {
			segment, err = db.NextSegmentIf(ctx, r.Dataset, r.Task, r.If.Segment, r.If.Positive)
		} else {
			segment, err = db.NextSegment(ctx, r.Dataset, r.Task)
		}
		return err
	})
	if err != nil || segment == "" {
		return nil, err
	}
	return s.clip(ctx, clipRequest{Dataset: r.Dataset, Segment: segment})
}

type progress struct {
	client.Progress
	Outline *outline // of its Query
	Camera  string   // the only one that the task learns from, if there is such
}

func (s *Server) progress(ctx context.Context, r inTask) (p progress, err error) {
	err = s.learn(ctx, func(db *client.Client) (err error) {
		p.Progress, err = db.Progress(ctx, r.Dataset, r.Task, shownAnswers)
		return err
	})
	if err != nil || p.Query == "" {
		return p, err
	}
	filter, err := s.taskFilter(ctx, r)
	if cameras := filter["camera"]; len(cameras) == 1 {
		p.Camera = cameras[0]
	}
	if err == nil {
		p.Outline, err = s.outlineIn(ctx, r.Dataset, p.Query, filter)
	}
	return p, unlessRefused(err)
}

// taskFilter is nil unless the task's filter is in the driver's form, with a list for each key.
func (s *Server) taskFilter(ctx context.Context, r inTask) (filter client.Filter, err error) {
	tasks, err := s.browsing.Tasks(ctx, r.Dataset)
	for _, task := range tasks {
		if task.Name == r.Task && json.Unmarshal(task.Filter, &filter) != nil {
			return nil, nil
		}
	}
	return filter, err
}
