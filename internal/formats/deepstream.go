package formats

import (
	"context"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
)

// deepStreamHeader names the columns that DeepStream's tracker writes: KITTI's for one frame, with an id after the class.
var deepStreamHeader = strings.Fields("class id - - - x1 y1 x2 y2 - - - - - - - score")

// deepStreamNumbers counts the cells after the class, which may be several words.
func deepStreamNumbers(cells []string) (n int) {
	for n < len(cells) && ingest.IsNumber(cells[len(cells)-1-n]) {
		n++
	}
	return n
}

// isDeepStream allows for the further numbers of later versions, and for a detector's rows, which lack the id.
func isDeepStream(cells []string) bool {
	const mostFurther = 3
	n := deepStreamNumbers(cells)
	return n >= len(deepStreamHeader)-2 && n < len(deepStreamHeader)+mostFurther &&
		n < len(cells) && !ingest.IsNumber(cells[0])
}

func eachDeepStreamRecord(_ context.Context, f *file, visit recordFunc) error {
	row := make([]string, len(deepStreamHeader))
	return f.eachSmallRow(dialect{' ', '\n'}, func(line int, cells []string) error {
		if !isDeepStream(cells) {
			return f.At(line, fault.New(fault.Malformed, "the row is not a class and then %d numbers, as DeepStream writes",
				len(deepStreamHeader)-1))
		}
		words := len(cells) - deepStreamNumbers(cells)
		row[0], row[1] = strings.Join(cells[:words], " "), "-1"
		if numbers := cells[words:]; len(numbers) < len(row)-1 {
			copy(row[2:], numbers)
		} else {
			copy(row[1:], numbers)
		}
		return visit(line, deepStreamHeader, row)
	})
}
