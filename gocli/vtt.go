package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/hint"
	"equivocal/internal/report"
)

// printSubtitles writes the events of one video as WebVTT, timed from the start of its footage.
func (a *app) printSubtitles(ctx context.Context, db *client.Client, dataset, query string, events []client.Event) error {
	videos, err := videosByName(ctx, db, dataset)
	if err != nil {
		return err
	}
	for _, e := range events {
		if e.Video != events[0].Video {
			return fault.New(fault.BadValue, "a WebVTT file is for one video, and there are events in both %q and %q", events[0].Video, e.Video).
				WithHint("choose one with --video")
		}
		if videos[e.Video].FPS == 0 {
			return fault.New(fault.NotReady, "video %q has no frame rate, so its events have no times", e.Video).
				WithHint("%s", hint.Set(dataset, hint.FPS()+hint.Video(e.Video)))
		}
	}
	slices.SortStableFunc(events, func(x, y client.Event) int { return cmp.Compare(x.FirstFrame, y.FirstFrame) })
	var seconds func(frame int) float64
	if len(events) > 0 {
		seconds = a.footageSeconds(ctx, videos[events[0].Video])
	}
	out := bufio.NewWriter(a.stdout)
	out.WriteString("WEBVTT\n")
	for i, e := range events {
		fmt.Fprintf(out, "\n%d\n%s --> %s\n%s\n%s\n", i+1, cueTime(seconds(e.FirstFrame)), cueTime(seconds(e.LastFrame+1)),
			cueText(query), cueText(objectsCell(&e).Shown()))
	}
	return out.Flush()
}

func videosByName(ctx context.Context, db *client.Client, dataset string) (map[string]client.Video, error) {
	videos, err := db.ListVideos(ctx, dataset)
	byName := make(map[string]client.Video, len(videos))
	for _, video := range videos {
		byName[video.Name] = video
	}
	return byName, err
}

// footageSeconds says when a player of a video's footage shows a frame.
func (a *app) footageSeconds(ctx context.Context, video client.Video) func(frame int) float64 {
	if video.Footage != "" {
		aligned, err := report.Films{}.Of(ctx, video)
		if err == nil {
			return func(frame int) float64 { return aligned.Seconds(int32(frame)) }
		}
		a.note("note: the cues go by the tracks' frame rate, and not by the footage: %v", err)
	}
	return func(frame int) float64 { return (float64(frame) - float64(video.StartFrame)) / video.FPS }
}

func cueTime(seconds float64) string {
	ms := int64(math.Round(max(0, seconds) * 1000))
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}

// cueText keeps users' text from ending the cue or becoming markup.
func cueText(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(output.Printable(output.OneLine(text)))
}
