package match

import (
	"cmp"
	"fmt"
	"slices"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// A slot holds the object that a variable stands for: first the query's
// variables, then those that counts own, by depth of nesting, and then ego.
type slot = uint8

const (
	egoSlot = 2 * query.MaxVariables
	slots   = 32 // a power of two, so that indexing needs no bounds check
)

// slotSet has a bit per slot.
type slotSet uint32

func (s slotSet) has(at slot) bool { return s>>at&1 != 0 }

// node is a compiled condition.
type node struct {
	op    query.Op
	names slotSet // the objects that it speaks of, all of which are visible where it holds

	test   *predicate.Test
	testID int32  // equal for equal tests
	args   []slot // of a test, or of another node whose masks are kept under its testID
	// table holds the node's masks in a Masked segment, if tabled; else it is that of visibility.
	table           scene.Standard
	tabled, swapped bool
	enveloped       *predicate.Test // by which envelopes may bound it: its own, or a stand-in for its inequality

	parts       [][]*node
	counted     slot
	least, most int

	inequality *predicate.Inequality // of a comparison that is not just a test
	orUnknown  bool
	windowed   bool
	learned    *learned // of a side of such a comparison

	selectivity float32
}

type compiled struct {
	variables  []string
	steps      [][]*node
	needs      predicate.Need
	perVideo   []*predicate.Test // which may need more
	zones      []string
	emptyZones []string // those of which the query may say that nothing is there
	passages   []*node  // the predicates that are passages
	inSeconds  bool
	needsBoxes bool
	lookUps    int // the tests that measure nothing
	enveloped  []*node
	calibrated bool
	defined    bool
	windowed   bool
	// countsOverTime says that a window of a count can hold in a frame that has no boxes, whatever else the count does.
	countsOverTime bool
}

type compiler struct {
	compiled
	owned   []string // the variables of the enclosing counts
	testIDs map[string]int32
	models  models
	negated bool // within an odd number of Nots, since the last count
	absent  bool // within a count that holds of no objects
}

func compile(q *query.Query, models models) (compiled, error) {
	c := compiler{compiled: compiled{variables: q.Variables()}, models: models}
	times := []query.Amount{q.Merge}
	for _, form := range q.Forms() {
		times = append(times, form.Within)
	}
	for _, step := range q.AllSteps() {
		nodes, err := c.all(step.Conditions)
		if err != nil {
			return compiled{}, err
		}
		c.steps = append(c.steps, nodes)
		times = append(times, step.Least, step.Most, step.Tolerance, step.LeastGap, step.MostGap)
	}
	inSeconds := func(t query.Amount) bool { return t.Dimension() == query.Seconds }
	if c.inSeconds = c.inSeconds || slices.ContainsFunc(times, inSeconds); c.inSeconds {
		c.needs |= predicate.FrameRate
	}
	return c.compiled, nil
}

func (c *compiler) slotOf(name string) (slot, bool) {
	if name == query.Ego {
		return egoSlot, true
	}
	for i, owned := range slices.Backward(c.owned) {
		if owned == name {
			return slot(query.MaxVariables + i), true
		}
	}
	i := slices.Index(c.variables, name)
	return slot(i), i >= 0
}

func (c *compiler) all(conditions []query.Condition) ([]*node, error) {
	nodes := make([]*node, len(conditions))
	for i, condition := range conditions {
		n := &node{op: condition.Op, selectivity: 0.8}
		var err error
		switch condition.Op {
		case query.Predicate:
			err = c.predicate(n, condition)
		case query.Compare:
			err = c.comparison(n, condition)
		case query.Nearest:
			err = c.nearest(n, condition)
		case query.Count:
			err = c.count(n, condition)
		case query.Not:
			c.negated = !c.negated
			err = c.parts(n, condition.Parts)
			c.negated = !c.negated
		default:
			err = c.parts(n, condition.Parts)
		}
		if err != nil {
			return nil, err
		}
		nodes[i] = n
	}
	return nodes, nil
}

func (c *compiler) predicate(n *node, call query.Condition) error {
	test, err := predicate.NewTest(call)
	if err != nil {
		return err
	}
	c.useTest(n, test, call.Objects, call)
	c.envelop(n)
	return nil
}

// useTest makes a node of a test, which a condition asks of some objects.
func (c *compiler) useTest(n *node, test *predicate.Test, objects []string, call query.Condition) {
	n.op, n.test = query.Predicate, test
	for _, name := range objects {
		at, _ := c.slotOf(name)
		n.args, n.names = append(n.args, at), n.names|1<<at
	}
	n.test.SetOrUnknown(c.negated)
	n.table, n.swapped, n.tabled = n.test.Table()
	n.selectivity = float32(cmp.Or(n.test.Selectivity, 0.6))

	n.testID = c.idOf(query.Renamed([]query.Condition{call}, func(string) string { return "" }))

	c.needs |= n.test.Needs
	if n.test.PerVideo() {
		c.perVideo = append(c.perVideo, n.test)
	}
	if !n.test.Measured() {
		c.lookUps++
	}
	c.needsBoxes = c.needsBoxes || n.test.NeedsBoxes()
	c.calibrated = c.calibrated || n.test.Calibrated()
	c.defined = c.defined || n.test.UserDefined()
	if zone := n.test.Zone(); zone != "" {
		c.zones = append(c.zones, zone)
		if c.absent {
			c.emptyZones = append(c.emptyZones, zone)
		}
	}
	if n.test.IsPassage() {
		c.passages = append(c.passages, n)
	}
}

// idOf numbers a condition whose variables have lost their names.
func (c *compiler) idOf(shape []query.Condition) int32 {
	if c.testIDs == nil {
		c.testIDs = map[string]int32{}
	}
	key := fmt.Sprint(shape, c.negated)
	if _, seen := c.testIDs[key]; !seen {
		c.testIDs[key] = int32(len(c.testIDs))
	}
	return c.testIDs[key]
}

func (c *compiler) parts(n *node, parts [][]query.Condition) error {
	for _, part := range parts {
		nodes, err := c.all(part)
		if err != nil {
			return err
		}
		// The cheap and decisive first: a conjunction stops at the first empty mask.
		slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(a.cost(), b.cost()) })
		n.parts, n.names = append(n.parts, nodes), n.names|namesOf(nodes)
	}
	return nil
}

