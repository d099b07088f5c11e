package client

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// Shard is another database that holds parts of this one's datasets.
type Shard struct {
	Name, Host, Port, Database string
	Datasets                   []string
	Segments                   *int   // nil if it cannot be reached
	Problem                    string // empty if it can be used
}

// Repair says what became of a video that a shard and the dataset disagreed about.
type Repair struct{ Video, Outcome string }

// The outcomes of a repair.
const (
	RepairDeleted = "deleted" // left by an import that failed
	RepairAdopted = "adopted" // stored again from what a failed import left in its place
	RepairLost    = "lost"    // must be imported again
)

// ShardOptions reads a postgresql:// URL as libpq's options. It takes nothing from this
// machine's environment, since it is the server that connects. Its error never quotes the URL.
func ShardOptions(address string) (map[string]string, error) {
	malformed := fault.New(fault.BadValue, "a shard's address must be a URL").
		WithHint("write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with %%40 for an @ and so on")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "postgresql" && parsed.Scheme != "postgres" || parsed.Opaque != "" ||
		parsed.Fragment != "" || strings.Contains(parsed.EscapedPath(), "@") { // the rest of a password with a # or / in it
		return nil, malformed
	}
	query, err := url.ParseQuery(strings.ReplaceAll(parsed.RawQuery, "+", "%2B")) // to libpq, + is not a space
	if err != nil {
		return nil, malformed
	}
	password, _ := parsed.User.Password()
	options := map[string]string{}
	for key, value := range map[string]string{
		"host": parsed.Hostname(), "port": parsed.Port(), "dbname": strings.TrimPrefix(parsed.Path, "/"),
		"user": parsed.User.Username(), "password": password,
	} {
		if value != "" {
			options[key] = value
		}
	}
	for key := range query {
		if strings.Contains(key, "@") {
			return nil, malformed
		}
		options[key] = query.Get(key)
	}
	return options, nil
}

// AddShard names another database that has the extension, by the options with which this server reaches it.
// With replace, it changes those of a shard that exists. It needs a superuser.
func (c *Client) AddShard(ctx context.Context, shard string, options map[string]string, replace bool) error {
	return c.exec(ctx, "select equivocal.add_shard($1, coalesce($2::jsonb, '{}'), $3)", shard, options, replace)
}

// Shards lists the shards, and tries each.
func (c *Client) Shards(ctx context.Context) ([]Shard, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Shard], `select shard, coalesce(host, ''), coalesce(port, ''), database,
		datasets, segments, coalesce(problem, '') from equivocal.list_shards()`)
}

// DropShard forgets a shard that holds no dataset.
func (c *Client) DropShard(ctx context.Context, shard string) error {
	if _, err := c.SweepShards(ctx); err != nil {
		return err
	}
	return c.exec(ctx, "select equivocal.drop_shard($1)", shard)
}

// MoveDataset spreads a dataset over shards by video or, given none, brings it back to this server.
// It returns the number of segments moved, which is 0 if the dataset was there already.
func (c *Client) MoveDataset(ctx context.Context, dataset string, shards ...string) (int, error) {
	moved, err := value[int](ctx, c, "select equivocal.move_dataset($1, coalesce($2::text[], '{}'))", dataset, shards)
	if err == nil {
		_, err = c.SweepShards(ctx)
	}
	return moved, err
}

// SweepShards deletes from shards the parts that were moved away or dropped, and counts them. A shard that is down gets a notice.
func (c *Client) SweepShards(ctx context.Context) (int, error) {
	return value[int](ctx, c, "select equivocal.sweep_shards()")
}

// RepairShards brings a dataset and its shards back into agreement as far as it can.
// With takeOver, this database becomes the one that may change them, as it must after it was restored from a dump.
func (c *Client) RepairShards(ctx context.Context, dataset string, takeOver bool) ([]Repair, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Repair], "select * from equivocal.repair_shards($1, $2)", dataset, takeOver)
}

// shardNamed finds a shard's name in that of its foreign server, or of one of its parts.
var shardNamed = regexp.MustCompile(`(?:server "shard|\bd[0-9a-f]{12})_([a-z0-9_]+)`)

const someShardIsDown = "a shard cannot be reached"

// shardFailure rewords the loss of a shard, which in libpq's words reads like the loss of this server.
func shardFailure(refusal *pgconn.PgError) *fault.Error {
	lost := strings.HasPrefix(refusal.Code, "08") || strings.HasPrefix(refusal.Code, "57P")
	named := shardNamed.FindStringSubmatch(refusal.Message + "\n" + refusal.Where)
	if !lost || named == nil && !strings.Contains(refusal.Where, "remote SQL command") {
		return nil
	}
	failure := fault.New(fault.Unreachable, someShardIsDown).
		WithHint("start it and try again; %s shows each shard's state",
			hint.Either("equivocal.list_shards()", "equivocal shard list"))
	if named != nil {
		failure.Message = `shard "` + named[1] + `" cannot be reached`
	}
	if failure.Detail = refusal.Detail; failure.Detail == "" {
		failure.Detail = refusal.Message
	}
	failure.Detail, _, _ = strings.Cut(failure.Detail, "\n")
	return failure
}

// nameLostShard looks for the shard if one was lost at a commit, whose error does not say which.
func (c *Client) nameLostShard(ctx context.Context, dataset string, err error) error {
	if failure, ok := errors.AsType[*fault.Error](err); !ok || failure.Message != someShardIsDown {
		return err
	}
	if named, ok := errors.AsType[*fault.Error](c.exec(ctx, "select equivocal_internal.check_shard_writer($1)", dataset)); ok && named.Code == fault.Unreachable {
		return named
	}
	return err
}
