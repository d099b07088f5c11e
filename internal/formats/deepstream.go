package formats

import (
	"context"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
)

// deepStreamHeader names what DeepStream's tracker writes: KITTI's columns for one frame, with an id after the class.
var deepStreamHeader = strings.Fields("class id - - - x1 y1 x2 y2 - - - - - - - score")

// deepStreamNumbers counts the cells after the class, which may be several words.
func deepStreamNumbers(cells []string) int {
	first := slices.IndexFunc(cells, func(cell string) bool { return isDigits(strings.TrimSuffix(cell, ".0")) })
	if first < 1 {
		return 0
	}
	return len(cells) - first
}

func isDeepStream(cells []string) bool {
	n := deepStreamNumbers(cells)
	return fitsDeepStream(n) && !ingest.IsNumber(cells[0]) && allNumbers(cells[len(cells)-n:])
}

// fitsDeepStream allows for the further numbers of later versions, and for a detector's rows, which lack the id.
func fitsDeepStream(n int) bool {
	const mostFurther = 3
	return n >= len(deepStreamHeader)-2 && n < len(deepStreamHeader)+mostFurther
}

func eachDeepStreamRecord(_ context.Context, f *file, visit recordFunc) error {
	row := make([]string, len(deepStreamHeader))
	return f.eachSmallRow(dialect{' ', '\n'}, func(line int, cells []string) error {
		words := len(cells) - deepStreamNumbers(cells)
		if !fitsDeepStream(len(cells) - words) {
			return f.At(line, fault.New(fault.Malformed,
				"the row is not a class and then %d numbers, as DeepStream writes",
				len(deepStreamHeader)-1))
		}
		row[0], row[1] = strings.Join(cells[:words], " "), "-1"
		if numbers := cells[words:]; len(numbers) < len(row)-1 {
			copy(row[2:], numbers)
		} else {
			copy(row[1:], numbers)
		}
		return visit(line, deepStreamHeader, row)
	})
}
