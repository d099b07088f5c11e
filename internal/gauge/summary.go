package gauge

import (
	"slices"
	"strings"
	"unicode"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Summary is a statistic of a measure over some frames.
type Summary struct {
	Statistic Statistic
	Measure
	Repeats bool // its measure is that of the summary before it
}

// CutStatistic splits a summary such as "max Speed(a)". If the text starts with no statistic, it is all measure.
func CutStatistic(text string) (s Statistic, measure string, found bool) {
	text = strings.TrimSpace(text)
	end := max(0, strings.IndexFunc(text, unicode.IsSpace))
	measure = strings.TrimSpace(text[end:])
	s, found = ParseStatistic(text[:end])
	if !found || strings.HasPrefix(measure, "(") { // a window, such as Max (Speed(a), 2s)
		return 0, text, false
	}
	return s, measure, true
}

// BindSummaries is BindMeasures for texts that each start with a statistic.
func BindSummaries(texts, variables []string, catalog *predicate.Catalog) (all []Summary, named []string, err error) {
	var measureTexts []string
	for _, text := range texts {
		statistic, measure, found := CutStatistic(text)
		if !found {
			return nil, nil, fault.New(fault.Syntax, "%q does not say which of the measure's values is wanted", text).
				WithHint("start with the word min, mean, max or a percentile such as p85, as in: max Speed(a) in km/h")
		}
		all, measureTexts = append(all, Summary{Statistic: statistic}), append(measureTexts, measure)
	}
	measures, named, err := BindMeasures(measureTexts, variables, catalog)
	for i, m := range measures {
		all[i].Measure, all[i].Repeats = m, i > 0 && measureTexts[i] == measureTexts[i-1]
		if all[i].Statistic == Mean && isDirection(m.Bound.Query.Steps[0].Conditions[0].Parts[0][0]) {
			all[i].Statistic = meanDirection
			if m.Bound.Unit().Unit != string(query.Degrees) {
				return nil, nil, fault.New(fault.Unsupported, "the mean of a direction is only given in deg")
			}
		}
	}
	return all, named, err
}

// isDirection reports whether a bound measure goes round, so that 180 degrees and -180 are one.
func isDirection(call query.Condition) bool {
	for call.Name == "Mean" {
		call = call.Parts[0][0]
	}
	return slices.ContainsFunc(predicate.Measures(), func(m *predicate.Measure) bool {
		return m.Circular && m.Name == call.Name
	})
}

// summarize gives each summary of a row's objects over some frames, or nil where its measure is never known.
func (g *Gauge) summarize(summaries []Summary, ids []string, frames ...tracks.Span) (results []*float64, err error) {
	for _, summary := range summaries {
		if !summary.Repeats {
			if err := g.gather(summary.Measure, ids, frames); err != nil {
				return nil, err
			}
		}
		results = append(results, Precise(summary.Statistic.Of(g.known)))
	}
	return results, nil
}

// gather leaves a measure's known values in g.known.
func (g *Gauge) gather(m Measure, ids []string, frames []tracks.Span) error {
	g.known = g.known[:0]
	for _, piece := range pieces(frames...) {
		values, err := g.values(m, ids, piece)
		if err != nil {
			return err
		}
		g.known = appendKnown(g.known, values)
	}
	return nil
}

// Statistics lists that of each summary.
func Statistics(summaries []Summary) (statistics []Statistic) {
	for _, s := range summaries {
		statistics = append(statistics, s.Statistic)
	}
	return statistics
}
