package formats

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"equivocal/internal/ingest"
)

const namedFrames = "the frame is the number in the picture's name"

// longestStride is the most frames from one labelled picture to the next. Names further apart count something else.
const longestStride = 30

// pictureNumbers returns the numbers in the names of one video's pictures, or nil unless they are one numbered series.
func pictureNumbers(names []string) []int64 {
	var numbers []int64
	var series string
	for i, name := range names {
		picture, ok := ingest.ParsePicture(name)
		if !ok || i > 0 && picture.Series != series {
			return nil
		}
		numbers, series = append(numbers, picture.Number), picture.Series
	}
	return numbers
}

// skipsFrames reports whether pictures that are listed in order are every few frames of their video.
func skipsFrames(numbers, positions []int64) bool {
	skips, smallest := false, int64(longestStride+1)
	for i := 1; i < len(numbers); i++ {
		step := numbers[i] - numbers[i-1]
		skips, smallest = skips || step > positions[i]-positions[i-1], min(smallest, step)
	}
	return skips && 0 < smallest && smallest <= longestStride
}

// numberFrames gives each of a video's images its frame in the footage, and returns the number of the footage's first.
// Those that have none are left without a FrameIndex.
func (r *cocoReader) numberFrames(video *cocoVideo, images []*cocoImage) (start int32) {
	if slices.ContainsFunc(images, func(image *cocoImage) bool { return image.FrameIndex != nil }) {
		for _, image := range images {
			image.FrameIndex = cmp.Or(image.FrameIndex, image.FrameID)
		}
		return 0
	}
	var names []string
	var ids []int64
	if !slices.ContainsFunc(images, func(image *cocoImage) bool { return image.FrameID == nil }) {
		slices.SortFunc(images, func(a, b *cocoImage) int { return cmp.Compare(*a.FrameID, *b.FrameID) })
	}
	for _, image := range images {
		image.FrameIndex, names = image.FrameID, append(names, string(image.FileName))
		if image.FrameID != nil {
			ids = append(ids, *image.FrameID)
		}
	}
	numbers := pictureNumbers(names)
	// MOTChallenge keeps frame N in img1/N.jpg, and a half of a sequence counts its frame_id anew.
	inMOTFolder := path.Base(path.Dir(strings.ReplaceAll(names[0], `\`, "/"))) == "img1"
	switch {
	case numbers != nil && len(ids) == 0:
	case len(ids) < len(images):
		return 0
	case numbers != nil && video.FPS == 0 && skipsFrames(numbers, ids):
	case numbers != nil && inMOTFolder && numbers[0] > ids[0]+1:
	case ids[0] == 1 && (numbers == nil || numbers[0] != 2):
		return 1
	default:
		return 0
	}
	r.file.Report().Assume(namedFrames)
	for i, image := range images {
		image.FrameIndex = &numbers[i]
	}
	if inMOTFolder || slices.Min(numbers) == 1 {
		return 1
	}
	return 0
}

// listedFrames returns the frame of each of the pictures that a YouTube-VIS video lists, or nil if that is its
// place in the list.
func (r *cocoReader) listedFrames(video *cocoVideo) []int64 {
	numbers := pictureNumbers(video.FileNames)
	places := make([]int64, len(numbers))
	for i := range places {
		places[i] = int64(i)
	}
	if video.FPS != 0 || !skipsFrames(numbers, places) {
		return nil
	}
	r.file.Report().Assume(namedFrames)
	if numbers[0] == 1 {
		video.start = 1
	}
	return numbers
}

// numberImages runs once, when the lists of videos and images are in.
func (r *cocoReader) numberImages() {
	if r.numbered {
		return
	}
	r.numbered = true
	byVideo := map[scalar][]*cocoImage{}
	for _, image := range r.listed {
		byVideo[image.Video] = append(byVideo[image.Video], image)
	}
	for id, images := range byVideo {
		video := cmp.Or(r.videos[id], &cocoVideo{})
		start := r.numberFrames(video, images)
		for _, image := range images {
			image.start = start
		}
	}
}
