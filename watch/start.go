package watch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/internal/query"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// record is a row of equivocal.watches.
type record struct {
	source    string
	settings  Settings
	position  pglogrepl.LSN // 0 when the table must be copied
	table     *table
	copiedAt  time.Time
	queries   map[string]*standing
	announced int64
	delivered int64
}

// connect opens the session's two connections, and keeps any other watcher of the dataset away.
func (s *session) connect(ctx context.Context) (err error) {
	err = s.db.Pool().QueryRow(ctx, "select current_setting('server_version_num')::integer").Scan(&s.serverVersion)
	if err != nil {
		return err
	}
	config := s.db.Pool().Config().ConnConfig
	maps.Copy(config.RuntimeParams, map[string]string{
		"application_name": "equivocal watch", "client_encoding": "UTF8", "default_transaction_isolation": "read committed",
		"row_security":    "off",               // the stream ignores policies, so a copy that they would thin must fail
		"plan_cache_mode": "force_custom_plan", // a plan for the tables as they start would not suit them later
		"jit":             "off", "statement_timeout": "0", "lock_timeout": "0", "idle_in_transaction_session_timeout": "0",
	})
	if s.serverVersion >= hasTransactionTimeout {
		config.RuntimeParams["transaction_timeout"] = "0"
	}
	if s.conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return err
	}
	if err := s.checkServer(ctx); err != nil {
		return err
	}
	var locked bool
	err = s.conn.QueryRow(ctx, `
		select slot, case when equivocal_internal.lock_watch(slot) then pg_try_advisory_lock(hashtextextended(slot, 0)) else false end
		from pg_database d, concat('equivocal_', d.oid, '_', left(encode(sha256(convert_to($1, 'UTF8')), 'hex'), 16)) slot
		where datname = current_database()`, s.Dataset).Scan(&s.slot, &locked)
	if err != nil {
		return err
	}
	if !locked {
		return fault.New(objectInUse, "dataset %q is being watched already", s.Dataset).WithHint("stop the other watcher first")
	}
	replicating := config.Config.Copy()
	replicating.RuntimeParams["replication"] = "database"
	s.replication, err = pgconn.ConnectConfig(ctx, replicating)
	return err
}

func (s *session) checkServer(ctx context.Context) error {
	var level, role string
	var standby, mayReplicate, bounded bool
	err := s.conn.QueryRow(ctx, `
		select current_setting('wal_level'), pg_is_in_recovery(), quote_ident(rolname), rolsuper or rolreplication,
			current_setting('max_slot_wal_keep_size') <> '-1',
			-- The slot moves on when a batch commits, so that commit must be on the disk.
			case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'local', false) end
		from pg_roles where rolname = session_user`).Scan(&level, &standby, &role, &mayReplicate, &bounded, nil)
	switch {
	case err != nil:
		return err
	case standby:
		return fault.New(fault.NotReady, "a standby cannot be watched").WithHint("connect to the primary server")
	case level != "logical":
		return fault.New(fault.NotReady, "the server's wal_level is %s, and watch needs logical", level).
			WithHint("run: ALTER SYSTEM SET wal_level = logical; then restart PostgreSQL")
	case !mayReplicate:
		return fault.New(fault.Denied, "role %s may not read the log", role).WithHint("as a superuser, run: ALTER ROLE %s REPLICATION;", role)
	case !bounded:
		s.notes.once("warning: while this watch is stopped its slot will keep the server's log without limit; to bound it, run: " +
			"ALTER SYSTEM SET max_slot_wal_keep_size = '2GB'; SELECT pg_reload_conf();")
	}
	return nil
}

func (s *session) readRecord(ctx context.Context) error {
	r := &s.record
	err := s.conn.QueryRow(ctx, `select source, settings, coalesce(position, '0/0')::text, copied, coalesce(copied_at, 'epoch'),
		queries, announced, delivered from equivocal.watches where dataset = $1`, s.Dataset).
		Scan(&r.source, &r.settings, &r.position, &r.table, &r.copiedAt, &r.queries, &r.announced, &r.delivered)
	if errors.Is(err, pgx.ErrNoRows) && !s.started {
		return nil
	} else if errors.Is(err, pgx.ErrNoRows) {
		return fault.New(fault.Unknown, "dataset %q is no longer watched", s.Dataset)
	}
	return err
}

// register checks the options and stores them. It changes nothing if the table cannot be watched.
func (s *session) register(ctx context.Context) error {
	if s.Table == "" && s.source == "" {
		return fault.New(fault.Unknown, "dataset %q does not follow a table", s.Dataset).
			WithHint("name one%s", hint.Either(" in Options.Table", ": equivocal watch DATASET TABLE"))
	}
	name := cmp.Or(s.Table, s.source)
	settings, err := s.mergeSettings(ctx, name)
	if err != nil {
		return err
	}
	t, err := inspect(ctx, s.conn, name, settings, &ingest.Report{})
	if err != nil {
		return err
	}
	if err := s.checkOptions(ctx, t); err != nil {
		return err
	}
	if err := s.recut(ctx); err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, s.conn, func(tx pgx.Tx) error {
		var length string
		if err := tx.QueryRow(ctx, "select segment_length from equivocal_internal.begin_import($1, nullif($2, ''))", s.Dataset, s.Segment).Scan(&length); err != nil {
			return err
		}
		if _, err := segmentFrames(length, settings.FPS); err != nil {
			return err
		}
		for name, text := range s.Queries {
			if _, err := tx.Exec(ctx, `insert into equivocal.saved_queries as was (dataset, name, query) values ($1, $2, $3)
				on conflict (dataset, name) do update set query = $3, saved_at = now() where was.query <> $3`, s.Dataset, name, text); err != nil {
				return err
			}
		}
		_, err := tx.Exec(ctx, `
			insert into equivocal.watches as was (dataset, source, slot, settings, announced, delivered)
			select $1, $2, $3, $4, last, last from (select coalesce(max(number), 0) from equivocal.event_messages where dataset = $1) m (last)
			on conflict (dataset) do update set settings = $4, position = case when was.settings = $4 then was.position end`,
			s.Dataset, t.Definition.Name, s.slot, settings)
		return err
	})
}

