package train

import (
	"cmp"
	"math"
	"slices"

	"equivocal/internal/model"
)

// A segment's peak is its highest score. The chance that it shows the event is taken to be a logistic curve of that.
// Questions are chosen by their peaks, which does not bias such a curve, and the held scores say which curves fit.
// The peaks of the unlabelled segments then give the F1 to expect at any threshold.
const (
	usualMiddle, middleSpread = 0.55, 0.12 // the prior of the peak at which the chance is a half
	usualSlope, slopeSpread   = 12, 0.4    // and of the slope, whose spread is that of its log
	slips                     = 0.01       // the share of answers that no score foretells
	bins                      = 100
	// unforeseen is the standard deviation of F1 that the curves leave out: new videos are not like the old.
	unforeseen = 0.09
)

// Peak is a segment with its highest score.
type Peak struct {
	*Block
	Score float32
	row   int
}

// Peaks scores the segments of the sample that are not taken, from a place in it on, up to so many rows.
func (f *Fit) Peaks(w Work, taken map[string]bool, from, rows int) ([]Peak, error) {
	var peaks []Peak
	for i := 0; i < len(f.Sample) && rows > 0; i++ {
		if b := f.Sample[(from+i)%len(f.Sample)]; !taken[b.Name] {
			peaks = append(peaks, Peak{Block: b})
			for range b.eachRow(f.Subject) {
				rows--
			}
		}
	}
	const together = 32
	return peaks, w.each((len(peaks)+together-1)/together, func(_, piece int) error {
		var scores []float32
		for i := piece * together; i < min(len(peaks), (piece+1)*together); i++ {
			scores = peaks[i].score(&f.Scorer, f.Subject, scores)
			peaks[i].Score, peaks[i].row = highest(scores)
		}
		return nil
	})
}

// PeakOf scores any one segment.
func (f *Fit) PeakOf(w Work, segment string) (float32, error) {
	blocks, err := f.Blocks(w, []Label{{Segment: segment}})
	if err != nil {
		return 0, err
	}
	peak, _ := highest(blocks[0].score(&f.Scorer, f.Subject, nil))
	return peak, nil
}

// highest gives -1 as the place if there are no scores.
func highest(scores []float32) (peak float32, place int) {
	if len(scores) == 0 {
		return 0, -1
	}
	peak = slices.Max(scores)
	return peak, slices.Index(scores, peak)
}

func binOf(score float32) int { return min(bins-1, int(score*bins)) }

// Estimate says how well a fit does on segments that it has not seen.
type Estimate struct {
	Threshold     float32 // with the highest expected F1
	F1, Low, High float64 // the range has four chances in five
	// Cost is minus the log likelihood of the labels, in nats, by their held scores.
	Cost float64
	// Ranking is the chance that a yes has a higher held peak than a no.
	Ranking         float64
	chances, counts [bins]float64 // of segments, by their peaks
}

// Chance is that of a segment with some peak to show the event.
func (e *Estimate) Chance(peak float32) float64 { return e.chances[binOf(peak)] }

// Level is a threshold, and how much likelier a segment is to show the event if it passes that than the one below.
type Level struct {
	Threshold float32
	Chance    float64
}

// Levels returns a few, the highest first, whose chances add up to that of any segment.
func (e *Estimate) Levels() (levels []Level) {
	const steps = 8
	for step := steps; step > 0; step-- {
		bin := slices.IndexFunc(e.chances[:], func(chance float64) bool { return chance >= (float64(step)-0.5)/steps })
		if bin < 0 {
			continue
		}
		levels = append(levels, Level{float32(bin) / bins, 1.0 / steps})
	}
	return levels
}

type curve struct {
	chances [bins]float64
	weight  float64
}

