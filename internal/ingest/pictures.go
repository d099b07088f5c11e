package ingest

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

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

// isTimeOfDay recognizes a name such as 20260325_200500.jpg, whose number does not count frames.
func (p Picture) isTimeOfDay() bool {
	const leastTime = 100 // a count starts lower
	stamp := fmt.Sprintf("%s%06d", strings.NewReplacer("-", "", "_", "", "T", "", " ", "").Replace(p.Series), p.Number)
	const layout = "20060102150405"
	_, err := time.Parse(layout, stamp[max(0, len(stamp)-len(layout)):])
	return err == nil && p.Number >= leastTime
}

// takeFrame takes the frame's column or, failing that, one that names a picture for each frame.
func (t *table) takeFrame(l *Layout) {
	l.frame = t.takeRepeating(RoleFrame, l.video)
	for column := range t.header {
		if column != l.frame && (l.frame >= 0 || t.used[column] || !IsPictureColumn(t.header[column])) {
			continue
		}
		first := slices.IndexFunc(t.sample, func(row []string) bool { return cellOf(row, column) != "" })
		if first < 0 {
			continue
		}
		if picture, ok := ParsePicture(t.sample[first][column]); ok && !picture.isTimeOfDay() {
			l.frame, l.pictures, t.used[column] = column, true, true
			if l.video < 0 {
				l.series = new(strings.Clone(picture.Series))
			}
			t.source.Report().Assume("the frame is the number in the picture's name, in column %q", t.header[column])
			return
		}
	}
}

// IsPictureColumn reports whether a column is named as one that has the picture of each frame.
func IsPictureColumn(name string) bool {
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
			WithHint("if the last number in a name is not its frame, add a column named frame; "+
				"if it is, add one named video, or name the one that tells them apart with %s",
				hint.Columns("video=NAME"))
	}
	return picture.Number, nil
}
