package sqlgen

import (
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// A query, and its parts.
type (
	Query     = query.Query
	Step      = query.Step
	Condition = query.Condition
	Op        = query.Op
	Value     = query.Value
	Amount    = query.Amount
	Dimension = query.Dimension
)

// What a dataset offers to queries.
type (
	Catalog    = predicate.Catalog
	Offer      = predicate.Offer
	Topic      = predicate.Topic
	Need       = predicate.Need
	Sites      = predicate.Sites
	Site       = predicate.Site
	VideoList  = predicate.VideoList
	Kind       = predicate.Kind
	Zone       = predicate.Zone
	Anchor     = predicate.Anchor
	Point      = calibration.Point
	Homography = calibration.Homography
)
