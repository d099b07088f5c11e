package describe

import (
	"slices"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// class is a value that says what an object is: one of its class, or of an attribute such as shape.
type class struct {
	key, value string
	name       scene.Name
	own, kind  string  // its noun, and the built-in noun that it is a kind of
	fit        float64 // to a node's noun
}

func newClass(key, value, own, kind string) class {
	return class{key: key, value: value, name: scene.AttributeName(key, value), own: own, kind: kind}
}

func (c class) call(object string) query.Condition {
	return query.Call("Attribute", []string{object}, query.Value{Text: c.key}, query.Value{Text: c.value})
}

// looseFit is that of a class which a noun covers only at a stretch, as "people" does cyclists.
const looseFit = 0.3

// ridden pairs the nouns that datasets use for one thing on the road.
var ridden = map[string]string{"bicycle": "cyclist", "cyclist": "bicycle", "motorcycle": "motorcyclist", "motorcyclist": "motorcycle"}

// classesOf returns the classes that a noun can mean. Where the data cannot tell so
// narrow a noun, as with "SUV", it uses a broader one, which it also returns.
func (r *Reader) classesOf(noun string) (found []class, taken string) {
	if found = r.classesWhere(func(c class) bool { return c.own == noun || english.IsA(c.kind, noun) }); found != nil {
		if noun == "person" && slices.ContainsFunc(found, func(c class) bool { return !english.IsA(c.kind, "rider") }) {
			for i := range found {
				if english.IsA(found[i].kind, "rider") {
					found[i].fit = looseFit
				}
			}
		}
		return found, noun
	}
	if found = r.classesWhere(func(c class) bool { return c.kind == ridden[noun] }); found != nil {
		return found, ridden[noun]
	}
	for taken = english.Broader(noun); taken != ""; taken = english.Broader(taken) {
		if found = r.classesWhere(func(c class) bool { return c.own == taken }); found != nil {
			return found, taken
		}
	}
	return nil, ""
}

func (r *Reader) classesWhere(wanted func(class) bool) []class {
	var found []class
	for _, c := range r.classes {
		if wanted(c) {
			c.fit = 1
			found = append(found, c)
		}
	}
	return found
}

// onFoot reports whether a node is judged at a walker's pace.
func onFoot(node english.Node) bool {
	return len(node.Nouns) > 0 && !slices.ContainsFunc(node.Nouns, func(noun string) bool {
		return english.IsA(noun, "rider") || !english.IsA(noun, "person") && !english.IsA(noun, "animal")
	})
}
