package ingest

import "math"

// rect is a box's corners.
type rect struct{ x1, y1, x2, y2 float64 }

func (b *builder) rect(e entry) rect {
	x1, y1, x2, y2 := b.corners(e)
	return rect{x1, y1, x2, y2}
}

func (b boxAt) rect() rect { return rect{b.X1[b.i], b.Y1[b.i], b.X2[b.i], b.Y2[b.i]} }

func (r rect) size() float64  { return max(r.x2-r.x1, r.y2-r.y1) }
func (r rect) area() float64  { return (r.x2 - r.x1) * (r.y2 - r.y1) }
func (r rect) centre() vector { return vector{(r.x1 + r.x2) / 2, (r.y1 + r.y2) / 2} }

func (r rect) moved(x, y float64) rect { return rect{r.x1 + x, r.y1 + y, r.x2 + x, r.y2 + y} }

func (r rect) touches(other rect) bool {
	return r.x1 <= other.x2 && other.x1 <= r.x2 && r.y1 <= other.y2 && other.y1 <= r.y2
}

// iou is intersection over union. It is 0 for points.
func (r rect) iou(other rect) float64 {
	if !r.touches(other) {
		return 0
	}
	shared := rect{max(r.x1, other.x1), max(r.y1, other.y1), min(r.x2, other.x2), min(r.y2, other.y2)}.area()
	if shared == 0 {
		return 0
	}
	return shared / (r.area() + other.area() - shared)
}

// sizedLike reports whether neither box has over twice the area of the other.
func (r rect) sizedLike(other rect) bool {
	return r.area() <= 2*other.area() && other.area() <= 2*r.area()
}

// coincides reports whether two boxes could be around one object.
func (r rect) coincides(other rect) bool { return r == other || r.iou(other) >= 0.5 }

type vector struct{ x, y float64 }

func (v vector) minus(w vector) vector { return vector{v.x - w.x, v.y - w.y} }
func (v vector) over(n float64) vector { return vector{v.x / n, v.y / n} }
func (v vector) dot(w vector) float64  { return v.x*w.x + v.y*w.y }
func (v vector) length() float64       { return math.Sqrt(v.dot(v)) }
