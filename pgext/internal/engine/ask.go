package engine

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
)

func init() { pgcall.Register("ask_part_step", askPart) }

// An answer crosses the wire as one value, which PostgreSQL limits to 1 GB.
const largestPartAnswer = 256 << 20

// question is something that a coordinator asks of each part of a dataset, with arguments Q and answers A.
type question[Q, A any] string

// answerers work on a shard, with JSON in and out.
var answerers = map[string]func(d *dataset, arguments []byte) ([]byte, error){}

// answeredBy says how a shard answers, given its part as a dataset. Call it from an init function.
func (q question[Q, A]) answeredBy(work func(*dataset, Q) (A, error)) {
	answerers[string(q)] = func(d *dataset, text []byte) ([]byte, error) {
		var arguments Q
		if err := json.Unmarshal(text, &arguments); err != nil {
			return nil, fault.New(fault.Malformed, "cannot read the arguments of %q: %v", string(q), err)
		}
		answer, err := work(d, arguments)
		if err != nil {
			return nil, err
		}
		return json.Marshal(answer)
	}
}

// ofShards puts the question to all of a dataset's shards at once.
func (q question[Q, A]) ofShards(d *dataset, arguments Q) ([]A, error) {
	text, err := json.Marshal(arguments)
	if err != nil {
		return nil, err
	}
	answers := make([]A, len(d.parts))
	for row, err := range d.call.Query(d.onEachPart("equivocal.ask_part(part, "+sqlgen.Literal(string(q))+", $1)"), string(text)) {
		var i int
		if err == nil {
			err = row.Scan(&i, nil)
		}
		if err == nil && row.Values[1] == nil {
			err = d.lostPart(&d.parts[i])
		}
		if err == nil {
			err = json.Unmarshal(row.Values[1], &answers[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func askPart(c *pgcall.Call) error {
	var name, asked, arguments string
	if err := c.Args(nil, &name, &asked, &arguments); err != nil {
		return err
	}
	answerer := answerers[asked]
	if answerer == nil {
		return fault.NotFound("question", asked, slices.Sorted(maps.Keys(answerers)))
	}
	d, err := openPart(c, name)
	if err != nil {
		return err
	}
	answer, err := answerer(d, []byte(arguments))
	if err != nil {
		return err
	}
	if len(answer) > largestPartAnswer {
		return fault.New(fault.OverLimit, "a shard's answer is larger than %d MB", largestPartAnswer>>20).WithHint("narrow the query, or ask of fewer videos")
	}
	return c.Return(answer)
}

// openPart opens, on a shard, a part as if it were a dataset. It has segments, and nothing else.
func openPart(c *pgcall.Call, name string) (*dataset, error) {
	d := &dataset{call: c, name: name, table: "equivocal_parts." + sqlgen.Identifier(name)}
	var version *[16]byte
	err := c.QueryRow("select version, segments from equivocal.parts where part = $1", name).Scan(&version, &d.segmentCount)
	if errors.Is(err, pgcall.ErrNoRows) {
		return nil, fault.New(fault.Unknown, "unknown part %q", name)
	}
	if err == nil {
		err = c.QueryRow("select has_table_privilege($1, 'select') and not row_security_active($1)", d.table).Scan(&d.shared)
	}
	d.version, d.shared = orZero(version), d.shared && version != nil
	return d, err
}
