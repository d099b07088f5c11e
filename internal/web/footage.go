package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"equivocal/fault"
)

const (
	footagePatience = time.Second
	footageChunk    = 2 << 20 // bytes
)

type inVideo struct{ Dataset, Video string }

// playable returns the file to send for a video's footage, or "" while it is being converted.
// Requests name videos and never paths, so only linked footage can be had.
func (s *Server) playable(ctx context.Context, r inVideo) (string, error) {
	video, err := s.browsing.Video(ctx, r.Dataset, r.Video)
	if err != nil {
		return "", err
	}
	if video.Footage == "" {
		return "", fault.New(fault.NotReady, "video %q has no footage", r.Video)
	}
	reel, err := s.library.reel(video.Footage)
	if err != nil {
		return "", err
	}
	select {
	case <-reel.ready:
		return reel.path, reel.err
	case <-time.After(footagePatience):
		return "", nil
	}
}

// footage reports whether a video's footage is ready to play.
func (s *Server) footage(ctx context.Context, r inVideo) (bool, error) {
	path, err := s.playable(ctx, r)
	return path != "", err
}

func (s *Server) serveFootage(w http.ResponseWriter, r *http.Request) {
	path, err := s.playable(r.Context(), inVideo{r.FormValue("dataset"), r.FormValue("video")})
	if path == "" || err != nil {
		refuse(w, cmp.Or[error](err, fault.New(fault.NotReady, "the footage is still being converted")))
		return
	}
	// A browser opens six connections to a server, and a video that asks for the rest of its file would keep one.
	if from, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(r.Header.Get("Range"), "bytes="), "-"), 10, 62); err == nil && from >= 0 {
		r.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", from, from+footageChunk-1))
	}
	w.Header().Set("Cache-Control", "private, no-cache")
	http.ServeFile(w, r, path)
}
