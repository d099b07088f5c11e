package labelling

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"equivocal/internal/calibration"
	"equivocal/tracks"
)

// view is a rectangle of a video's picture, in pixels.
type view struct{ x1, y1, x2, y2 float64 }

// viewOf is the whole frame or, if its size is unknown, all that the boxes cover.
func viewOf(video *tracks.Video) view {
	if video.Width > 0 {
		return view{0, 0, float64(video.Width), float64(video.Height)}
	}
	v := view{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for i := range video.Objects {
		o := &video.Objects[i]
		v = view{min(v.x1, slices.Min(o.X1)), min(v.y1, slices.Min(o.Y1)), max(v.x2, slices.Max(o.X2)), max(v.y2, slices.Max(o.Y2))}
	}
	margin := cmp.Or(max(v.x2-v.x1, v.y2-v.y1)/50, 1)
	return view{v.x1 - margin, v.y1 - margin, v.x2 + margin, v.y2 + margin}
}

// panel is one frame drawn in characters.
type panel struct {
	view
	cells [][]rune
}

// newPanel makes one that is so many characters wide with its border.
func newPanel(v view, width int) *panel {
	const fewestRows, mostRows, characterAspect = 5, 20, 2
	p := &panel{view: v}
	rows := float64(width) * (v.y2 - v.y1) / (v.x2 - v.x1) / characterAspect
	for range within(math.Round(rows), fewestRows, min(mostRows, width/2)) {
		p.cells = append(p.cells, []rune(strings.Repeat(" ", width-2)))
	}
	return p
}

// within gives the least for a number that is not one.
func within(x float64, least, most int) int {
	if x > float64(least) {
		return int(min(x, float64(most)))
	}
	return least
}

// at returns the cell of a pixel, or the nearest.
func (p *panel) at(x, y float64) (column, row int) {
	columns, rows := len(p.cells[0]), len(p.cells)
	return within((x-p.x1)/(p.x2-p.x1)*float64(columns), 0, columns-1), within((y-p.y1)/(p.y2-p.y1)*float64(rows), 0, rows-1)
}

// trace dots the strokes of a line.
func (p *panel) trace(paths [][]calibration.Point) {
	for _, path := range paths {
		for i := 1; i < len(path); i++ {
			from, to, dots := path[i-1], path[i], len(p.cells[0])
			for dot := range dots + 1 {
				along := float64(dot) / float64(dots)
				column, row := p.at(from.X+along*(to.X-from.X), from.Y+along*(to.Y-from.Y))
				p.cells[row][column] = '·'
			}
		}
	}
}

type markedBox struct {
	view
	mark rune
}

// draw fills each box with its letter, a capital at its centre. Small boxes come over large ones.
func (p *panel) draw(boxes []markedBox) {
	slices.SortStableFunc(boxes, func(a, b markedBox) int { return cmp.Compare((b.x2-b.x1)*(b.y2-b.y1), (a.x2-a.x1)*(a.y2-a.y1)) })
	for _, box := range boxes {
		left, top := p.at(box.x1, box.y1)
		right, bottom := p.at(box.x2, box.y2)
		for _, row := range p.cells[top : bottom+1] {
			for column := left; column <= right; column++ {
				row[column] = unicode.ToLower(box.mark)
			}
		}
	}
	for _, box := range boxes {
		column, row := p.at((box.x1+box.x2)/2, (box.y1+box.y2)/2)
		p.cells[row][column] = box.mark
	}
}

func (p *panel) lines(title string) []string {
	width := len(p.cells[0])
	title = title[max(0, len(title)-width):]
	lines := []string{"┌" + title + strings.Repeat("─", width-len(title)) + "┐"}
	for _, row := range p.cells {
		lines = append(lines, "│"+string(row)+"│")
	}
	return append(lines, "└"+strings.Repeat("─", width)+"┘")
}
