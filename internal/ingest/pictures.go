package ingest

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// Picture is the name of a file that holds one frame, such as clip/frame_000012.jpg.
type Picture struct {
	Series string // all that comes before the number
	Number int64
}

// ParsePicture is false unless the name is a picture's, and ends in a number that could be a frame's.
func ParsePicture(name string) (Picture, bool) {
	extension := path.Ext(name)
	switch strings.ToLower(extension) {
	case ".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm":
	default:
		return Picture{}, false
	}
	stem := strings.TrimSuffix(name, extension)
	series := strings.TrimRight(stem, "0123456789")
	number, err := strconv.ParseInt(stem[len(series):], 10, 64)
	return Picture{series, number}, err == nil && number <= tracks.MaxFrame
}

// takeFrame takes the frame's column or, failing that, one that names a picture for each frame.
func (t *table) takeFrame(l *Layout) {
	l.frame = t.takeRepeating(RoleFrame, l.video)
	for column := range t.header {
		if column != l.frame && (l.frame >= 0 || t.used[column] || !isPictureColumn(t.header[column])) {
			continue
		}
		first := slices.IndexFunc(t.sample, func(row []string) bool { return cellOf(row, column) != "" })
		if first < 0 {
			continue
		}
		if picture, ok := ParsePicture(t.sample[first][column]); ok {
			l.frame, l.pictures, t.used[column] = column, true, true
			if l.video < 0 {
				l.series = new(strings.Clone(picture.Series))
			}
			t.source.Report().Assume("the frame is the number in the picture's name, in column %q", t.header[column])
			return
		}
	}
}

func isPictureColumn(name string) bool {
	plain := PlainName(name)
	return slices.ContainsFunc([]string{"image", "img", "file", "frame", "picture", "path"}, func(word string) bool {
		return strings.HasPrefix(plain, word)
	})
}

func (l *Layout) readFrame(cell string) (int64, error) {
	if !l.pictures {
		return l.decimal.Frame(cell)
	}
	picture, ok := ParsePicture(cell)
	if !ok {
		return 0, fault.New(fault.Malformed, "%s is %.60q, which is not a picture's name that ends in its frame",
			l.header[l.frame], cell)
	}
	if l.series != nil && picture.Series != *l.series {
		return 0, fault.New(fault.BadValue, "the picture %.60q is not of the same series as those that start %.60q", cell,
			*l.series).
			WithHint("add a column named video, or name the one that tells them apart with %s", hint.Columns("video=NAME"))
	}
	return picture.Number, nil
}