// Estimate takes the peaks of some of the unlabelled segments, of which there are so many.
// Each yes that the user found counts for so much as a draw from the event's own segments.
func (f *Fit) Estimate(peaks []Peak, unlabelled int, foundWeight float64) *Estimate {
	var counts [bins]float64
	var told [2][2][bins]float64 // by whether they were found, and by their answer
	for _, p := range peaks {
		counts[binOf(p.Score)] += float64(unlabelled) / float64(len(peaks))
	}
	for _, e := range f.examples {
		if peak, _ := highest(e.held); e.Yes || e.No {
			counts[binOf(peak)]++
			told[int(flag(e.Found && foundWeight > 0))][int(flag(e.Yes))][binOf(peak)]++
		}
	}
	curves, _ := fitCurves(&counts, &told, 1)
	_, cost := fitCurves(&counts, &told, foundWeight)
	e := &Estimate{Cost: cost, Ranking: ranking(&told), counts: counts}
	var expected, squares [bins]float64
	for _, c := range curves {
		var all, found, right float64
		for bin, chance := range c.chances {
			all, e.chances[bin] = all+counts[bin]*chance, e.chances[bin]+c.weight*chance
		}
		for bin := bins - 1; bin > 0; bin-- {
			found, right = found+counts[bin], right+counts[bin]*c.chances[bin]
			f1 := 2 * right / max(found+all, 1e-9)
			expected[bin], squares[bin] = expected[bin]+c.weight*f1, squares[bin]+c.weight*f1*f1
		}
	}
	best := middleOfTheBest(expected[:])
	e.Threshold, e.F1 = float32(best)/bins, expected[best]
	e.Low, e.High = Range(e.F1, squares[best]-e.F1*e.F1)
	return e
}

// Range gives that of an F1 with some variance, with four chances in five.
func Range(f1, variance float64) (low, high float64) {
	const deviations = 1.28
	reach := deviations * math.Sqrt(max(0, variance)+unforeseen*unforeseen*min(1, 6*(1-f1)+0.05))
	return max(0, f1-reach), min(1, f1+reach)
}

// middleOfTheBest takes the middle of the bins that are nearly as good as the best, which a gap in the scores makes many.
func middleOfTheBest(values []float64) int {
	const nearly = 0.99
	good := func(value float64) bool { return value >= nearly*slices.Max(values) }
	first := slices.IndexFunc(values, good)
	last := len(values) - 1
	for !good(values[last]) {
		last--
	}
	return max(1, (first+last)/2)
}

// fitCurves weighs a grid of curves by the labels, and also gives the cost of the labels under them all.
func fitCurves(counts *[bins]float64, told *[2][2][bins]float64, foundWeight float64) (curves []curve, cost float64) {
	var segments, prior, total float64
	for _, n := range counts {
		segments += n
	}
	top := math.Inf(-1)
	for middle := 0.1; middle < 1.2; middle += 0.025 {
		for deviations := -2.0; deviations <= 2; deviations++ {
			var c curve
			slope, share := usualSlope*math.Exp(deviations*slopeSpread), 0.0
			for bin := range c.chances {
				c.chances[bin] = model.Logistic(slope * ((float64(bin)+0.5)/bins - middle))
				share += c.chances[bin] * counts[bin] / segments
			}
			off := (middle - usualMiddle) / middleSpread
			c.weight = -deviations*deviations/2 - off*off/2
			prior += math.Exp(c.weight)
			for bin, chance := range c.chances {
				if told[0][0][bin]+told[0][1][bin]+told[1][0][bin]+told[1][1][bin] == 0 {
					continue
				}
				yes, no := math.Log(chance+slips*(1-2*chance)), math.Log1p(-chance-slips*(1-2*chance))
				c.weight += told[0][1][bin]*yes + told[0][0][bin]*no +
					foundWeight*told[1][1][bin]*(yes-math.Log(share+slips)) + told[1][0][bin]*(no-math.Log1p(slips-share))
			}
			curves, top = append(curves, c), max(top, c.weight)
		}
	}
	curves = slices.DeleteFunc(curves, func(c curve) bool { return c.weight < top-8 })
	for i := range curves {
		curves[i].weight = math.Exp(curves[i].weight - top)
		total += curves[i].weight
	}
	for i := range curves {
		curves[i].weight /= total
	}
	return curves, -top - math.Log(total/prior)
}

func ranking(told *[2][2][bins]float64) float64 {
	var yeses, noes, wins float64
	for bin := range bins {
		yes, no := told[0][1][bin]+told[1][1][bin], told[0][0][bin]+told[1][0][bin]
		yeses, noes, wins = yeses+yes, noes+no, wins+yes*(noes+no/2)
	}
	return wins / cmp.Or(yeses*noes, 1)
}
