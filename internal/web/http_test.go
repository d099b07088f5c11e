package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

type clip struct {
	Segment     client.Segment
	First, Last int
	Tracks      []struct{ Frames []int }
}

func TestOnlyTheOwnPageIsAnswered(t *testing.T) {
	s := serve(t, databaseWith(t, "secret", still("v", "1", "car", 10)), "--allow-host", "lab.example")
	printed, err := url.Parse(s.address)
	must(t, err)
	root := "http://" + printed.Host
	for _, c := range []struct {
		name, url string
		headers   []string
		want      int
	}{
		{"the printed address", s.address, nil, http.StatusOK},
		{"its own origin", s.address, []string{"Origin", root}, http.StatusOK},
		{"a tunnel", s.address, []string{"Host", "localhost:9000", "Origin", "http://localhost:9000"}, http.StatusOK},
		{"an allowed name", s.address, []string{"Host", "LAB.example"}, http.StatusOK},
		{"no token", root + "/", nil, http.StatusForbidden},
		{"part of the token", root + printed.Path[:10] + "/", nil, http.StatusForbidden},
		{"another name", s.address, []string{"Host", "other.example"}, http.StatusForbidden},
		{"another origin", s.address, []string{"Origin", "http://other.example"}, http.StatusForbidden},
		{"another port's origin", s.address, []string{"Origin", "http://127.0.0.1:1"}, http.StatusForbidden},
	} {
		got := s.fetch(http.MethodPost, c.url+"api/datasets", "{}", c.headers...)
		if got.status != c.want || strings.Contains(got.body, "secret") != (c.want == http.StatusOK) {
			t.Errorf("%s: %d %s", c.name, got.status, got.body)
		}
	}
	if got := s.fetch(http.MethodGet, strings.TrimSuffix(s.address, "/"), ""); !strings.Contains(got.body, "<title>equivocal") {
		t.Errorf("without the last slash: %d %s", got.status, got.body)
	}
	for _, request := range []string{"", `{"Dataset": 1}`, `{"Path": "x"}`, `{"Dataset": "secret", "Video": "v", "First": 900, "Last": -5}`} {
		if got := s.fetch(http.MethodPost, s.address+"api/clip", request); got.status != http.StatusBadRequest {
			t.Errorf("%q: %d %s", request, got.status, got.body)
		}
	}
}

func TestOnlyLinkedVideoFilesAreServed(t *testing.T) {
	filmed, mislinked := still("filmed", "1", "car", 20), still("mislinked", "1", "car", 20)
	filmed.Footage, mislinked.Footage = film(t), pgtest.WriteFile(t, "notes.mp4", "private notes")
	s := serve(t, databaseWith(t, "d", filmed, mislinked, still("bare", "1", "car", 20)))
	footage := func(video string, headers ...string) response {
		return s.fetch(http.MethodGet, s.address+"footage?"+url.Values{"dataset": {"d"}, "video": {video}}.Encode(), "", headers...)
	}
	for ready := false; !ready; {
		ready = call[*[]float64](s, "footage", `{"Dataset": "d", "Video": "filmed", "First": 1, "Last": 2}`) != nil
	}
	if got := footage("filmed", "Range", "bytes=4-"); got.status != http.StatusPartialContent || !strings.HasPrefix(got.body, "ftyp") {
		t.Errorf("the converted file: %d %.40q", got.status, got.body)
	}
	for _, video := range []string{"mislinked", "bare", filmed.Footage} {
		if got := footage(video); got.status != http.StatusBadRequest || strings.Contains(got.body, "private") {
			t.Errorf("%s: %d %.200s", video, got.status, got.body)
		}
	}
}

func TestCalls(t *testing.T) {
	db := street(t)
	s := serve(t, db)
	const query = "Bus(a), Near(a, b)"

	t.Run("pages hold every segment once", func(t *testing.T) {
		var names []string
		for after, more := (client.Segment{}), true; more; {
			page := call[struct {
				Items []client.Segment
				More  bool
			}](s, "segments", fmt.Sprintf(`{"Dataset": "street", "After": {"Video": %q, "FirstFrame": %d}}`, after.Video, after.FirstFrame))
			for _, after = range page.Items {
				names = append(names, after.Name)
			}
			more = page.More
		}
		if want := pgtest.Column[string](db, "select segment from equivocal.segments order by video, first_frame"); !slices.Equal(names, want) {
			t.Errorf("got %d segments, want %d", len(names), len(want))
		}
	})

	t.Run("an event across a cut plays whole, and is labelled where most of it is", func(t *testing.T) {
		got := call[clip](s, "clip", `{"Dataset": "street", "Video": "street-0000", "First": 145, "Last": 170}`)
		if got.Segment.Name != "street-0000:150" || got.First != 135 || got.Last != 199 || len(got.Tracks) == 0 {
			t.Errorf("got %s, frames %d to %d", got.Segment.Name, got.First, got.Last)
		}
	})

	t.Run("a download is what find prints", func(t *testing.T) {
		request := `{"Dataset": "street", "Text": "` + query + `", "Verdict": "none", "SortBy": "max X(a)"}`
		for _, format := range []string{"csv", "json"} {
			got := s.fetch(http.MethodGet, s.address+"events?"+url.Values{"request": {request}, "format": {format}}.Encode(), "")
			want := db.CLI("find", "street", query, "--verdict", "none", "--sort", "max X(a)", "--output", format).OK()
			if strings.TrimSpace(got.body) != want || strings.Count(want, "\n") < 5 {
				t.Errorf("got %.200s, want %.200s", got.body, want)
			}
		}
	})

	t.Run("a segment fetched ahead is the one that follows, and stores nothing", func(t *testing.T) {
		const task = `"Dataset": "street", "Task": "t"`
		db.Exec("select equivocal.create_task('street', 't', effort => 0.1)")
		db.Exec("select equivocal.label('street', 't', segment, true) from equivocal.find_segments('street', $1) limit 2", query)
		asked := call[clip](s, "next", "{"+task+"}").Segment.Name
		for _, answer := range []string{"no", "yes", "no"} {
			ahead := map[string]string{}
			for _, supposed := range []string{"no", "yes"} {
				ahead[supposed] = call[clip](s, "next", fmt.Sprintf(`{%s, "If": {"Segment": %q, "Positive": %t}}`, task, asked, supposed == "yes")).Segment.Name
			}
			if pgtest.Value[bool](db, "select exists (select from equivocal.labels where segment = $1)", asked) {
				t.Fatalf("%s has a label that nobody gave", asked)
			}
			call[struct{}](s, "label", fmt.Sprintf(`{%s, "Segment": %q, "Answer": %q}`, task, asked, answer))
			if asked = call[clip](s, "next", "{"+task+"}").Segment.Name; asked != ahead[answer] {
				t.Errorf("after a %s came %s, not %s", answer, asked, ahead[answer])
			}
		}
	})
}
