package predicate

import "math"

// stamp is a checksum of what a sheet has read of a site.
type stamp uint64

func (s stamp) with(numbers ...float64) stamp {
	const odd = 0x9e3779b97f4a7c15
	for _, number := range numbers {
		s = (s + 1 ^ stamp(math.Float64bits(number))) * odd
		s ^= s >> 32
	}
	return s
}

// ReadsSite reports whether the sheet's rows depend on a calibration or a zone.
func (sh *Sheet) ReadsSite() bool { return sh.inWorld || sh.zones != nil }

// Stamp differs between sites on which they would differ.
func (sh *Sheet) Stamp(site *Site) uint64 {
	var s stamp
	if sh.inWorld {
		s = s.with(flag(site.Overhead), flag(site.Mirrored), flag(site.Map))
	}
	if sh.inWorld && site.Ground != nil {
		s = s.with(site.Ground[:]...)
	}
	for _, name := range sh.zones {
		s = site.Zone(name).addTo(s)
	}
	return uint64(s)
}

// addTo takes nil for a zone that the site lacks.
func (z *Zone) addTo(s stamp) stamp {
	if z == nil {
		return s.with(-1)
	}
	s = s.with(flag(z.Line), flag(z.Anchor == Centre), float64(len(z.Paths)), float64(len(z.Parts)))
	for _, part := range z.Parts {
		s = s.with(float64(part))
	}
	for _, path := range z.Paths {
		s = s.with(float64(len(path)))
		for _, p := range path {
			s = s.with(p.X, p.Y)
		}
	}
	return s
}
