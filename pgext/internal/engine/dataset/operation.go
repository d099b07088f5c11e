package dataset

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
)

// A reply crosses the wire as one value, which PostgreSQL limits to 1 GB.
const maxReplyBytes = 256 << 20

// Operation is work that runs where the segments are: in this backend, or on each shard with JSON in and out.
type Operation[Request, Item any] struct {
	Name string
	// Produce yields the items of one server's segments, in order.
	Produce func(segments *Segments, request Request, yield func(Item) error) error
	// Compare is that order, by which the items of several shards are merged.
	Compare func(a, b Item) int
}

// Run yields the items of all of the segments, in order.
func (op Operation[Request, Item]) Run(segments *Segments, request Request, yield func(Item) error) error {
	return segments.source.run(job{
		here:      func() error { return op.Produce(segments, request, yield) },
		operation: op.Name,
		request:   request,
		merge:     func(replies [][]byte) error { return op.merge(replies, yield) },
	})
}

// Collect is Run, with all of the items at once.
func (op Operation[Request, Item]) Collect(segments *Segments, request Request) (items []Item, err error) {
	err = op.Run(segments, request, func(item Item) error {
		items = append(items, item)
		return nil
	})
	return items, err
}

func (op Operation[Request, Item]) merge(replies [][]byte, yield func(Item) error) error {
	each := make([][]Item, len(replies))
	for i, reply := range replies {
		if err := json.Unmarshal(reply, &each[i]); err != nil {
			return err
		}
	}
	items := slices.Concat(each...)
	slices.SortStableFunc(items, op.Compare)
	return YieldEach(items, yield)
}

// YieldEach yields items until that fails.
func YieldEach[Item any](items []Item, yield func(Item) error) error {
	for _, item := range items {
		if err := yield(item); err != nil {
			return err
		}
	}
	return nil
}

// Servable is an Operation of any types.
type Servable interface {
	name() string
	serve(part *Segments, request []byte) (reply []byte, err error)
}

func (op Operation[Request, Item]) name() string { return op.Name }

func (op Operation[Request, Item]) serve(part *Segments, encoded []byte) ([]byte, error) {
	var request Request
	if err := json.Unmarshal(encoded, &request); err != nil {
		return nil, fault.New(fault.Malformed, "cannot read the request of %q: %v", op.Name, err)
	}
	items, err := op.Collect(part, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(items)
}

// Serve is the handler of ask_part, with which a shard runs one of these operations for its coordinator.
func Serve(operations ...Servable) pgcall.Handler {
	return func(c *pgcall.Call) error {
		var partName, operation, request string
		if err := c.Args(nil, &partName, &operation, &request); err != nil {
			return err
		}
		operation, hints, found := strings.Cut(operation, "/")
		if !found {
			return answerVersion(c, operation)
		}
		hint.SetCLI(hints == "cli")
		names := make([]string, len(operations))
		for i, op := range operations {
			names[i] = op.name()
		}
		at := slices.Index(names, operation)
		if at < 0 {
			return fault.NotFound("operation", operation, names)
		}
		part, err := openPart(c, partName)
		if err != nil {
			return err
		}
		reply, err := operations[at].serve(part, []byte(request))
		if err != nil {
			return err
		}
		if len(reply) > maxReplyBytes {
			return fault.New(fault.OverLimit, "a shard's answer is larger than %d MB", maxReplyBytes>>20).
				WithHint("narrow the query, or ask of fewer videos")
		}
		return c.Return(reply)
	}
}

// answerVersion tells a coordinator this shard's version. One of 0.1.0 does not ask, and goes straight to an operation.
func answerVersion(c *pgcall.Call, operation string) error {
	version, err := pgcall.Value[string](c, "select extversion from pg_extension where extname = 'equivocal'")
	if err != nil {
		return err
	}
	if operation != "version" {
		return fault.New(fault.NotReady, "a shard has equivocal %s, and its coordinator has 0.1.0", version).
			WithHint("install the newer files on the coordinator's server, and there run: %s", hint.Update())
	}
	return c.Return(version)
}

func openPart(c *pgcall.Call, name string) (*Segments, error) {
	var version *cache.Version
	var stored part
	err := c.QueryRow("select version, coalesce(version::text, ''), segments from equivocal.parts where part = $1", name).
		Scan(&version, &stored.version, &stored.segments)
	if errors.Is(err, pgcall.ErrNoRows) {
		return nil, fault.New(fault.Unknown, "unknown part %q", name)
	}
	if err != nil {
		return nil, err
	}
	relation := "equivocal_parts." + sqlgen.Identifier(name)
	seesAll, err := pgcall.Value[bool](c,
		"select has_table_privilege($1, 'select') and not row_security_active($1)", relation)
	if err != nil {
		return nil, err
	}
	cached := &cache.Cache{Call: c, Dataset: name, Version: pgcall.OrZero(version), Enabled: seesAll && version != nil}
	stored.rows = relation + " where $1 is not null"
	return &Segments{Call: c, name: name, cache: cached, source: stored}, nil
}
