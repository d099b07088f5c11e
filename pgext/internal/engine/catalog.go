package engine

import (
	"strconv"

	"equivocal/internal/predicate"
	"equivocal/internal/store"
)

// catalog returns what the dataset offers to queries. It is shared between calls, and never changed.
func (d *dataset) catalog() (*predicate.Catalog, error) {
	catalog, err := d.storedCatalog()
	if err != nil {
		return nil, err
	}
	return d.withDefinitions(catalog)
}

func (d *dataset) storedCatalog() (*predicate.Catalog, error) {
	if catalog, ok := kept[*predicate.Catalog](d, "catalog"); ok {
		return catalog, nil
	}
	catalog := &predicate.Catalog{
		Dataset: d.name, Attributes: map[string][]string{}, Relationships: map[string]int{},
	}
	bytes, err := d.readFacts(catalog)
	if err == nil {
		catalog.Sites, err = d.sites()
	}
	if err == nil {
		err = d.readOffers(catalog, nil)
	}
	if err != nil {
		return nil, err
	}
	keep(d, "catalog", catalog, bytes+siteBytes(&catalog.Sites))
	return catalog, nil
}

func (d *dataset) readFacts(catalog *predicate.Catalog) (bytes int64, err error) {
	const overhead = 32 // of a string in a slice
	for row, err := range d.call.Query(`select case kind when $2 then $3 else kind end, name, value from equivocal.facts
		where dataset = $1 group by 1, 2, 3 order by sum(count) desc, name, value`, d.name, store.State, store.Property) {
		if err != nil {
			return 0, err
		}
		name, value := string(row.Values[1]), string(row.Values[2])
		bytes += int64(len(value) + overhead)
		switch string(row.Values[0]) {
		case store.Property:
			catalog.Attributes[name] = append(catalog.Attributes[name], value)
		case store.Number:
			catalog.Numbers = append(catalog.Numbers, name)
		case store.Relationship:
			err = noteArity(catalog.Relationships, name, value)
		}
		if err != nil {
			return 0, err
		}
	}
	return bytes, nil
}

// noteArity keeps the first number of objects that it is given for a name, which is the commonest.
func noteArity(arities map[string]int, name, objects string) (err error) {
	if arities[name] == 0 {
		arities[name], err = strconv.Atoi(objects)
	}
	return err
}

// catalogOf is the catalog of some videos, or of all if videos is nil. Metres and
// seconds can be asked of these even where the dataset's other videos lack them.
func (d *dataset) catalogOf(videos []string) (*predicate.Catalog, error) {
	whole, err := d.catalog()
	if err != nil || videos == nil || whole.Lacking == nil {
		return whole, err
	}
	catalog := *whole
	catalog.Lacking = nil
	return &catalog, d.readOffers(&catalog, videos)
}

// readOffers notes one video of each kind and view, among some videos or all.
func (d *dataset) readOffers(catalog *predicate.Catalog, videos []string) error {
	for row, err := range d.call.Query(`select min(video), offers from equivocal.videos
		where dataset = $1 and segment_count > 0 and ($2 is null or video = any ($2))
		group by offers, camera, video in (select video from equivocal.calibrations where dataset = $1) order by 1`, d.name, videos) {
		var video string
		var offers predicate.Need
		if err == nil {
			err = row.Scan(&video, &offers)
		}
		if err != nil {
			return err
		}
		catalog.Note(video, offers)
	}
	return nil
}
