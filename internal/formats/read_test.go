package formats

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// job is an import's options. Its second tables are given as text.
type job struct {
	ingest                    ingest.Options
	read                      Options
	columns                   string
	attributes, relationships string
}

type result struct {
	videos []*tracks.Video
	notes  string
	err    error
}

func saved(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func sample(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// text imports one file, named street.txt.
func (j job) text(t testing.TB, content string) result {
	t.Helper()
	return j.paths(t, saved(t, "street.txt", content))
}

func (j job) paths(t testing.TB, paths ...string) (r result) {
	t.Helper()
	c := ingest.New(j.ingest)
	defer c.Close()
	j.read.Table.Columns, r.err = ingest.ParseColumns(j.columns)
	if r.err == nil && j.attributes != "" {
		r.err = ReadAttributes(t.Context(), c, saved(t, "attributes.txt", j.attributes), j.read)
	}
	if r.err == nil && j.relationships != "" {
		r.err = ReadRelationships(t.Context(), c, saved(t, "relationships.txt", j.relationships), j.read)
	}
	if r.err == nil {
		r.err = Read(t.Context(), c, paths, j.read)
	}
	if r.err != nil {
		return r
	}
	for video, err := range c.Videos(t.Context()) {
		if r.err = err; err == nil {
			r.videos = append(r.videos, video)
		}
	}
	r.notes = strings.Join(c.Report.Notes(), "\n")
	return r
}

// objects returns the objects of the first video.
func (r result) objects(t *testing.T) []tracks.Object {
	t.Helper()
	if r.err != nil {
		t.Fatal(r.err)
	}
	return r.videos[0].Objects
}

// has checks the first video's objects, each written as its class and then frame:x1,y1,x2,y2 for each box.
func (r result) has(t *testing.T, want string) result {
	t.Helper()
	var objects []string
	for _, o := range r.objects(t) {
		words := []string{strings.ToLower(o.Property(tracks.Class))}
		for i, frame := range o.Frames {
			words = append(words, fmt.Sprintf("%d:%.9g,%.9g,%.9g,%.9g", frame, o.X1[i], o.Y1[i], o.X2[i], o.Y2[i]))
		}
		objects = append(objects, strings.TrimSpace(strings.Join(words, " ")))
	}
	equal(t, strings.Join(objects, "; "), want)
	return r
}

func (r result) noted(t *testing.T, want ...string) result {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(r.notes, text) {
			t.Errorf("the notes lack %q:\n%s\nerror: %v", text, r.notes, r.err)
		}
	}
	return r
}

func (r result) refused(t *testing.T, want ...string) {
	t.Helper()
	for _, text := range want {
		if r.err == nil || !strings.Contains(r.err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", r.err, text)
		}
	}
}

func equal[T any](t *testing.T, got T, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

// street is what every file in testdata holds, in a frame of 1000x500.
const street = "car 1:100.5,200,300.5,300 2:150.5,200,350.5,300 3:200.5,200,400.5,300; pedestrian 1:600,100,650,250 2:600,125,650,275"

var sized = job{ingest: ingest.Options{Width: 1000, Height: 500}}
