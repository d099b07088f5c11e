package frameset

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"equivocal/fault"
	"equivocal/tracks"
)

var spanPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[\s*(\d+)\s*[,;]\s*(\d+)\s*([\])])|(\d+)\s*[-–]\s*(\d+)`)
})

// Parse reads "120-151 160-170", the JSON "[[120,151],[160,170]]" or PostgreSQL's "{[120,152),[160,171)}".
func Parse(text string) (Set, error) {
	refusal := fault.New(fault.BadValue, "%.40q is not a list of frames", text).
		WithHint("give the first and last frame of each stretch, as in 120-151 160-170")
	if strings.Trim(spanPattern().ReplaceAllString(text, ""), " ,;[]{}") != "" {
		return nil, refusal
	}
	var spans []tracks.Span
	for _, match := range spanPattern().FindAllStringSubmatch(text, -1) {
		first, _ := strconv.Atoi(match[1] + match[4]) // too many digits give the greatest int
		last, _ := strconv.Atoi(match[2] + match[5])
		if match[3] == ")" {
			last--
		}
		if last < first || last > tracks.MaxFrame {
			return nil, refusal
		}
		spans = append(spans, tracks.Span{First: int32(first), Last: int32(last)})
	}
	return tracks.Union(spans), nil
}

// Check makes a set of spans that a user gave, in any order.
func Check(spans []tracks.Span) (Set, error) {
	for _, span := range spans {
		if span.First < 0 || span.Last > tracks.MaxFrame {
			return nil, fault.New(fault.BadValue, "frames are numbered from 0 to %d", tracks.MaxFrame)
		}
		if span.Last < span.First {
			return nil, fault.New(fault.BadValue, "the last frame, %d, is before the first, %d", span.Last, span.First)
		}
	}
	return tracks.Union(spans), nil
}
