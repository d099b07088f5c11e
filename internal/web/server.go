// Package web serves the page: the files in page/, and the driver's calls as JSON.
//
// Everything lies under a path that starts with a random token, so only who has
// the URL can reach it, and no cookie can leak to another server on the same host.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"io"
	"io/fs"
	"net/http"

	"equivocal/client"
)

//go:embed page
var files embed.FS

// Options configure a Server.
type Options struct {
	Database string   // its URL
	Cache    string   // a folder for converted footage
	Hosts    []string // names by which the page may be reached, besides localhost and addresses
	// WriteEvents writes a download, as "csv" or "json".
	WriteEvents func(out io.Writer, format string, events []client.Event, measures []string) error
}

// Server is the page's http.Handler.
type Server struct {
	http.Handler
	options Options
	token   string
	// A backend keeps the segments that it has matched and the task that it has learned, and a pool
	// hands out the backend that was used last. So each kind of work has a pool of its own.
	browsing, asking, learning *client.Client
	learner                    chan struct{} // held while a call uses learning
	library                    *library
}

// Open connects to the database.
func Open(ctx context.Context, options Options) (*Server, error) {
	s := &Server{options: options, token: rand.Text(), learner: make(chan struct{}, 1), library: newLibrary(ctx, options.Cache)}
	for _, pool := range []**client.Client{&s.browsing, &s.asking, &s.learning} {
		var err error
		if *pool, err = client.Connect(ctx, options.Database); err != nil {
			s.Close()
			return nil, err
		}
	}
	page, err := fs.Sub(files, "page")
	s.Handler = s.guard(s.routes(page))
	return s, err
}

// Path is where the page is. It is the secret that admits a browser.
func (s *Server) Path() string { return "/" + s.token + "/" }

// Close stops converting footage, and disconnects.
func (s *Server) Close() {
	s.library.close()
	for _, pool := range []*client.Client{s.browsing, s.asking, s.learning} {
		if pool != nil {
			pool.Close()
		}
	}
}

func (s *Server) routes(page fs.FS) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /footage", s.serveFootage)
	mux.Handle("GET /events", download(s.downloadEvents))
	mux.Handle("GET /report", download(s.downloadReport))
	for name, handler := range map[string]http.Handler{
		"datasets": call(s.datasets), "sizes": call(s.sizes), "dataset": call(s.dataset), "vocabulary": call(s.vocabulary),
		"segments": call(s.segments), "videos": call(s.videos), "clip": call(s.clip), "footage": call(s.footage),

		"outline": call(s.outline), "find": call(s.find), "count": call(s.count), "search": call(s.search),
		"explain": call(s.explain), "save-query": call(s.saveQuery), "drop-query": call(s.dropQuery),

		"review": call(s.review), "count-verdicts": call(s.countVerdicts), "add-verdicts": call(s.addVerdicts),
		"measure": call(s.measure), "ethogram": call(s.ethogram), "tables": call(s.tables),

		"tasks": call(s.tasks), "set-task": call(s.setTask), "drop-task": call(s.dropTask), "labels": call(s.labels),
		"label": call(s.label), "next": call(s.next), "propose": call(s.propose), "progress": call(s.progress),

		"site": call(s.site), "set-zone": call(s.setZone), "drop-zone": call(s.dropZone),
		"calibrate": call(s.calibrate), "drop-calibration": call(s.dropCalibration),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
	return mux
}
