package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/zone"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
	"equivocal/tracks"
)

// Parse reads a query, or the saved one that the text names. Every query that a user gives passes through here.
// Any other text is a sentence.
func (d *Dataset) Parse(text string) (*query.Query, error) { return d.parse(text, nil) }

func (d *Dataset) parse(text string, videos []string) (*query.Query, error) {
	name := strings.TrimSpace(text)
	if name == "" || strings.ContainsAny(name, "()") {
		return query.Parse(text)
	}
	saved, err := pgcall.Value[string](d.Call,
		"select query from equivocal.saved_queries where dataset = $1 and name = $2", d.Name, name)
	if errors.Is(err, pgcall.ErrNoRows) {
		return d.parseUnsaved(name, videos)
	}
	if err != nil {
		return nil, err
	}
	return query.Parse(saved)
}

// parseUnsaved reads a sentence, and tells the user how. Text that is none may have been meant as a name, and so may
// one word that is like a name.
func (d *Dataset) parseUnsaved(text string, videos []string) (*query.Query, error) {
	oneWord := len(strings.Fields(text)) == 1
	if oneWord {
		_, misspelled, err := d.nearestSaved(text)
		if err != nil {
			return nil, err
		}
		if misspelled {
			return nil, d.UnknownQuery(text)
		}
	}
	reading, err := d.ReadSentence(text, videos)
	if err == nil {
		return reading.Query, d.Tell(reading.ReadAs())
	}
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return nil, err
	}
	if oneWord {
		err = d.UnknownQuery(text)
		if unknown, ok := errors.AsType[*fault.Error](err); ok {
			unknown.Detail = "as a sentence, " + refusal.Message
			unknown.Hint += " (a query itself has parentheses, as in Near(a, b))"
		}
		return nil, err
	}
	name, misspelled, err := d.nearestSaved(text)
	if err != nil {
		return nil, err
	}
	if misspelled {
		refusal.Detail = fmt.Sprintf("did you mean the saved query %q?", name)
	}
	return nil, refusal
}

func (d *Dataset) nearestSaved(text string) (name string, found bool, err error) {
	names, err := pgcall.Value[[]string](d.Call, "select array("+savedNames+")", d.Name)
	name, found = fault.Nearest(text, names)
	return name, found, err
}

const savedNames = "select name from equivocal.saved_queries where dataset = $1 order by 1"

// UnknownQuery is the error for a name under which no query is saved.
func (d *Dataset) UnknownQuery(name string) error {
	return d.NotFound("saved query", name, savedNames)
}

// Bind parses a query and checks it against some of the dataset's videos, or all if videos is nil.
func (d *Dataset) Bind(text string, videos []string) (*match.Bound, error) {
	q, err := d.parse(text, videos)
	if err != nil {
		return nil, err
	}
	catalog, err := d.Catalog(videos)
	if err != nil {
		return nil, err
	}
	return match.Bind(q, catalog)
}

// CompactSQL returns a statement for users to keep, which gives what find_segments does. The filter may be "".
func (d *Dataset) CompactSQL(bound *match.Bound, filter string) (string, error) {
	if bound.PassageSites() != nil || bound.ReadsNeighbours() { // which one row cannot always show
		return sqlgen.Found(d.Name, bound.Query.String(), filter), nil
	}
	lasting, err := d.Lasting(bound)
	if err != nil {
		return "", err
	}
	sql := sqlgen.Compact(d.Name, lasting.String())
	if filter != "" {
		sql = sqlgen.CompactIn(d.Name, lasting.String(), filter)
	}
	if lasting.Sites().Videos == nil {
		return sql, nil
	}
	cameras, err := d.listCameras()
	return sqlgen.CheckingCameras(sql, d.Name, cameras), err
}

// Lasting returns a bound query whose text users may keep. A segment does not say what camera filmed it, so where
// that could matter, the text lists the dataset's videos and refuses any other.
func (d *Dataset) Lasting(bound *match.Bound) (*match.Bound, error) {
	zones, ground := bound.Reads()
	if len(zones) == 0 && !ground {
		return bound, nil
	}
	own, err := d.readOwnSites()
	if err != nil {
		return nil, err
	}
	sites := bound.Sites().All
	if own.alikeForAll(zones, ground, sites) {
		return bound.WithSites(predicate.Sites{All: sites[:min(len(sites), 1)]}), nil
	}
	distinct, places, err := bound.Sites().Distinct()
	if err != nil {
		return nil, err
	}
	videos, err := d.listVideos(bound.Sites().ByVideo, places)
	if err != nil {
		return nil, err
	}
	return bound.WithSites(predicate.Sites{All: distinct, Videos: videos}), nil
}

// listVideos gives each video its site's place. The answers of a task mostly share one list, which is slow to pack.
func (d *Dataset) listVideos(siteOf map[string]int, places []int) (*predicate.VideoList, error) {
	key := fmt.Sprint(places)
	if list := d.videoLists[key]; list != nil {
		return list, nil
	}
	videos, err := pgcall.Value[[]string](d.Call, "select array(select video from equivocal.videos where dataset = $1)", d.Name)
	if err != nil {
		return nil, err
	}
	indexes := make(map[string]int, len(videos))
	for _, video := range videos {
		indexes[video] = places[siteOf[video]]
	}
	list, err := predicate.NewVideoList(indexes)
	if d.videoLists == nil {
		d.videoLists = map[string]*predicate.VideoList{}
	}
	d.videoLists[key] = list
	return list, err
}

// alikeForAll reports whether a query that reads some zones, and perhaps calibrations, has the first of its sites in
// any video of that site's size, whatever its name and camera.
func (own ownSites) alikeForAll(zones []string, ground bool, sites []predicate.Site) bool {
	for scope, set := range own {
		if ground && set.ground != nil {
			return false
		}
		for _, z := range set.zones {
			read := slices.ContainsFunc(zones, func(name string) bool { return tracks.SameName(name, z.Name) })
			scaled := func(site predicate.Site) bool { return site.Size != z.size }
			if read && (scope != zone.Scope{} || slices.ContainsFunc(sites, scaled)) {
				return false
			}
		}
	}
	return true
}
