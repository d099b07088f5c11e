package predicate

import "math"

const (
	sameWay     = 0.866 // the cosine of 30 degrees
	passingLead = 1.05  // how many times faster than the other an overtaking object is, at least
	passingTime = 0.25  // seconds on each side of the moment at which it draws level
)

func headedPredicates() []*Definition {
	far := distances(8, 400, 40, []float64{1.5, 2, 3, 5, 8}, []float64{5, 8, 12, 20, 30, 40})
	near := distances(3, 150, 6, []float64{1, 1.5, 2, 3, 5}, []float64{2, 3, 4, 6, 10})
	all := []*Definition{{
		Name: "AheadOf", Scales: far, Rarity: 10, measure: sector(1),
		Doc: "a is within t of b, and within 45 degrees of b's heading", Reading: "{a} is ahead of {b}, within {t}",
	}, {
		Name: "BackOf", Scales: far, Rarity: 10, measure: sector(-1),
		Doc:     "a is within t of b, and within 45 degrees of straight behind it",
		Reading: "{a} is at the back of {b}, within {t}",
	}, {
		Name: "Beside", Scales: near, Rarity: 8, measure: sector(0),
		Doc: "a is within t of b, and neither ahead of it nor at its back", Reading: "{a} is beside {b}, within {t}",
	}, {
		Name: "Follows", Scales: far, Rarity: 8, measure: follows,
		Doc:     "both move the same way, and a is behind b, within t, and within half a width (or 1.75m) of its line",
		Reading: "{a} follows {b}, within {t}",
	}, {
		Name: "Overtakes", Scales: near, Rarity: 8, measure: overtakes,
		Doc:     "both move the same way, and a, the faster, is within t of b and a quarter of a second of drawing level",
		Reading: "{a} overtakes {b}, within {t}",
	}}
	for _, d := range all {
		d.Topic, d.Objects, d.Frame, d.InWidths, d.Needs, d.Selectivity = Headed, 2, ByUnit, true, FrameRate, 0.25
	}
	return all
}

// bearings holds what places a in b's own frame.
type bearings struct{ ax, ay, bx, by, hx, hy []float64 }

func bearingsOf(a, b rows) bearings {
	return bearings{a.of(a.x), a.of(a.y), b.of(b.x), b.of(b.y), b.of(b.hx), b.of(b.hy)}
}

// at returns how far a is ahead of b along b's heading, and how far to its left.
func (p *bearings) at(i int) (ahead, aside float64) {
	return bearing(p.ax[i]-p.bx[i], p.ay[i]-p.by[i], p.hx[i], p.hy[i])
}

func bearing(dx, dy, hx, hy float64) (ahead, aside float64) { return dx*hx + dy*hy, dy*hx - dx*hy }

// sector measures the distance where a is in the quarter ahead of b (1), at its back (-1) or to either side (0).
func sector(side float64) fill {
	return func(out []float64, a, b rows, _ *Test) {
		n := len(out)
		ax, ay, bx, by, hx, hy := a.of(a.x)[:n], a.of(a.y)[:n], b.of(b.x)[:n], b.of(b.y)[:n], b.of(b.hx)[:n], b.of(b.hy)[:n]
		for i := range out {
			ahead, aside := bearing(ax[i]-bx[i], ay[i]-by[i], hx[i], hy[i])
			if out[i] = undefined; side*ahead > 0 && ahead*ahead > aside*aside || side == 0 && ahead*ahead <= aside*aside {
				out[i] = length(ahead, aside)
			}
		}
	}
}

// paceAlong writes a's speed along b's heading, where both move the same way.
func paceAlong(out []float64, a, b rows, p *bearings) {
	n := len(out)
	vx, vy, speed, hx, hy := a.of(a.vx)[:n], a.of(a.vy)[:n], a.of(a.speed)[:n], p.hx[:n], p.hy[:n]
	aMoves, bMoves := a.of(a.moving)[:n], b.of(b.moving)[:n]
	for i := range out {
		if out[i] = vx[i]*hx[i] + vy[i]*hy[i]; aMoves[i]+bMoves[i] != 2 || out[i] < sameWay*speed[i] {
			out[i] = undefined
		}
	}
}

func follows(out []float64, a, b rows, _ *Test) {
	p, lane := bearingsOf(a, b), b.of(b.halfLane)
	paceAlong(out, a, b, &p)
	for i, pace := range out {
		if out[i] = undefined; !(pace > 0) {
			continue
		}
		if ahead, aside := p.at(i); ahead < 0 && math.Abs(aside) <= lane[i] {
			out[i] = length(ahead, aside)
		}
	}
}

func overtakes(out []float64, a, b rows, _ *Test) {
	p, passed := bearingsOf(a, b), b.of(b.speed)
	paceAlong(out, a, b, &p)
	window := max(passingTime, 0.5/a.stage.FPS) // at least one frame
	for i, pace := range out {
		if out[i] = undefined; !(pace > passingLead*passed[i]) {
			continue
		}
		if ahead, aside := p.at(i); math.Abs(ahead) <= (pace-passed[i])*window {
			out[i] = length(ahead, aside)
		}
	}
}
