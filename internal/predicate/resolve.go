package predicate

import (
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/query"
)

// Text is an argument of a predicate that names something.
type Text struct {
	Name     string
	Optional bool
	Choices  []string // if it is one of a fixed few
	// known lists what the dataset has, given the texts before this one.
	known func(c *Catalog, earlier []query.Value) []string
}

func placed(err *fault.Error, at int) error {
	err.Position = at
	return err
}

// Resolve checks a predicate against the dataset, and rewrites it in a form
// that means the same without one: a built-in name, with every default filled in.
func (c *Catalog) Resolve(call query.Condition) (query.Condition, error) {
	written := call.Name
	if err := c.checkCurrent(call); err != nil {
		return call, err
	}
	if Lookup(call.Name) == nil {
		var found bool
		if call, found = c.expand(call); !found {
			return call, placed(fault.NotFound("predicate", written, c.Names()), call.At)
		}
	}
	d := Lookup(call.Name)
	call.Name, call.Values = d.Name, slices.Clone(call.Values)
	if len(call.Values) == len(d.Texts) && len(d.Scales) > 0 && !d.Required {
		scale := d.defaultScale(c.Has(), slices.Contains(call.Objects, query.Ego))
		call.Values = append(call.Values, query.Value{Amount: query.Of(scale.Default, scale.Dimension)})
	}
	test, err := NewTest(call)
	if err != nil {
		return call, c.clarify(err, written, call)
	}
	for i, text := range test.Texts {
		if known := d.Texts[i].known; known != nil {
			if names := known(c, call.Values[:i]); !containsFold(names, text) {
				kind := d.Texts[i].Name
				if i > 0 {
					kind = strings.ToLower(test.Texts[0])
				}
				return call, placed(fault.NotFound(kind, text, names), call.Values[i].At)
			}
		}
		call.Values[i] = query.Value{Text: strings.ToLower(text), At: call.Values[i].At}
	}
	if n := d.Arity(c, call.Values); n != len(call.Objects) {
		return call, placed(fault.New(fault.Syntax, "%s takes %d objects, not %d", test.Texts[0], n, len(call.Objects)), call.At)
	}
	return call, c.Require(written, test.Needs, call.At)
}

// checkCurrent refuses a user-defined predicate whose stored answers may no longer be its own.
func (c *Catalog) checkCurrent(call query.Condition) error {
	name := call.Name
	if strings.EqualFold(name, definedName) && len(call.Values) > 0 {
		name = call.Values[0].Text
	}
	if !containsFold(c.Outdated, name) {
		return nil
	}
	return placed(fault.New(fault.NotReady, "predicate %s, a function that it calls or the data has changed since it was evaluated", name).
		WithHint("run: "+hint.Either("SELECT equivocal.refresh_predicates(%s)", "equivocal predicate refresh %s"),
			hint.Name(c.Dataset)), call.At)
}

// clarify words an error in the arguments of a name from the data in the user's terms.
func (c *Catalog) clarify(err error, written string, call query.Condition) error {
	if Lookup(written) != nil || slices.Contains(call.Objects, query.Ego) {
		return err
	}
	usage := written + "(a)"
	if values := c.values(written); values != nil {
		usage = query.Call(written, []string{"a"}, query.Value{Text: values[0]}).String()
	} else if n := max(arity(c.Relationships, written), arity(c.Defined, written)); n > 0 {
		usage = query.Call(written, []string{"a", "b", "c"}[:min(n, 3)]).String()
	}
	return placed(fault.New(fault.Syntax, "wrong arguments for %s", written).WithHint("write %s", usage), call.At)
}

// defaultScale prefers the world to the picture. On a moving camera it does so
// even where the world is unknown, so that the picture's motion is not passed off as real.
func (d *Definition) defaultScale(has Need, ego bool) Scale {
	if ego || !d.Paper && (has&Metres != 0 || has&FixedCamera == 0 && d.Needs&FrameRate != 0) {
		for _, scale := range d.Scales {
			if metric(scale.Dimension) {
				return scale
			}
		}
	}
	return d.Scales[0]
}

func metric(dimension query.Dimension) bool {
	return dimension == query.Metres || dimension == query.Speed || dimension == query.Acceleration
}
