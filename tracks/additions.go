package tracks

// Additions tell what was added to a video's tracks from what their file said, so that it can outlast the file.
type Additions struct {
	Facts []Addition `json:"facts,omitzero"`
	// Sizes holds the length and breadth, in metres, that classes were given, by their folded names.
	Sizes map[string][2]float64 `json:"sizes,omitzero"`
	// Unknown says that there may be others, since the video was stored before additions were recorded.
	Unknown bool `json:"unknown,omitzero"`
}

// Addition is an attribute or a relationship that was added.
type Addition struct {
	Name         string `json:"name"` // folded; an attribute's key
	Relationship bool   `json:"relationship,omitzero"`
	// Objects are ids, subject first. With none it came from a table or the footage, and may be any object's.
	Objects [3]string `json:"objects,omitzero"`
}

// Record adds the facts that are not there yet.
func (a *Additions) Record(facts ...Addition) {
	known := make(map[Addition]bool, len(a.Facts))
	for _, fact := range a.Facts {
		known[fact] = true
	}
	a.Facts = a.Facts[:len(a.Facts):len(a.Facts)] // a copy of the video may share the array
	for _, fact := range facts {
		if fact.Name = Fold(fact.Name); !known[fact] {
			known[fact], a.Facts = true, append(a.Facts, fact)
		}
	}
}
