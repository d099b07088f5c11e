// Package strict reads a sentence as an event, or refuses it.
//
// Its grammar has no rule that passes over a word: each is part of a noun phrase, of a conjunction or of one of
// the patterns in phrasebook.txt, and reading stops at the first that is none of these. Package english, which
// serves the ranking, reads what it can of anything instead.
package strict

import (
	"fmt"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// Event is what a sentence says.
type Event struct {
	Groups   []Group
	Stages   []*Stage     // in order of time
	Within   query.Amount // that they all take
	Deadline string       // the words of that
	Length   query.Amount // of a body, by which to measure objects that are points
}

// Group is the objects of one noun phrase.
type Group struct {
	Words       string
	Nouns       []string // alternatives
	Qualities   [][]Quality
	Least, Most int  // how many; Most is query.Unbounded unless the phrase limits it
	Plural      bool // with no number
	Counted     bool // as "at least two" is, and "two" is not
	Anonymous   bool // any will do, and one may take over from another
	Other       bool // than the objects that are named
	Every       bool // it counts those of which what is said is not true, and there must be some of its kind
	Outnumbers  bool // there are more of these than of the next group
	Literal     bool // it has a value of the dataset's that the ranking takes for another word
	Mass        bool // it is "traffic", of which what is parked is no part
	Collective  bool // its Least is not the sentence's own, as in "traffic stops"

	definite bool
	team     bool // which has the ball if one of its players does
	any      bool // "far from any car" is far from all
	all      bool // "all cars that stop" lists them, but "all cars stop" is a claim about Every one
}

// IsWhole reports whether the phrase is of all of several objects, as "the cars" and "all cars" are.
func (g Group) IsWhole() bool {
	return g.Plural && (g.all || g.any || strings.HasPrefix(strings.ToLower(g.Words), "the "))
}

// Quality is a stored fact of one object. Those in one list are alternatives.
type Quality = english.Fact

// Stage is what holds at one time: between one "then" and the next.
type Stage struct {
	Statements []*Statement
	Groups     []int      // first met here
	Lasts      []Bound    // how long
	Timed      *Statement // that those words came after, if any
	Gap        []Bound    // since the stage before
	Delay      string     // the words of that
	Stated     bool       // that is an amount, which counts from when a change such as stopping comes about
	Order      string     // the word, such as "before", if it says only which comes first
	Times      int        // that it happens, if more than once
	While      string     // the words from its first "while" on

	over bool // the next comes "after" it
}

// Ref is a group's objects, or one body part of each.
type Ref struct {
	Group    int
	Keypoint string
}

// Denial is how a statement is negated.
type Denial uint8

// The denials.
const (
	Affirmed Denial = iota
	Not             // at that moment
	Without         // nor shortly before or after
	Never           // in the whole track
	NoMore          // from the stage before until the track ends
)

// Statement is one thing said of a subject.
type Statement struct {
	*Phrase
	Words   string
	Subject Ref
	// Objects stand for the phrase's b and c. With none where it needs one, it is seen from the camera.
	// The subject's own group stands for "each other".
	Objects []Ref
	Passive bool
	Mutual  bool       // it also holds the other way round
	Zones   [][]string // each as its alternatives
	Bounds  []Bound
	Denial  Denial
	Every   bool // it holds of every one of its objects, whose group counts those of which it does not
	Always  bool // it is its opposite that is denied
	Or      bool // it is an alternative to the statement before
	Stays   bool // it is for more than a moment
	Prior   bool // it comes after "without", and so may speak of the time before
	First   bool // and "first" says that it does
	Setting bool // it comes before the clause's verb
	// Progressive says that it is under way, as in "is crossing", and so need not be seen whole.
	Progressive bool
	Copular     bool // it comes after "is" or the like
	Relative    bool // it is the verb of a relative clause, as in "who crosses"
	// Narrows is the denied verb of which it says where or how, as in "never stops on the crossing".
	Narrows *Statement
	For     query.Amount // that it would have to last to count against its denial: "without stopping for 2 s"

	Aspect   Aspect
	Changing *Phrase // what starts or ends, unless the Aspect is Whole
	Gait     *Phrase // that starts or ends with it, as in "stops running toward a van"

	from       int  // its first token
	participle bool // that is one
	finite     bool // it is its clause's verb

	mentions []mention // of its zones
}

// Bound is a comparison with an amount. Its Operator is empty where the sentence gives only the amount.
type Bound struct {
	Operator string
	Amount   query.Amount
}

// Names is what a dataset adds to the grammar.
type Names struct {
	*english.Vocabulary
	Zones     []Zone
	Ego       bool // the camera is on a vehicle
	Game      bool // there are players and a ball
	Keypoints []string
	Numbers   []string
	Values    []Quality         // of attributes, as they are stored
	Saved     map[string]string // queries, by name
}

// Zone is a zone or line, and the place of the vocabulary that it stands for.
type Zone struct {
	Name, Place string
	Line        bool
}

// Unread is the error for the first words that the grammar cannot place.
type Unread struct {
	From, To   int    // in bytes
	Unknown    bool   // the word is in no pattern and no name
	Place      string // they name one, for which there is no zone
	Verb       bool   // it stands where a verb would
	Unwindowed bool   // they are a mean or the like, with no time to take it over
	Covered    bool   // they are a distance that something travels
}

func (u *Unread) Error() string {
	return fmt.Sprintf("bytes %d to %d were not understood", u.From, u.To)
}