func (s *session) mergeSettings(ctx context.Context, table string) (Settings, error) {
	given, kept := s.Settings, s.settings
	merged := Settings{
		FPS: cmp.Or(given.FPS, kept.FPS), Width: cmp.Or(given.Width, kept.Width), Height: cmp.Or(given.Height, kept.Height),
		Segment: cmp.Or(given.Segment, kept.Segment), Columns: cmp.Or(given.Columns, kept.Columns),
		Box: cmp.Or(given.Box, kept.Box), Units: cmp.Or(given.Units, kept.Units), Video: cmp.Or(given.Video, kept.Video),
		Camera:      cmp.Or(given.Camera, kept.Camera),
		NamePattern: cmp.Or(given.NamePattern, kept.NamePattern),
		KeepIDs:     given.KeepIDs || kept.KeepIDs,
	}
	if _, err := segment.Cut(&tracks.Video{Name: table, Info: tracks.Info{FPS: merged.FPS, Width: merged.Width, Height: merged.Height}}, segment.Rule{}); err != nil {
		return merged, err
	}
	if _, err := merged.manifest(); err != nil {
		return merged, err
	}
	if _, err := segmentFrames(merged.Segment, merged.FPS); err != nil {
		return merged, err
	}
	err := s.conn.QueryRow(ctx, "select coalesce(nullif($1, ''), $2::text::regclass::text)", merged.Video, table).Scan(&merged.Video)
	const invalidName = "42602"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == invalidName {
		return merged, fault.New(invalidName, "invalid table name %q", table).WithHint(`write it as in SQL, such as tracking."Front gate"`)
	}
	return merged, err
}

// segmentFrames returns the length of a growing video's segments.
func segmentFrames(length string, fps float64) (int, error) {
	rule, err := segment.ParseRule(length)
	if err != nil {
		return 0, err
	}
	if rule.Whole {
		return 0, fault.New(fault.BadValue, "a video that grows cannot be one segment").
			WithHint("give a length, such as %s", hint.Either(`Segment: "5s"`, "--segment 5s"))
	}
	return rule.Length(fps)
}

func (s *session) checkOptions(ctx context.Context, t *table) error {
	if s.source != "" && s.source != t.Definition.Name {
		return fault.New(fault.Duplicate, "dataset %q follows %s", s.Dataset, s.source).
			WithHint("use another dataset, or first run: "+
				hint.Either("SELECT equivocal.unwatch(%s)", "equivocal unwatch %s"), hint.Name(s.Dataset))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Queries)) {
		if err := query.CheckSavedName(name); err != nil {
			return err
		}
		if _, err := query.Parse(s.Queries[name]); err != nil {
			return err
		}
	}
	var owns, mayPublish bool
	err := s.conn.QueryRow(ctx, "select pg_has_role(relowner, 'usage'), has_database_privilege(current_database(), 'create') from pg_class where oid = $1",
		t.Definition.OID).Scan(&owns, &mayPublish)
	if err == nil && (!owns || !mayPublish) {
		return fault.New(fault.Denied, "only the owner of %s, with the right to CREATE in its database, can publish its changes", t.Definition.Name).
			WithHint("connect as that role or a member of it")
	}
	return err
}

// recut gives the videos that are there the rate, size and segment length that were asked for.
func (s *session) recut(ctx context.Context) error {
	rule, _ := segment.ParseRule(s.Segment) // checked with the settings
	changes := client.Changes{FPS: s.FPS, Width: s.Width, Height: s.Height, Segment: rule.String(), DropLabels: s.DropLabels}
	err := s.conn.QueryRow(ctx, `select array(select video from equivocal.videos where dataset = $1 and growing and (
		$2::float8 not in (0, coalesce(fps, -1)) or $3 not in (0, coalesce(width, -1)) or $4 not in (0, coalesce(height, -1)) or $5 not in ('', segment_length)))`,
		s.Dataset, changes.FPS, changes.Width, changes.Height, changes.Segment).Scan(&changes.Videos)
	if err == nil && len(changes.Videos) > 0 {
		_, err = s.db.Set(ctx, s.Dataset, changes)
	}
	return err
}

// checkSource returns a copyAgain unless the stream can carry on from where the dataset is.
func (s *session) checkSource(ctx context.Context) error {
	now, err := readDefinition(ctx, s.conn, s.source)
	if err != nil {
		return err
	}
	publication, err := publicationRevision(ctx, s.conn, s.slot)
	if err != nil {
		return err
	}
	if s.table.Definition.Revision == "" {
		if err := s.adoptRevisions(ctx, now, publication); err != nil {
			return err
		}
	}
	var kept bool
	err = s.conn.QueryRow(ctx,
		"select exists (select from pg_replication_slots where slot_name = $1 and wal_status <> 'lost')", s.slot).
		Scan(&kept)
	switch {
	case err != nil:
		return err
	case !reflect.DeepEqual(now, s.table.Definition):
		return definitionChanged
	case !kept:
		return slotLost
	case publication != s.table.Publication:
		return copyAgain("its publication was altered or dropped")
	}
	return nil
}
