// Package match finds a query's events in packed segments.
//
// A predicate on given objects is a mask over frames, a step is the AND of its
// masks, and a sequence is "the first long-enough run at or after t". Objects
// are assigned to variables by backtracking, the most selective first, and a
// partial assignment is dropped as soon as the predicates that it decides leave no sequence.
package match

import (
	"encoding/json"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// maxBoundLength bounds the text of a bound query, which holds zones and a site for each video.
const maxBoundLength = 64 << 20

// Bound is a query that needs nothing more from its dataset. It is safe to share between goroutines.
type Bound struct {
	// Query has only built-in names, with each default filled in that does not depend on the video.
	Query  *query.Query
	sites  predicate.Sites
	models models
	compiled
}

type boundText struct {
	Query string `json:"query"`
	predicate.Sites
	Models map[string][]byte `json:"models,omitempty"`
}

// Bind checks a query against a dataset and fixes the zones and calibrations that it reads.
func Bind(q *query.Query, catalog *predicate.Catalog) (*Bound, error) {
	return bind(q, catalog, catalog.Bind)
}

// Rebind gives the query the zones and calibrations that a dataset now has, though it may have lost a class or a value.
func (b *Bound) Rebind(catalog *predicate.Catalog) (*Bound, error) {
	return bind(b.Query, catalog, catalog.Rebind)
}

type resolver func(query.Condition) (query.Condition, error)

func bind(q *query.Query, catalog *predicate.Catalog, resolve resolver) (*Bound, error) {
	resolved, err := q.Map(resolve)
	if err != nil {
		return nil, q.Blame(err)
	}
	if err := catalog.CheckKeypoints(resolved); err != nil {
		return nil, q.Blame(err)
	}
	b := &Bound{Query: resolved}
	if b.models, err = bindModels(resolved, catalog); err != nil {
		return nil, q.Blame(err)
	}
	if b.compiled, err = compile(resolved, b.models); err != nil {
		return nil, q.Blame(err)
	}
	if b.inSeconds {
		if err := catalog.Require("a time in seconds", predicate.FrameRate, 0); err != nil {
			return nil, err
		}
	}
	b.sites = catalog.Sites.Only(b.zones, b.calibrated)
	if len(resolved.String()) > query.MaxLength {
		return nil, fault.New(fault.OverLimit, "spelled in full, the query is longer than %d bytes", query.MaxLength).WithHint("split it")
	}
	return b, nil
}

// WithSites returns the query with other sites.
func (b *Bound) WithSites(sites predicate.Sites) *Bound {
	return &Bound{Query: b.Query, sites: sites, models: b.models, compiled: b.compiled}
}

// Reads returns the names of the zones that the query reads, and whether it reads calibrations.
func (b *Bound) Reads() (zones []string, ground bool) { return b.zones, b.calibrated }

// check refuses a segment whose video the query cannot be asked of.
func (b *Bound) check(segment *scene.Segment) error {
	has, err := predicate.Offered(&b.sites, segment)
	if err != nil {
		return err
	}
	needs := b.needs
	for _, test := range b.perVideo {
		needs |= test.For(has).Needs
	}
	if missing := needs &^ has; missing != 0 {
		return predicate.Refusal("the query", missing, predicate.Everything, "", segment.Video())
	}
	if b.emptyZones == nil {
		return nil
	}
	return b.CheckZones(segment.Video())
}

// CheckZones refuses a video in which a zone would be found empty only because the video has no such zone.
func (b *Bound) CheckZones(video string) error {
	for _, zone := range b.emptyZones {
		if b.sites.Of(video).Zone(zone) == nil {
			return fault.New(fault.NotReady, "video %q has no zone or line %q in which to count", video, zone).
				WithHint("give it one, or ask only the cameras that have it with %s",
					hint.Either(`filter => '{"camera": "NAME"}'`, "--where camera=NAME"))
		}
	}
	return nil
}

// String is the canonical text of the bound query, which ParseBound reads.
func (b *Bound) String() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(boundText{b.Query.String(), b.sites, b.models.encode()}) // its numbers are finite
	return strings.TrimSpace(text.String())
}

// ParseBound reads the text of a bound query.
func ParseBound(text string) (*Bound, error) {
	if len(text) > maxBoundLength {
		return nil, fault.New(fault.OverLimit, "the bound query is longer than %d bytes", maxBoundLength)
	}
	var stored boundText
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return nil, fault.New(fault.Malformed, "malformed bound query: %v", err).
			WithHint("take it from the SQL that equivocal generates for a query")
	}
	if err := stored.Check(); err != nil {
		return nil, err
	}
	q, err := query.Parse(stored.Query)
	if err != nil {
		return nil, err
	}
	b := &Bound{Query: q, sites: stored.Sites}
	if b.models, err = decodeModels(stored.Models); err != nil {
		return nil, err
	}
	if b.compiled, err = compile(q, b.models); err != nil {
		return nil, q.Blame(err)
	}
	return b, nil
}

// Variables names the query's variables, in the order of Event.Objects.
func (b *Bound) Variables() []string { return b.variables }

// NeedsBoxes reports whether even segments that have the standard masks must be opened with their boxes.
func (b *Bound) NeedsBoxes() bool { return b.needsBoxes }

// UsesDefined reports whether the query calls a user-defined predicate.
func (b *Bound) UsesDefined() bool { return b.defined }

// UsesLearned reports whether the query calls a learned predicate.
func (b *Bound) UsesLearned() bool { return len(b.models) > 0 }

// Sites returns the zones and calibrations that the query reads.
func (b *Bound) Sites() *predicate.Sites { return &b.sites }
