-- Only events is dumped. A replication slot does not survive a restore, so the next watch copies its table afresh.

CREATE TABLE equivocal.watches (
    dataset    text COLLATE "C" PRIMARY KEY REFERENCES equivocal.datasets,
    source     text NOT NULL,
    slot       text NOT NULL UNIQUE,
    settings   jsonb NOT NULL,
    position   pg_lsn,
    copied     jsonb,
    copied_at  timestamptz,
    queries    jsonb NOT NULL DEFAULT '{}',
    announced  bigint NOT NULL,
    delivered  bigint NOT NULL
);
COMMENT ON TABLE equivocal.watches IS 'datasets that follow a table of boxes';
COMMENT ON COLUMN equivocal.watches.slot IS 'the name of both its replication slot and its publication';
COMMENT ON COLUMN equivocal.watches.position IS 'the dataset holds every commit before this one; NULL when the table must be copied afresh';
COMMENT ON COLUMN equivocal.watches.copied IS 'the table''s definition at the last copy, and the rows by which its columns were understood';
COMMENT ON COLUMN equivocal.watches.copied_at IS 'the imported_at of its videos, unless something else has rewritten them';
COMMENT ON COLUMN equivocal.watches.queries IS 'the saved queries, as bound, of which events is up to date';
COMMENT ON COLUMN equivocal.watches.announced IS 'the number of the last message; delivered is that of the last one printed';

CREATE TABLE equivocal.watched_videos (
    dataset   text COLLATE "C" NOT NULL REFERENCES equivocal.watches ON DELETE CASCADE,
    video     text COLLATE "C" NOT NULL,
    crowded   text[] NOT NULL,
    unsettled boolean NOT NULL DEFAULT false,
    PRIMARY KEY (dataset, video)
);
COMMENT ON TABLE equivocal.watched_videos IS 'the videos that come from a watched table';
COMMENT ON COLUMN equivocal.watched_videos.crowded IS 'attributes that are left out for having too many values';
COMMENT ON COLUMN equivocal.watched_videos.unsettled IS 'it has events that the next frames could undo, which are not announced yet';

CREATE TABLE equivocal.watched_rows (
    dataset text COLLATE "C" NOT NULL,
    video   text COLLATE "C" NOT NULL,
    chunk   integer NOT NULL,
    part    integer NOT NULL,
    rows    bytea NOT NULL,
    PRIMARY KEY (dataset, video, chunk, part)
) WITH (toast_tuple_target = 8160);
ALTER TABLE equivocal.watched_rows ALTER rows SET STORAGE EXTERNAL;
COMMENT ON TABLE equivocal.watched_rows IS 'a compressed copy of a watched table as of watches.position, a few frames to a chunk';

CREATE TABLE equivocal.watched_objects (
    dataset text COLLATE "C" NOT NULL,
    video   text COLLATE "C" NOT NULL,
    object  text COLLATE "C" NOT NULL,
    tally   text NOT NULL,
    PRIMARY KEY (dataset, video, object)
) WITH (fillfactor = 50);
COMMENT ON TABLE equivocal.watched_objects IS 'what the boxes of each track say, counted, and the chunks that it is in';

CREATE TABLE equivocal.events (
    dataset      text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    event        bigint NOT NULL,
    query        text COLLATE "C" NOT NULL,
    video        text COLLATE "C" NOT NULL,
    first_frame  integer NOT NULL,
    last_frame   integer NOT NULL,
    objects      jsonb NOT NULL,
    found_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    withdrawal   bigint,
    withdrawn_at timestamptz,
    PRIMARY KEY (dataset, event)
);
CREATE INDEX events_in_force ON equivocal.events (dataset, video, query, last_frame) WHERE withdrawal IS NULL;
CREATE INDEX events_withdrawn ON equivocal.events (dataset, withdrawal) WHERE withdrawal IS NOT NULL;
COMMENT ON TABLE equivocal.events IS 'what standing queries have found; those not withdrawn are what find gives';
COMMENT ON COLUMN equivocal.events.event IS 'the number of the message that announced it';
COMMENT ON COLUMN equivocal.events.query IS 'the name of a saved query';
COMMENT ON COLUMN equivocal.events.withdrawal IS 'the number of the message that took it back';
SELECT pg_extension_config_dump('equivocal.events', '');

CREATE VIEW equivocal.event_messages WITH (security_invoker) AS
SELECT dataset, event AS number, 'found' AS change, event, query, video, first_frame, last_frame, objects, found_at AS at
FROM equivocal.events
UNION ALL
SELECT dataset, withdrawal, 'withdrawn', event, query, video, first_frame, last_frame, objects, withdrawn_at
FROM equivocal.events WHERE withdrawal IS NOT NULL;
COMMENT ON VIEW equivocal.event_messages IS 'every message of the channel equivocal_events, numbered in order within its dataset';

CREATE VIEW equivocal.watch_slots WITH (security_invoker) AS
SELECT w.dataset, w.source, coalesce(w.slot, s.slot_name::text) AS slot,
       CASE WHEN s.active THEN 'running'
            WHEN w.dataset IS NULL THEN 'orphaned'
            WHEN s.slot_name IS NULL OR s.wal_status = 'lost' OR w.position IS NULL THEN 'needs a copy'
            ELSE 'stopped' END AS state,
       (log.reached - s.confirmed_flush_lsn)::bigint AS behind_bytes,
       (log.reached - s.restart_lsn)::bigint AS kept_bytes,
       s.safe_wal_size AS bytes_until_lost
