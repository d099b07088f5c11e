package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/calibration"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

const (
	pageDataset = "bench-page"
	pageTask    = "timed"
	pageRepeats = 10
	pageLabels  = 20
)

func benchPageCommand(a *app) *cobra.Command {
	var segments int
	var keep bool
	command := &cobra.Command{
		Use:   "page",
		Short: "Time the calls that the page makes, over HTTP, on a generated street",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			ctx := command.Context()
			db, err := a.connect(ctx)
			if err != nil {
				return err
			}
			if _, err := db.Dataset(ctx, pageDataset); err == nil {
				return fault.New(fault.Duplicate, "there already is a dataset %q", pageDataset).WithHint("equivocal drop %s", pageDataset)
			}
			a.note("generating about %s", output.Counted(segments, "segment"))
			if _, err := db.Import(ctx, pageDataset, streetOf(segments), client.ImportOptions{}); err != nil {
				return err
			}
			if !keep {
				defer func() { err = errors.Join(err, db.Drop(context.WithoutCancel(ctx), pageDataset, true)) }()
			}
			return a.benchPage(ctx, db)
		},
	}
	command.Flags().IntVar(&segments, "segments", 10_000, "about how many segments to generate: `N`")
	command.Flags().BoolVar(&keep, "keep", false, "keep the dataset "+pageDataset)
	return command
}

// streetOf films the demo's street, at fewer frames a second.
func streetOf(segments int) func(func(*tracks.Video, error) bool) {
	const perVideo, seconds = 120, 600
	return func(yield func(*tracks.Video, error) bool) {
		for i := range (segments + perVideo - 1) / perVideo {
			if !yield(streetsim.Generate(streetsim.Options{Seconds: seconds, FPS: 10}, i), nil) {
				return
			}
		}
	}
}

// pageTimer makes the page's calls, and keeps their times and the first error.
type pageTimer struct {
	ctx     context.Context
	address string
	names   []string
	times   map[string][]float64 // milliseconds
	err     error
}

// time posts some JSON members, which are ASCII, and returns the segment of a clip in the response.
func (p *pageTimer) time(name, call, members string, args ...any) (segment string) {
	if p.err != nil {
		return ""
	}
	body := fmt.Sprintf(`{"Dataset": %q, %s}`, pageDataset, fmt.Sprintf(members, args...))
	request, err := http.NewRequestWithContext(p.ctx, http.MethodPost, p.address+"api/"+call, strings.NewReader(body))
	if p.err = err; err != nil {
		return ""
	}
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	if p.err = err; err != nil {
		return ""
	}
	defer response.Body.Close()
	var reply struct {
		Segment client.Segment
		Message string
	}
	if p.err = json.NewDecoder(response.Body).Decode(&reply); response.StatusCode != http.StatusOK {
		p.err = fmt.Errorf("%s: %s", call, reply.Message)
	}
	if p.times[name] == nil {
		p.names = append(p.names, name)
	}
	p.times[name] = append(p.times[name], time.Since(start).Seconds()*1000)
	return reply.Segment.Name
}

func (a *app) benchPage(ctx context.Context, db *client.Client) error {
	if _, err := db.Calibrate(ctx, pageDataset, client.Scope{}, calibration.Survey(streetsim.Marks())); err != nil {
		return err
	}
	truth, err := db.FindSegments(ctx, pageDataset, demoTruth)
	if err == nil && len(truth) < demoExamples {
		err = fault.New(fault.BadValue, "so few segments hardly show the event to learn").WithHint("give --segments 1000 or more")
	}
	if err == nil {
		err = taskRef{app: a, db: db, dataset: pageDataset, task: pageTask}.startDemoTask(ctx, truth)
	}
	if err != nil {
		return err
	}
	page, err := a.openPage(ctx, nil)
	if err != nil {
		return err
	}
	server := httptest.NewServer(page)
	defer server.Close()
	p := &pageTimer{ctx: ctx, address: server.URL + page.Path(), times: map[string][]float64{}}
	p.timeAsking(truth)
	p.timeTeaching(truth)
	if p.err != nil {
		return p.err
	}
	r := output.NewTable("call", "times", "first_ms", "median_ms", "slowest_ms")
	for _, name := range p.names {
		sorted := slices.Sorted(slices.Values(p.times[name]))
		r.Add(output.Text(name), output.Int(len(sorted)), output.Float(p.times[name][0], 1), output.Float(sorted[len(sorted)/2], 1), output.Float(slices.Max(sorted), 1))
	}
	return a.print(r)
}

// timeAsking asks something new each time, so that no answer comes from the result cache.
func (p *pageTimer) timeAsking(segments []string) {
	colors := []string{"red", "blue", "white", "black", "green"}
	for i := range pageRepeats {
		p.time("a page of segments", "segments", `"After": {"Video": "street-%04d"}`, i)
		p.time("a segment's tracks", "clip", `"Segment": %q`, segments[i%len(segments)])
		query := fmt.Sprintf("Bus(a), Cyclist(b), Far(a, b); Duration(Near(a, b), %d)", i+1)
		p.time("a query's first page", "find", `"Text": %q`, query)
		p.time("its chart", "count", `"Text": %q`, query)
		p.time("a sentence's first page", "search", `"Text": "a %s %s overtakes a cyclist"`, colors[i%len(colors)], []string{"car", "van"}[i/len(colors)%2])
	}
}

func (p *pageTimer) timeTeaching(truth []string) {
	for range pageLabels {
		segment := p.time("the next segment, with its tracks", "next", `"Task": %q`, pageTask)
		p.time("the best query", "progress", `"Task": %q`, pageTask)
		for _, positive := range []bool{false, true} {
			p.time("a segment fetched ahead", "next", `"Task": %q, "If": {"Segment": %q, "Positive": %t}`, pageTask, segment, positive)
		}
		p.time("a label", "label", `"Task": %q, "Segment": %q, "Answer": %q`, pageTask, segment, output.Bool(slices.Contains(truth, segment)).Shown())
	}
}
