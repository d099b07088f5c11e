package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"equivocal/client"
)

// BenchmarkCalls times the calls that the page makes, over HTTP. Run it with -benchtime 10x -v: up to ten rounds ask
// nothing twice, so that no answer comes from the result cache.
func BenchmarkCalls(b *testing.B) {
	db, truth := longStreet(b)
	startTask(db, "timed", truth)
	timer := &callTimer{served: serve(b, db), times: map[string][]time.Duration{}}
	for round := 0; b.Loop(); round++ {
		timer.ask(round, truth)
		timer.teach(truth)
		timer.teach(truth)
	}
	b.ReportMetric(0, "ns/op")
	var table strings.Builder
	for _, name := range timer.names {
		sorted := slices.Sorted(slices.Values(timer.times[name]))
		fmt.Fprintf(&table, "\n%-34s first %9v  median %9v  slowest %9v",
			name, timer.times[name][0], sorted[len(sorted)/2], slices.Max(sorted))
	}
	b.Log(table.String())
}

// callTimer makes the page's calls, and keeps their times.
type callTimer struct {
	*served
	names []string // in order of first use
	times map[string][]time.Duration
}

// time posts some JSON members, which are ASCII, and returns the segment of a clip in the response.
func (c *callTimer) time(name, endpoint, members string, args ...any) (segment string) {
	request := fmt.Sprintf(`{"Dataset": "street", %s}`, fmt.Sprintf(members, args...))
	start := time.Now()
	reply := call[struct{ Segment client.Segment }](c.served, endpoint, request)
	if c.times[name] == nil {
		c.names = append(c.names, name)
	}
	c.times[name] = append(c.times[name], time.Since(start).Round(10*time.Microsecond))
	return reply.Segment.Name
}

func (c *callTimer) ask(round int, segments []string) {
	colors, classes := []string{"red", "blue", "white", "black", "green"}, []string{"car", "van"}
	c.time("a page of segments", "segments", `"After": {"Video": "street-%04d"}`, round)
	c.time("a segment's tracks", "clip", `"Segment": %q`, segments[round%len(segments)])
	query := fmt.Sprintf("Bus(a), Cyclist(b), Far(a, b); Duration(Near(a, b), %d)", round+1)
	c.time("a query's first page", "find", `"Text": %q`, query)
	c.time("its chart", "count", `"Text": %q`, query)
	c.time("its verdicts", "count-verdicts", `"Text": %q`, query)
	c.time("its timeline", "ethogram", `"Text": %q`, query)
	c.time("the tables of a site", "tables", `"Arms": []`)
	c.time("a sentence's first page", "search", `"Text": "a %s %s overtakes a cyclist"`,
		colors[round%len(colors)], classes[round/len(colors)%len(classes)])
}

func (c *callTimer) teach(truth []string) {
	segment := c.time("the next segment, with its tracks", "next", `"Task": "timed"`)
	c.time("the best query", "progress", `"Task": "timed"`)
	for _, positive := range []bool{false, true} {
		c.time("a segment fetched ahead", "next",
			`"Task": "timed", "If": {"Segment": %q, "Positive": %t}`, segment, positive)
	}
	answer := "no"
	if slices.Contains(truth, segment) {
		answer = "yes"
	}
	c.time("a label", "label", `"Task": "timed", "Segment": %q, "Answer": %q`, segment, answer)
}
