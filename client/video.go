package client

import (
	"time"

	"equivocal/internal/predicate"
	"equivocal/internal/store"
	"equivocal/tracks"
)

// Video describes a stored video. Its fields are the columns of equivocal.videos.
type Video store.Video

func (v *Video) row() *store.Video { return (*store.Video)(v) }

// Info returns what is known of the footage.
func (v *Video) Info() tracks.Info { return v.row().Info() }

// Time returns when a frame was filmed, in the camera's time zone, or the zero time if the start or rate is unknown.
func (v *Video) Time(frame int32) time.Time { return v.row().Time(frame) }

// Observed returns when the footage starts and ends. It fails without a frame rate.
func (v *Video) Observed() (start, end time.Time, ok bool) { return v.row().Observed() }

// Facts counts a video's objects, or relationships, by kind, name and value.
type Facts = store.Facts

// Offers is the set of things that are known of a video, and that some predicates need.
type Offers = predicate.Need

// The bits of Offers.
const (
	OffersFrameSize   = predicate.FrameSize
	OffersFrameRate   = predicate.FrameRate
	OffersBoxSize     = predicate.BoxSize // boxes, not points
	OffersMetres      = predicate.Metres
	OffersFootprints  = predicate.Footprints // lengths and breadths in metres
	OffersEgoVehicle  = predicate.EgoVehicle
	OffersSteady      = predicate.Steady // the camera is fixed, or its poses are known
	OffersFixedCamera = predicate.FixedCamera
)
