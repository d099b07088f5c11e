package match

import (
	"slices"

	"equivocal/internal/scene"
)

// MayHold reports whether the query needs to see videos that have no attribute values but those that has accepts.
func (b *Bound) MayHold(has func(scene.Name) bool) bool {
	if b.emptyZones != nil { // for which any video may be refused
		return true
	}
	lacking := func(n *node) bool { return n.test != nil && n.test.Attribute && !has(n.test.Fact) }
	impossible := func(step []*node) bool { return slices.ContainsFunc(step, lacking) }
	possible := func(form *Bound) bool { return !slices.ContainsFunc(form.steps, impossible) }
	return slices.ContainsFunc(b.Forms(), possible)
}
