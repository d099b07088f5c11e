package frameset

import (
	"github.com/jackc/pgx/v5/pgtype"

	"equivocal/tracks"
)

// Multirange is PostgreSQL's int4multirange. Nil is NULL.
type Multirange = pgtype.Multirange[pgtype.Range[pgtype.Int4]]

// FromMultirange leaves out the numbers that no frame can have. It keeps NULL apart from empty, as nil.
func FromMultirange(ranges Multirange) Set {
	if ranges == nil {
		return nil
	}
	s := Set{}
	for _, r := range ranges {
		first, last := int32(0), int32(tracks.MaxFrame)
		if r.Lower.Valid {
			first = max(first, r.Lower.Int32)
		}
		if r.Upper.Valid {
			last = min(last, r.Upper.Int32-1) // PostgreSQL always gives [lower, upper)
		}
		s = append(s, Of(first, last)...)
	}
	return s
}

// Multirange is NULL for a nil set.
func (s Set) Multirange() Multirange {
	if s == nil {
		return nil
	}
	ranges := make(Multirange, len(s))
	for i, span := range s {
		ranges[i] = pgtype.Range[pgtype.Int4]{
			Lower: pgtype.Int4{Int32: span.First, Valid: true}, LowerType: pgtype.Inclusive,
			Upper: pgtype.Int4{Int32: span.Last, Valid: true}, UpperType: pgtype.Inclusive,
			Valid: true,
		}
	}
	return ranges
}
