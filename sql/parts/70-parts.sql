-- A database as a shard. It holds parts: each is a table with one coordinator's share of one dataset for this shard.

CREATE TABLE equivocal.parts (
    part        text PRIMARY KEY CHECK (part ~ '^d[0-9a-f]{12}_[a-z0-9_]+$'),
    dataset     text NOT NULL,
    coordinator text NOT NULL,
    version     uuid DEFAULT gen_random_uuid(),
    segments    bigint NOT NULL DEFAULT 0,
    checksum    numeric NOT NULL DEFAULT 0
);
COMMENT ON TABLE equivocal.parts IS 'what this database holds as a shard; adding a row makes the table equivocal_parts.<part>, and deleting it drops that';
COMMENT ON COLUMN equivocal.parts.coordinator IS 'the one database that may change it, as this_database names it';
COMMENT ON COLUMN equivocal.parts.version IS 'NULL within a transaction that has changed the part, and new once that commits';
COMMENT ON COLUMN equivocal.parts.checksum IS 'the sum of segment_checksum over its rows';
SELECT pg_extension_config_dump('equivocal.parts', '');

CREATE TABLE equivocal_parts.template (LIKE equivocal.segments INCLUDING DEFAULTS INCLUDING STORAGE);
CREATE UNIQUE INDEX ON equivocal_parts.template (video, first_frame);
CREATE INDEX ON equivocal_parts.template (segment);
CREATE INDEX ON equivocal_parts.template (defined);
COMMENT ON TABLE equivocal_parts.template IS 'stays empty: the shape of a part';

CREATE FUNCTION equivocal_internal.segment_checksum(video text, imported_at timestamptz) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hashtextextended(video, (extract(epoch FROM imported_at) * 1000000)::bigint);
COMMENT ON FUNCTION equivocal_internal.segment_checksum IS 'stands for one segment of one import of a video';

-- Not in equivocal_internal: the parts' triggers are in every dump of a shard, and name it.
CREATE FUNCTION equivocal.tally_part() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    added bigint := 0;
    gained numeric := 0;
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        SELECT -segments, -checksum INTO added, gained FROM equivocal.parts WHERE part = TG_TABLE_NAME::text COLLATE "default";
    END IF;
    IF TG_OP IN ('UPDATE', 'INSERT') THEN
        SELECT count(*), coalesce(sum(equivocal_internal.segment_checksum(video, imported_at)), 0) INTO added, gained FROM new_rows;
    END IF;
    IF TG_OP IN ('UPDATE', 'DELETE') THEN
        SELECT added - count(*), gained - coalesce(sum(equivocal_internal.segment_checksum(video, imported_at)), 0) INTO added, gained FROM old_rows;
    END IF;
    -- postgres_fdw may update a row at a time, and all but the first of those leave this row alone.
    UPDATE equivocal.parts SET version = NULL, segments = segments + added, checksum = checksum + gained
    WHERE part = TG_TABLE_NAME::text COLLATE "default" AND (version IS NOT NULL OR added <> 0 OR gained <> 0);
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.tally_part IS 'trigger: keeps a part''s count and checksum';

CREATE FUNCTION equivocal_internal.follow_parts() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    stored text := format('equivocal_parts.%I', coalesce(NEW.part, OLD.part));
BEGIN
    IF TG_OP = 'UPDATE' THEN
        UPDATE equivocal.parts SET version = DEFAULT WHERE part = NEW.part;
    ELSIF TG_OP = 'DELETE' THEN
        EXECUTE 'DROP TABLE IF EXISTS ' || stored;
    ELSIF to_regclass(stored) IS NULL THEN -- a restore has made it already
        EXECUTE format('CREATE TABLE %s (LIKE equivocal_parts.template INCLUDING ALL) WITH (toast_tuple_target = 8160)', stored);
        CALL equivocal_internal.after_each_change(stored::regclass, 'equivocal.tally_part');
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal_internal.follow_parts IS 'trigger: makes and drops the tables of parts, and renews their versions at commit';

CREATE TRIGGER follow AFTER INSERT OR DELETE ON equivocal.parts FOR EACH ROW EXECUTE FUNCTION equivocal_internal.follow_parts();
CREATE CONSTRAINT TRIGGER renew_version AFTER UPDATE ON equivocal.parts DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.version IS NULL AND OLD.version IS NOT NULL) EXECUTE FUNCTION equivocal_internal.follow_parts();
ALTER TABLE equivocal.parts ENABLE ALWAYS TRIGGER renew_version;
CREATE TRIGGER remove_copy AFTER UPDATE OF version OR DELETE ON equivocal.parts
    FOR EACH ROW EXECUTE FUNCTION equivocal_internal.remove_copy();

CREATE FUNCTION equivocal_internal.ask_part_step(unused text, part text, operation text, request text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal_internal.ask_part_step IS 'does the work of ask_part';

-- An aggregate, because postgres_fdw sends those to a shard, but no function in a select list.
-- Not in equivocal_internal: coordinators and shards of all versions reach each other by this name, if only to refuse.
CREATE AGGREGATE equivocal.ask_part(part text, operation text, request text) (
    SFUNC = equivocal_internal.ask_part_step, STYPE = text);
COMMENT ON AGGREGATE equivocal.ask_part(text, text, text) IS 'matches, searches or samples one part, with JSON in and out';