func namesOf(nodes []*node) (names slotSet) {
	for _, n := range nodes {
		names |= n.names
	}
	return names
}

// Ranks of the work that one mask takes.
const (
	storedCost = 0
	motionCost = 10
	countCost  = 100
)

// cost ranks nodes by that work.
func (n *node) cost() (cost int) {
	if n.op == query.Predicate {
		if !n.test.Measured() {
			return storedCost
		}
		if cost = len(n.args); !n.tabled {
			cost += 2
		}
		if n.test.Definition.Needs&predicate.FrameRate != 0 {
			cost += motionCost
		}
		if n.test.NearOnly {
			cost -= 2 // before the motion of one object
		}
		if n.test.Topic == predicate.World {
			cost += 3
		}
		return cost
	}
	for _, inner := range slices.Concat(n.parts...) {
		cost = max(cost, inner.cost())
	}
	if n.op == query.Count || n.windowed {
		return cost + countCost
	}
	return cost + 1
}

func (c *compiler) count(n *node, count query.Condition) error {
	if len(c.owned) == query.MaxVariables {
		err := fault.New(fault.OverLimit, "counts own more than %d variables at once", query.MaxVariables).WithHint("flatten the query")
		err.Position = count.At
		return err
	}
	n.counted, n.least, n.most = slot(query.MaxVariables+len(c.owned)), count.Least, count.Most
	c.owned = append(c.owned, count.Objects[0])
	negated, absent := c.negated, c.absent
	c.absent = absent || (count.Least == 0) != negated
	c.negated = false // only objects that are known to satisfy it are counted
	defer func() { c.owned, c.negated, c.absent = c.owned[:len(c.owned)-1], negated, absent }()

	// A further variable that is known only here asks for some such object.
	body := count.Parts[0]
	for _, name := range query.Variables(nil, body) {
		if _, known := c.slotOf(name); !known {
			body = []query.Condition{{
				Op: query.Count, Objects: []string{name}, Least: 1, Most: query.Unbounded, Parts: count.Parts, At: count.At,
			}}
			break
		}
	}
	err := c.parts(n, [][]query.Condition{body})
	n.names &^= 1 << n.counted
	return err
}
