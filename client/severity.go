package client

import "equivocal/internal/gauge"

// Severity holds the worst values, over an event's frames, between its first two objects, or its
// only one and ego. One is nil where the video cannot give it or it never applies.
type Severity struct {
	Distance, Gap    *float64 // the least, in metres, between centres and between edges
	ClosingSpeed     *float64 // the greatest, in metres a second
	TimeToCollision  *float64 // the least, in seconds
	PostEncroachment *float64
	// The rest describe the conflict where PostEncroachment is least or, without one, where TimeToCollision is.
	Angle            *float64 // in degrees, between their paths
	GroundX, GroundY *float64 // its place, in metres
	Kind             string   // rear-end, merging, crossing, head-on or stationary
}

// Measures are the columns of severity by which events can be sorted.
var Measures = severityColumns()

func severityColumns() (names []string) {
	for _, column := range gauge.SeverityColumns {
		names = append(names, column.Name)
	}
	return names
}

func (s *Severity) fields() [len(gauge.SeverityColumns)]**float64 {
	return [...]**float64{&s.Distance, &s.Gap, &s.ClosingSpeed, &s.TimeToCollision, &s.PostEncroachment, &s.Angle}
}

// Values has one for each of Measures.
func (s *Severity) Values() (values []*float64) {
	for _, field := range s.fields() {
		values = append(values, *field)
	}
	return values
}
