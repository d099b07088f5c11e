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
				WithHint("equivocal set %s --fps RATE", dataset)
		}
	}
	slices.SortStableFunc(events, func(x, y client.Event) int { return cmp.Compare(x.FirstFrame, y.FirstFrame) })
	out := bufio.NewWriter(a.stdout)
	out.WriteString("WEBVTT\n")
	for i, e := range events {
		video := videos[e.Video]
		fmt.Fprintf(out, "\n%d\n%s --> %s\n%s\n%s\n", i+1, cueTime(video, e.FirstFrame), cueTime(video, e.LastFrame+1),
			cueText(query), cueText(objectsCell(e.Objects).Shown()))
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

func cueTime(video client.Video, frame int) string {
	ms := int64(math.Round(max(0, float64(frame)-float64(video.StartFrame)) / video.FPS * 1000))
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}

// cueText keeps users' text from ending the cue or becoming markup.
func cueText(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(output.Printable(output.OneLine(text)))
}
