// Package labelling is the terminal's labelling screen: it draws a segment in characters and asks about it.
package labelling

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/labeltable"
	"equivocal/internal/parallel"
)

const interviewHelp = "answer y, n, s to skip, p to play, u to undo, or q to quit. A y confirms the proposed objects " +
	"and frames;\nto correct them add ids or letters, frames, or both, as in: y A C 120-151. With y - it marks neither"

// errQuit ends an interview. The labels are already stored.
var errQuit = errors.New("quit")

// Interview asks for a task's labels in the terminal.
type Interview struct {
	DB            *client.Client
	Dataset, Task string
	In            io.Reader
	Out           io.Writer
	// ShowRefusal shows why an answer was not taken, before the same segment is asked about again.
	ShowRefusal func(error)

	lines    *bufio.Reader
	answered []string // in this run, for undo
	again    string   // the segment whose answer was just undone
	lastBest string   // the best query, when it was last written out
}

// Run asks until the person quits or there is nothing more to ask. It stores each label as it is given.
func (v *Interview) Run(ctx context.Context) error {
	v.lines = bufio.NewReader(v.In)
	for {
		progress, err := v.DB.Progress(ctx, v.Dataset, v.Task, 0)
		if err != nil || progress.Status == client.NeedsPositive && v.again == "" {
			return err
		}
		segment := v.again
		if v.again = ""; segment == "" {
			if segment, err = v.DB.NextSegment(ctx, v.Dataset, v.Task); err != nil {
				return err
			}
		}
		if segment == "" {
			output.Note(v.Out, "\nno more questions: the budget is spent, or every segment has been asked about\n")
			return nil
		}
		v.showProgress(progress)
		if err := v.askAbout(ctx, segment); errors.Is(err, errQuit) {
			output.Note(v.Out, "")
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (v *Interview) showProgress(p client.Progress) {
	output.Note(v.Out, "")
	if p.Query != "" {
		output.Note(v.Out, "best so far: %s", output.Printable(p.Query))
	}
	if p.Query != v.lastBest && p.Query != "" {
		output.Note(v.Out, "  %s", output.Printable(p.Reading))
	}
	v.lastBest = p.Query
	output.Note(v.Out, "%s\n", Summary(p))
}

// Summary says in one line how far a task has come.
func Summary(p client.Progress) string {
	labels := output.Counted(p.Positives+p.Negatives, "label")
	return fmt.Sprintf("%s (%d positive); confidence %.2f (%.2f to %.2f); %s",
		labels, p.Positives, p.Confidence, p.ConfidenceLow, p.ConfidenceHigh, p.Advice)
}

func (v *Interview) askAbout(ctx context.Context, segment string) error {
	video, err := v.DB.SegmentTracks(ctx, v.Dataset, segment)
	if err != nil {
		return err
	}
	zones, err := v.DB.Zones(ctx, v.Dataset, client.Scope{Video: video.Name})
	if err != nil {
		return err
	}
	board := newStoryboard(segment, video, zones)
	if err := board.write(v.Out); err != nil {
		return err
	}
	proposals, err := v.DB.ProposeMarks(ctx, v.Dataset, v.Task, segment)
	if err != nil {
		return err
	}
	var proposed client.EventMark
	if len(proposals) > 0 {
		proposed = proposals[0]
		output.Note(v.Out, "\nproposed: %s; y confirms that, and ? says how to correct it", output.Printable(board.describe(proposed)))
	}
	for {
		fmt.Fprintf(v.Out, "\nDoes %s show %s? [yes, no, skip, play, undo, quit] ", output.Printable(segment), output.Printable(v.Task))
		line, err := v.readLine(ctx)
		if err != nil {
			return err
		}
		if done, err := v.obey(ctx, board, proposed, line); done || err != nil {
			return err
		}
	}
}

// obey acts on an answer, and reports whether the question is done with.
func (v *Interview) obey(ctx context.Context, board *storyboard, proposed client.EventMark, line string) (done bool, err error) {
	word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch strings.ToLower(word) {
	case "q", "quit":
		return true, errQuit
	case "p", "play":
		return false, board.play(ctx, v.Out)
	case "u", "undo":
		return v.undo(ctx)
	case "?":
		word = ""
	}
	switch verdict, _ := labeltable.ParseVerdict(word); {
	case verdict == labeltable.Undecided || verdict != labeltable.Yes && rest != "":
		output.Note(v.Out, interviewHelp)
		return false, nil
	case verdict == labeltable.Skip:
		err = v.DB.Skip(ctx, v.Dataset, v.Task, board.segment)
	case verdict == labeltable.No:
		err = v.DB.Label(ctx, v.Dataset, v.Task, client.Label{Segment: board.segment, Source: client.SourceAsked})
	default:
		err = v.confirm(ctx, board, proposed, rest)
	}
	refusal, refused := errors.AsType[*fault.Error](err)
	if refused && (refusal.Code == fault.Unknown || refusal.Code == fault.BadValue) && rest != "" {
		v.ShowRefusal(err)
		return false, nil
	}
	v.answered = append(v.answered, board.segment)
	return true, err
}

func (v *Interview) confirm(ctx context.Context, board *storyboard, proposed client.EventMark, correction string) error {
	mark, err := board.correct(proposed, correction)
	if err != nil {
		return err
	}
	return v.DB.Label(ctx, v.Dataset, v.Task, client.Label{
		Segment: board.segment, Positive: true, Source: client.SourceAsked, Objects: mark.Objects, Frames: mark.Frames,
	})
}

func (v *Interview) undo(ctx context.Context) (done bool, err error) {
	if len(v.answered) == 0 {
		output.Note(v.Out, "there is nothing to undo; --unlabel removes a label from an earlier run")
		return false, nil
	}
	v.answered, v.again = v.answered[:len(v.answered)-1], v.answered[len(v.answered)-1]
	return true, v.DB.Unlabel(ctx, v.Dataset, v.Task, v.again)
}

// readLine takes the end of the input for quitting, and does not outlast Ctrl-C.
func (v *Interview) readLine(ctx context.Context) (string, error) {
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
