// Package footage reads and writes video files, through the programs ffprobe and ffmpeg.
// Of what users supply, only paths reach their command lines, and never as options or URLs.
package footage

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/atomicfile"
	"equivocal/internal/ingest"
)

// File is a video file.
type File struct {
	Path          string // absolute
	FPS           float64
	Width, Height int     // as it is shown, after any rotation
	Seconds       float64 // from the start of the first picture to the end of the last

	index
	start                         float64 // where a player starts, on the file's clock: sound may come before the pictures
	uneven                        bool
	fastest                       float64 // the highest rate that it keeps up
	container, codec, pixelFormat string
}

// Probe finds a video file's rate and size.
func Probe(ctx context.Context, path string) (File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return File{}, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return File{}, fault.New(fault.NotReady, "there is no video file %s", path)
	}
	var out bytes.Buffer
	probe := newProgram(ctx, "ffprobe", path, append([]string{"-select_streams", "V:0", "-show_streams", "-show_format", "-of", "json"}, input(path)...))
	probe.Stdout = &out
	if err := probe.explain(probe.Run()); err != nil {
		return File{}, err
	}
	var probed struct {
		Streams []struct {
			Width, Height int
			Codec         string                       `json:"codec_name"`
			PixelFormat   string                       `json:"pix_fmt"`
			MeanRate      string                       `json:"avg_frame_rate"`
			Reordered     int                          `json:"has_b_frames"`
			BaseRate      string                       `json:"r_frame_rate"`
			SideData      []struct{ Rotation float64 } `json:"side_data_list"`
		}
		Format struct {
			Name  string `json:"format_name"`
			Start string `json:"start_time"`
		}
	}
	if err := json.Unmarshal(out.Bytes(), &probed); err != nil {
		return File{}, err
	}
	// ffmpeg would show a text file as a film of a terminal.
	if len(probed.Streams) == 0 || probed.Streams[0].Width == 0 || probed.Format.Name == "tty" {
		return File{}, fault.New(fault.BadValue, "%s holds no video", path)
	}
	stream := probed.Streams[0]
	file := File{Path: path, Width: stream.Width, Height: stream.Height, container: probed.Format.Name, codec: stream.Codec, pixelFormat: stream.PixelFormat}
	// Each of these is 0 where ffprobe does not know it.
	mean, _ := ingest.ParseRate(stream.MeanRate)
	base, _ := ingest.ParseRate(stream.BaseRate)
	file.start, _ = strconv.ParseFloat(probed.Format.Start, 64)
	if file.FPS = cmp.Or(mean, base); file.FPS == 0 {
		return File{}, fault.New(fault.BadValue, "%s has no frame rate", path)
	}
	if file.index, err = readIndex(ctx, path, file.FPS, stream.Reordered > 0); err != nil {
		return File{}, err
	}
	if len(file.times) == 0 {
		return File{}, fault.New(fault.BadValue, "%s holds no video", path)
	}
	file.measureRate()
	for _, side := range stream.SideData {
		if math.Mod(math.Abs(side.Rotation), 180) == 90 {
			file.Width, file.Height = file.Height, file.Width
		}
	}
	return file, nil
}

// measureRate believes the pictures' times before the rate that the container states.
func (f *File) measureRate() {
	if !f.stamped {
		f.start = f.times[0]
	}
	last := 1 / f.FPS
	f.fastest = f.FPS
	if timeline := f.timeline(0); timeline != nil {
		if f.uneven = timeline.Uneven(); f.uneven || !sameRate(f.FPS, timeline.MeanRate()) && timeline.At(int32(len(f.times)-1)) > 1 {
			f.FPS = timeline.MeanRate()
		}
		_, f.fastest = timeline.Rates()
		last = min(f.times[len(f.times)-1]-f.times[len(f.times)-2], 1)
	}
	f.Seconds = f.times[len(f.times)-1] - f.times[0] + last
}

// input gives the arguments that read a local file, and nothing else that the file may point to.
func input(absolutePath string) []string {
	return []string{"-protocol_whitelist", "file", "-format_whitelist", containers, "-i", "file:" + absolutePath}
}

// containers are those that hold their own pictures, unlike playlists.
const containers = "mov,matroska,avi,mpeg,mpegts,mpegvideo,flv,asf,ogg,gif,mxf,h264,hevc,m4v,mjpeg,yuv4mpegpipe,dv,ivf,nut"

// program is a run of ffmpeg or ffprobe on a file.
type program struct {
	*exec.Cmd
	ctx    context.Context
	path   string
	errors firstBytes
}

func newProgram(ctx context.Context, name, path string, args []string) *program {
	p := &program{Cmd: exec.CommandContext(ctx, name, append([]string{"-v", "error"}, args...)...), ctx: ctx, path: path}
	p.Stderr = &p.errors
	return p
}

func (p *program) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case p.ctx.Err() != nil:
		return p.ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return fault.New(fault.NotReady, "video files need %s, which is not installed", p.Args[0]).WithHint("install the package ffmpeg")
	}
	lines := strings.Split(strings.TrimSpace(string(p.errors)), "\n")
	cause := strings.TrimPrefix(lines[len(lines)-1], "file:"+p.path+": ")
	if bytes.Contains(p.errors, []byte("not on whitelist")) {
		cause = "it is not a video file"
	}
	return fault.New(fault.BadValue, "%s failed on %s: %s", p.Args[0], p.path, cmp.Or(cause, err.Error()))
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	const kept = 4096
	*b = append(*b, data[:min(len(data), kept-len(*b))]...)
	return len(data), nil
}

// encodeTo gives the arguments that write an MP4 which browsers play.
func encodeTo(absolutePath string) []string {
	return []string{"-c:v", "libx264", "-preset", "veryfast", "-crf", "22", "-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4", "-y", "file:" + absolutePath}
}

// writeWhole has write make a file under another name, so that a failure leaves nothing half done.
func writeWhole(path string, write func(absolutePath string) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(draft *os.File) error { return write(draft.Name()) })
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
