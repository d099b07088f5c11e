package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/tracks"
)

const (
	footagePatience = time.Second
	footageChunk    = 2 << 20 // bytes
)

type inVideo struct{ Dataset, Video string }

// playable returns a video's footage, or nil while it is being converted.
// Requests name videos and never paths, so only linked footage can be had.
func (s *Server) playable(ctx context.Context, r inVideo) (*reel, client.Video, error) {
	video, err := s.browsing.Video(ctx, r.Dataset, r.Video)
	if err != nil {
		return nil, video, err
	}
	if video.Footage == "" {
		return nil, video, fault.New(fault.NotReady, "video %q has no footage", r.Video)
	}
	reel, err := s.library.reel(video.Footage)
	if err != nil {
		return nil, video, err
	}
	select {
	case <-reel.ready:
		return reel, video, reel.err
	case <-time.After(footagePatience):
		return nil, video, nil
	}
}

type inFrames struct {
	inVideo
	First, Last int32
}

// footage returns the time at which a browser shows each frame that the footage has, or nil until that is ready to play.
func (s *Server) footage(ctx context.Context, r inFrames) (*[]float64, error) {
	reel, video, err := s.playable(ctx, r.inVideo)
	if reel == nil || err != nil {
		return nil, err
	}
	aligned := reel.file.Align(video.Info(), *cmp.Or(video.Last, new(int32)))
	const longest = 1 << 20
	first := max(0, r.First)
	return new(aligned.BrowserSeconds(tracks.Span{First: first, Last: first + min(r.Last-first, longest)})), nil
}

func (s *Server) serveFootage(w http.ResponseWriter, r *http.Request) {
	reel, _, err := s.playable(r.Context(), inVideo{r.FormValue("dataset"), r.FormValue("video")})
	if reel == nil || err != nil {
		refuse(w, cmp.Or[error](err, fault.New(fault.NotReady, "the footage is still being converted")))
		return
	}
	// A browser opens six connections to a server, and a video that asks for the rest of its file would keep one.
	if from, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(r.Header.Get("Range"), "bytes="), "-"), 10, 62); err == nil && from >= 0 {
		r.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", from, from+footageChunk-1))
	}
	w.Header().Set("Cache-Control", "private, no-cache")
	http.ServeFile(w, r, reel.path)
}
