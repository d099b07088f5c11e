package web_test

import (
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// completer loads the page's completion with a dataset's vocabulary, as globals.
const completer = `(async () => {
	const {api} = await import('./lib/api.js');
	const request = {Dataset: 'd'};
	window.completion = await import('./query/completion.js');
	window.vocabulary = {words: await api('vocabulary', request), contents: await api('dataset', request)};
	return true;
})()`

func TestCompletionFollowsTheDefinitions(t *testing.T) {
	video := still("v", "1", "near", 10) // a class that can only be asked for through Attribute
	video.Objects[0].Properties = append(video.Objects[0].Properties,
		tracks.Attribute{Key: "heading", Value: "home"}, tracks.Attribute{Key: "marking", Value: "line"})
	video.Objects[0].Numbers = []tracks.Numbers{{Name: "nose_x", Values: video.Objects[0].X1}, {Name: "nose_y", Values: video.Objects[0].Y1}}
	db := databaseWith(t, "d", video)
	db.Exec("select equivocal.set_zone('d', 'yard', '[[0, 0], [90, 0], [0, 90]]')")
	db.Exec("select equivocal.set_line('d', 'gate', '[[0, 0], [90, 90]]')")
	s, b := serve(t, db), newTab(t)
	b.open(s, "ask", "dataset", "d")
	evaluate[bool](b, "%s", completer)

	offered := pgtest.Value[int](db, "select count(*) from equivocal.predicates('d')") + len(query.Keywords) + len(predicate.Folds)
	if got := call[[]struct{ Name string }](s, "vocabulary", `{"Dataset": "d"}`); len(got) != offered {
		t.Errorf("the vocabulary has %d words, want %d", len(got), offered)
	}
	for name, want := range map[string]string{
		"Far": "Far(a, b)|", "Crosses": "Crosses(a, '|')", "Attribute": "Attribute(a, '|', '')",
		"NumberAbove": "NumberAbove(a, '|', t)", "Marking": "Marking(a, '|')", "Gap": "Gap(|)",
		"Speed": "Speed(a) > |", "Mean": "Mean(|)",
	} {
		const inserted = "completion.insertionOf(vocabulary.words.findLast(w => w.Name === %q), '', vocabulary.contents)"
		if got := strings.Join(evaluate[[]string](b, inserted, name), "|"); got != want {
			t.Errorf("%s inserts %s, want %s", name, got, want)
		}
	}
	for typed, want := range map[string][]string{
		"Inside(a, '":               {"yard"},
		"Crosses(a, '":              {"gate"},
		"Crosses(a, 'gate', '":      {"left", "right"},
		"Heading(a, '":              predicate.Lookup("Heading").Texts[0].Choices,
		"Facing(a, b, '":            predicate.Lookup("Facing").Texts[0].Choices,
		"Speed(a.":                  {"nose"},
		"Marking(a, '":              {"line"},
		"Attribute(a, '":            {"class", "heading", "marking"},
		"Attribute(a, 'heading', '": {"home"},
	} {
		got := evaluate[[]string](b, "completion.suggest(%q, %d, vocabulary).map(s => s.name)", typed, len(typed))
		if !slices.Equal(got, want) {
			t.Errorf("after %s it suggests %q, want %q", typed, got, want)
		}
	}
}