FROM equivocal.watches w
FULL JOIN (SELECT * FROM pg_replication_slots WHERE database = current_database() AND slot_name ~ '^equivocal_[0-9]+_[0-9a-f]{16}$') s
    ON s.slot_name::text = w.slot
CROSS JOIN (SELECT CASE WHEN NOT pg_is_in_recovery() THEN pg_current_wal_lsn() END) log (reached);
COMMENT ON VIEW equivocal.watch_slots IS 'each watch, and how much write-ahead log its slot keeps on the disk';

CREATE FUNCTION equivocal_internal.forget_watched_rows(dataset text) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
    DELETE FROM equivocal.watched_videos v WHERE v.dataset = forget_watched_rows.dataset;
    DELETE FROM equivocal.watched_rows r WHERE r.dataset = forget_watched_rows.dataset;
    DELETE FROM equivocal.watched_objects o WHERE o.dataset = forget_watched_rows.dataset;
END;
COMMENT ON FUNCTION equivocal_internal.forget_watched_rows IS 'watch step: deletes its copy of the table';

CREATE FUNCTION equivocal_internal.bind_standing(dataset text, query text, earlier text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal_internal.bind_standing IS 'watch step: binds a query for the videos that can be asked, with the names of its earlier form if some have gone';

CREATE FUNCTION equivocal_internal.bind_saved_queries(dataset text) RETURNS TABLE (name text, query text, bound text, problem text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    hint text;
    was jsonb := (SELECT w.queries FROM equivocal.watches w WHERE w.dataset = bind_saved_queries.dataset);
BEGIN
    FOR name, query IN SELECT q.name, q.query FROM equivocal.saved_queries q WHERE q.dataset = bind_saved_queries.dataset LOOP
        BEGIN
            bound := equivocal_internal.bind_standing(dataset, query,
                CASE WHEN was -> name ->> 'text' = query THEN was -> name ->> 'bound' ELSE '' END);
            problem := '';
        EXCEPTION WHEN syntax_error_or_access_rule_violation OR data_exception OR object_not_in_prerequisite_state
                    OR feature_not_supported OR program_limit_exceeded THEN
            GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
            bound := '';
            problem := concat_ws(': ', SQLERRM, nullif(hint, ''));
        END;
        RETURN NEXT;
    END LOOP;
END
$$;
COMMENT ON FUNCTION equivocal_internal.bind_saved_queries IS 'watch step: each saved query as it is bound, or why it cannot be asked';

CREATE FUNCTION equivocal_internal.lock_watch(slot text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- The sessions of a watcher that was just killed may take a moment to end.
    FOR attempt IN 1..60 LOOP
        IF NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = slot AND active) AND pg_try_advisory_xact_lock(hashtextextended(slot, 0)) THEN
            RETURN true;
        END IF;
        PERFORM pg_sleep(0.05);
    END LOOP;
    RETURN false;
END
$$;
COMMENT ON FUNCTION equivocal_internal.lock_watch IS 'watch step: keeps watchers from a slot until the transaction ends; false if one is running';

CREATE FUNCTION equivocal_internal.drop_slot(slot text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF EXISTS (SELECT FROM pg_publication WHERE pubname = slot) THEN
        EXECUTE format('DROP PUBLICATION %I', slot);
    END IF;
    PERFORM pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = slot AND database = current_database();
END
$$;
COMMENT ON FUNCTION equivocal_internal.drop_slot IS 'watch step: drops a replication slot and the publication of its name';

CREATE FUNCTION equivocal.unwatch(dataset text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    watch record;
BEGIN
    SELECT w.dataset, w.slot INTO watch FROM equivocal.watch_slots w WHERE unwatch.dataset IN (w.dataset, w.slot);
    IF NOT FOUND THEN
        RAISE undefined_object USING MESSAGE = format('there is no watch named "%s"', dataset),
            HINT = 'list them with: ' || equivocal_internal.hint('TABLE equivocal.watch_slots', 'equivocal watches');
    ELSIF NOT equivocal_internal.lock_watch(watch.slot) THEN
        RAISE object_in_use USING MESSAGE = format('the watch of "%s" is running', dataset), HINT = 'stop it first';
    END IF;
    PERFORM equivocal_internal.forget_watched_rows(watch.dataset);
    DELETE FROM equivocal.watches w WHERE w.dataset = watch.dataset;
    PERFORM equivocal_internal.drop_slot(watch.slot);
END
$$;
COMMENT ON FUNCTION equivocal.unwatch IS 'ends the watch of a dataset, or drops an orphaned slot by its name; the dataset and its events stay';

CREATE FUNCTION equivocal_internal.keep_watched_dataset() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF EXISTS (SELECT FROM equivocal.watches WHERE dataset = OLD.dataset) THEN
        RAISE dependent_objects_still_exist USING MESSAGE = format('dataset "%s" follows a table', OLD.dataset),
            HINT = 'first drop its replication slot with: '
                || equivocal_internal.hint('SELECT equivocal.unwatch(%s)', 'equivocal unwatch %s', OLD.dataset);
    END IF;
    RETURN OLD;
END
$$;
COMMENT ON FUNCTION equivocal_internal.keep_watched_dataset IS 'trigger: refuses to drop a dataset whose slot would be left behind';
REVOKE EXECUTE ON FUNCTION equivocal_internal.keep_watched_dataset FROM PUBLIC;

CREATE TRIGGER keep_watched BEFORE DELETE ON equivocal.datasets FOR EACH ROW EXECUTE FUNCTION equivocal_internal.keep_watched_dataset();
