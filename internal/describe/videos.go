package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// A description is worded for each video, by what that video offers and by the names that it has.

// Name is a zone, a stored relationship, or an attribute with one value or with any.
type Name struct {
	Zone       bool
	Key, Value string
}

// Names are those that answer some words. A video that has none of them answers the words in another way.
type Names []Name

// Lack is what some videos do not have.
type Lack struct {
	Names  []Names
	Videos []string
}

// variant is a kind of video, and its place among the reader's Lacks, from 1. It is 0 if the video lacks nothing.
type variant struct {
	has  predicate.Need
	lack int
}

// Deciding returns the names by which videos may differ in how they answer a description.
func (r *Reader) Deciding(text string) ([]Names, error) {
	graph, err := r.vocabulary.Parse(text)
	if err != nil {
		return nil, err
	}
	var asked []Names
	r.ask(graph, &asked)
	return asked, nil
}

func (r *Reader) ask(graph *english.Graph, asked *[]Names) {
	for _, kind := range r.catalog.Kinds {
		asking := r.among(kind, nil)
		asking.asked = asked
		asking.wordForAll(graph)
	}
}

// has reports whether the videos in hand have any of the names, which the dataset does.
func (r *Reader) has(names Names) bool {
	same := func(other Names) bool { return slices.Equal(other, names) }
	if r.asked != nil && !slices.ContainsFunc(*r.asked, same) {
		*r.asked = append(*r.asked, names)
	}
	return !slices.ContainsFunc(r.lacking, same)
}

// hasStored is has for calls of stored facts. A user-defined predicate is evaluated in every video.
func (r *Reader) hasStored(calls []query.Condition) bool {
	names := make(Names, len(calls))
	for i, call := range calls {
		switch call.Name {
		case "Attribute":
			names[i] = Name{Key: call.Values[0].Text, Value: call.Values[1].Text}
		case "Relation":
			names[i] = Name{Key: call.Values[0].Text}
		default:
			return true
		}
	}
	return r.has(names)
}

// hasAttribute reports whether the videos in hand tell an attribute such as colour, of which stored is one value.
func (r *Reader) hasAttribute(key string, stored []query.Condition) bool {
	calls := slices.Clone(stored)
	for known, its := range r.stored {
		if known.kind == english.Attribute && known.name == key && key != "has" {
			calls = append(calls, its...)
		}
	}
	var names Names
	for _, call := range calls {
		if call.Name != "Attribute" { // a relationship is stored only where it holds
			return true
		}
		name := Name{Key: call.Values[0].Text}
		if tracks.SameName(name.Key, tracks.Class) { // as in the class "red car"
			name.Value = call.Values[1].Text
		}
		names = append(names, name)
	}
	slices.SortFunc(names, func(a, b Name) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
	})
	return names != nil && r.has(slices.Compact(names))
}

func (r *Reader) hasZone(place string) bool {
	var names Names
	for _, z := range r.zones[place] {
		names = append(names, Name{Zone: true, Key: z.name})
	}
	return names != nil && r.has(names)
}

func (r *Reader) among(kind predicate.Kind, lacking []Names) *Reader {
	narrowed := *r
	narrowed.catalog, narrowed.lacking = r.catalog.Among(kind), lacking
	return &narrowed
}

// only returns a reader that words descriptions for one video.
func (r *Reader) only(segment *scene.Segment) *Reader {
	narrowed := *r
	narrowed.Lacks = nil
	for _, lack := range r.Lacks {
		if segment != nil && slices.Contains(lack.Videos, segment.Video()) {
			narrowed.Lacks = []Lack{{lack.Names, []string{segment.Video()}}}
		}
	}
	return &narrowed
}

// Word words a graph for the dataset, and for each video by itself.
func (r *Reader) Word(graph *english.Graph) *Description {
	d := r.wordForAll(graph)
	kinds := r.catalog.Kinds
	if len(kinds) < 2 && len(r.Lacks) == 0 {
		return d
	}
	d.variants, d.lackOf, d.Notes = map[variant]*Description{}, map[string]int{}, []string{}
	for _, kind := range kinds {
		d.variants[variant{has: kind.Has}] = r.among(kind, nil).wordForAll(graph)
	}
	told := map[string]bool{}
	for _, kind := range kinds {
		for _, note := range d.variants[variant{has: kind.Has}].Notes {
			if told[note] {
				continue
			}
			told[note] = true
			spared := func(k predicate.Kind) bool {
				return !slices.Contains(d.variants[variant{has: k.Has}].Notes, note)
			}
			if slices.ContainsFunc(kinds, spared) {
				note += fmt.Sprintf(" (in videos like %q)", kind.Video)
			}
			d.Notes = append(d.Notes, note)
		}
	}
	for i, lack := range r.Lacks {
		for _, video := range lack.Videos {
			d.lackOf[video] = i + 1
		}
		for _, kind := range kinds {
			worded := r.among(kind, lack.Names).wordForAll(graph)
			d.variants[variant{kind.Has, i + 1}] = worded
			for _, note := range worded.Notes {
				if !told[note] {
					told[note] = true
					note = strings.Replace(note, ": the dataset has no", ": the video has no", 1)
					d.Notes = append(d.Notes, fmt.Sprintf("%s (in videos like %q)", note, lack.Videos[0]))
				}
			}
		}
	}
	return d
}
