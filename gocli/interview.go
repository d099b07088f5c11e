package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/formats"
	"equivocal/internal/parallel"
)

const interviewHelp = "answer y (or y and the ids of the objects involved), n, s to skip, p to play, u to undo, or q to quit"

// errQuit ends an interview. The labels are already stored.
var errQuit = errors.New("quit")

// interview asks for a task's labels in the terminal.
type interview struct {
	taskRef
	lines    *bufio.Reader
	answered []string // in this run, for undo
	again    string   // the segment whose answer was just undone
	shown    string   // the best query, when it was last written out
}

func newInterview(task taskRef) *interview {
	return &interview{taskRef: task, lines: bufio.NewReader(task.stdin)}
}

func (v *interview) run(ctx context.Context) error {
	for {
		progress, err := v.db.Progress(ctx, v.dataset, v.task, 0)
		if err != nil || progress.Status == client.NeedsPositive && v.again == "" {
			return err
		}
		segment := v.again
		if v.again = ""; segment == "" {
			if segment, err = v.db.NextSegment(ctx, v.dataset, v.task); err != nil {
				return err
			}
		}
		if segment == "" {
			v.note("\nno more questions: the budget is spent, or every segment has been asked about\n")
			return nil
		}
		v.showProgress(progress)
		if err := v.askAbout(ctx, segment); errors.Is(err, errQuit) {
			v.note("")
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (v *interview) showProgress(p client.Progress) {
	v.note("")
	if p.Query != "" {
		v.note("best so far: %s", printable(p.Query))
	}
	if p.Query != v.shown && p.Query != "" {
		v.note("  %s", printable(p.Reading))
	}
	v.shown = p.Query
	v.note("%s\n", summary(p))
}

func (v *interview) askAbout(ctx context.Context, segment string) error {
	video, err := v.db.SegmentTracks(ctx, v.dataset, segment)
	if err != nil {
		return err
	}
	zones, err := v.db.Zones(ctx, v.dataset, client.Scope{Video: video.Name})
	if err != nil {
		return err
	}
	board := newStoryboard(segment, video, zones)
	if err := board.write(v.stderr); err != nil {
		return err
	}
	for {
		fmt.Fprintf(v.stderr, "\nDoes %s show %s? [yes, no, skip, play, undo, quit] ", printable(segment), printable(v.task))
		line, err := v.readLine(ctx)
		if err != nil {
			return err
		}
		if done, err := v.obey(ctx, board, line); done || err != nil {
			return err
		}
	}
}

// obey acts on an answer, and reports whether the question is done with.
func (v *interview) obey(ctx context.Context, board *storyboard, line string) (done bool, err error) {
	word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch strings.ToLower(word) {
	case "q", "quit":
		return true, errQuit
	case "p", "play":
		return false, board.play(ctx, v.stderr)
	case "u", "undo":
		return v.undo(ctx)
	case "?":
		word = ""
	}
	switch verdict, _ := formats.ParseVerdict(word); {
	case verdict == formats.Undecided || verdict != formats.Yes && rest != "":
		v.note(interviewHelp)
		return false, nil
	case verdict == formats.Skip:
		err = v.db.Skip(ctx, v.dataset, v.task, board.segment)
	default:
		err = v.db.Label(ctx, v.dataset, v.task, client.Label{
			Segment: board.segment, Positive: verdict == formats.Yes, Source: client.SourceAsked, Objects: board.ids(formats.ParseIDs(rest)),
		})
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.Unknown && rest != "" {
		v.printError(err)
		return false, nil
	}
	v.answered = append(v.answered, board.segment)
	return true, err
}

func (v *interview) undo(ctx context.Context) (done bool, err error) {
	if len(v.answered) == 0 {
		v.note("there is nothing to undo; --unlabel removes a label from an earlier run")
		return false, nil
	}
	v.answered, v.again = v.answered[:len(v.answered)-1], v.answered[len(v.answered)-1]
	return true, v.db.Unlabel(ctx, v.dataset, v.task, v.again)
}

// readLine takes the end of the input for quitting, and does not outlast Ctrl-C.
func (v *interview) readLine(ctx context.Context) (string, error) {
	var line string
	read := parallel.Go(func() (err error) {
		line, err = v.lines.ReadString('\n')
		return err
	})
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-read:
		if !errors.Is(err, io.EOF) {
			return line, err
		}
		if line == "" {
			return "", errQuit
		}
		return line, nil
	}
}
