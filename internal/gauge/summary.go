package gauge

import (
	"equivocal/internal/predicate"
	"equivocal/tracks"
)

// Summary is a statistic of a measure over some frames.
type Summary struct {
	Statistic Statistic
	test      *predicate.Test
}

func (g *Gauge) summarize(summaries []Summary, ids []string, frames tracks.Span) (values []*float64, err error) {
	for _, summary := range summaries {
		g.known = g.known[:0]
		err := g.during(ids, frames, func(s stretch) error {
			return s.measure(summary.test, func(_ int, values []float64) { g.known = appendKnown(g.known, values) })
		})
		if err != nil {
			return nil, err
		}
		values = append(values, Rounded(summary.Statistic.Of(g.known)))
	}
	return values, nil
}
