-- A dataset on shards is one partition of segments, partitioned again by a hash of video into a foreign table for each part.

CREATE FUNCTION equivocal_internal.check_shard_version(shard text, part text) RETURNS void
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    ours text := (SELECT extversion FROM pg_extension WHERE extname = 'equivocal');
    theirs text;
BEGIN
    BEGIN
        EXECUTE format($sql$SELECT equivocal.ask_part(part, 'version', '') FROM equivocal.%I WHERE part = %L$sql$,
                       'shard_' || shard, part) INTO theirs;
    EXCEPTION
        WHEN undefined_object THEN -- the one version that cannot say
            theirs := '0.1.0';
        WHEN object_not_in_prerequisite_state THEN
            RAISE object_not_in_prerequisite_state USING
                MESSAGE = format('shard "%s" is only partly updated', shard), DETAIL = SQLERRM,
                HINT = 'on the shard, run: '
                    || equivocal_internal.hint('ALTER EXTENSION equivocal UPDATE', 'equivocal db install --db URL');
    END;
    IF theirs <> ours THEN
        RAISE object_not_in_prerequisite_state USING
            MESSAGE = format('shard "%s" has equivocal %s, and this database has %s', shard, theirs, ours),
            HINT = 'install the newer files on the older one''s server, and there run: '
                || equivocal_internal.hint('ALTER EXTENSION equivocal UPDATE', 'equivocal db install --db URL');
    END IF;
END
$$;
COMMENT ON FUNCTION equivocal_internal.check_shard_version IS 'refuses a shard that holds a part under another version of the extension';

CREATE FUNCTION equivocal_internal.check_shard_writer(dataset text) RETURNS boolean
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
    placed record;
    coordinator text;
BEGIN
    IF NOT EXISTS (SELECT FROM equivocal.datasets d WHERE d.dataset = dataset AND d.sharded_as IS NOT NULL) THEN
        RETURN false;
    END IF;
    FOR placed IN SELECT p.shard, p.part FROM equivocal.placements p WHERE p.dataset = dataset ORDER BY p.remainder LOOP
        EXECUTE format('SELECT coordinator FROM equivocal.%I WHERE part = $1', 'shard_' || placed.shard) INTO coordinator USING placed.part;
        IF coordinator IS NULL THEN
            RAISE data_corrupted USING MESSAGE = format('shard "%s" has lost its part of dataset "%s"', placed.shard, dataset),
                HINT = 'restore the shard, or run: '
                    || equivocal_internal.hint('SELECT * FROM equivocal.repair_shards(%s)', 'equivocal shard repair %s', dataset);
        ELSIF coordinator <> equivocal_internal.this_database() THEN
            RAISE object_not_in_prerequisite_state USING
                MESSAGE = format('dataset "%s" on shard "%s" belongs to another database, so this one may only read it', dataset, placed.shard),
                DETAIL = format('that one is %s, and this is %s', coordinator, equivocal_internal.this_database()),
                HINT = 'if this replaces it, run: ' || equivocal_internal.hint(
                    'SELECT * FROM equivocal.repair_shards(%s, take_over => true)',
                    'equivocal shard repair %s --take-over', dataset)
                || '; for a copy of your own: ' || equivocal_internal.hint(
                    'SELECT equivocal.move_dataset(%s, ''{}'')',
                    'equivocal shard move %s --here', dataset);
        END IF;
        PERFORM equivocal_internal.check_shard_version(placed.shard, placed.part);
    END LOOP;
    RETURN true;
END
$$;
COMMENT ON FUNCTION equivocal_internal.check_shard_writer IS 'whether a dataset is on shards; refuses one whose parts this database may not change';

CREATE FUNCTION equivocal_internal.retire_parts(dataset text) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        SET LOCAL synchronous_commit = local; -- a sweep must not outlive this commit
    END IF;
    EXECUTE format('DROP TABLE IF EXISTS equivocal_parts.%I', (SELECT d.sharded_as FROM equivocal.datasets d WHERE d.dataset = dataset));
    UPDATE equivocal.placements p SET dataset = NULL, retired_by = pg_current_xact_id() WHERE p.dataset = dataset;
    UPDATE equivocal.datasets d SET sharded_as = NULL WHERE d.dataset = dataset;
END
$$;
COMMENT ON FUNCTION equivocal_internal.retire_parts IS 'step of move_dataset and drop_dataset: takes a dataset''s parts out of segments, and leaves them to sweep_shards';

CREATE FUNCTION equivocal.move_dataset(dataset text, shards text[]) RETURNS bigint
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off SET row_security = off AS $$
#variable_conflict use_variable
DECLARE
    was name;
    fresh text := 'd' || left(md5(gen_random_uuid()::text), 12);
    moved bigint;
BEGIN
    SELECT d.sharded_as INTO was FROM equivocal.datasets d WHERE d.dataset = dataset FOR NO KEY UPDATE;
    PERFORM equivocal.check_dataset(dataset), equivocal_internal.check_shards(shards);
    shards := ARRAY(SELECT unnest(shards) ORDER BY 1);
    IF shards = ARRAY(SELECT p.shard FROM equivocal.placements p WHERE p.dataset = dataset ORDER BY 1) THEN
        RETURN 0;
    ELSIF EXISTS (SELECT FROM equivocal.watches w WHERE w.dataset = dataset) THEN
        RAISE feature_not_supported USING MESSAGE = format('dataset "%s" follows a table, so it must stay on this server', dataset),
            HINT = 'drop its watch first';
    END IF;

    IF shards = '{}' THEN
        -- The local partition takes the dataset's rows only once its own partition is gone.
        EXECUTE format('ALTER TABLE equivocal.segments DETACH PARTITION equivocal_parts.%I', was);
        EXECUTE format('INSERT INTO equivocal.segments SELECT dataset, video, segment, first_frame, last_frame, object_count, box_count,
            masked, scene, boxes, defined FROM equivocal_parts.%I', was);
        GET DIAGNOSTICS moved = ROW_COUNT;
        IF moved <> (SELECT coalesce(sum(v.segment_count), 0) FROM equivocal.videos v WHERE v.dataset = dataset) THEN
            RAISE data_corrupted USING MESSAGE = format('the shards gave %s segments, which is not what dataset "%s" has', moved, dataset);
        END IF;
        PERFORM equivocal_internal.retire_parts(dataset);
        RETURN moved;
    END IF;

    EXECUTE format('CREATE TABLE equivocal_parts.%I (LIKE equivocal.segments INCLUDING DEFAULTS) PARTITION BY HASH (video)', fresh);
    FOR i IN 1 .. cardinality(shards) LOOP
        EXECUTE format('INSERT INTO equivocal_parts.%I VALUES ($1, $2, $3)', 'shard_' || shards[i])
            USING fresh || '_' || shards[i], dataset, equivocal_internal.this_database();
        EXECUTE format('CREATE FOREIGN TABLE equivocal_parts.%I PARTITION OF equivocal_parts.%I FOR VALUES WITH (MODULUS %s, REMAINDER %s) SERVER %I OPTIONS (table_name %L)',
            'on_' || shards[i] || '_' || fresh, fresh, cardinality(shards), i - 1, 'shard_' || shards[i], fresh || '_' || shards[i]);
    END LOOP;
    EXECUTE format('INSERT INTO equivocal_parts.%I SELECT dataset, video, segment, first_frame, last_frame, object_count, box_count, masked, scene, boxes, defined,
        (SELECT v.imported_at FROM equivocal.videos v WHERE v.dataset = $1 AND v.video = s.video) FROM equivocal.segments s WHERE dataset = $1', fresh)
        USING dataset;
    GET DIAGNOSTICS moved = ROW_COUNT;
    IF was IS NULL THEN
        DELETE FROM equivocal.segments s WHERE s.dataset = dataset;
    ELSE
        PERFORM equivocal_internal.retire_parts(dataset);
    END IF;
    EXECUTE format('ALTER TABLE equivocal.segments ATTACH PARTITION equivocal_parts.%I FOR VALUES IN (%L)', fresh, dataset);
    INSERT INTO equivocal.placements SELECT fresh || '_' || name, name, dataset, place - 1 FROM unnest(shards) WITH ORDINALITY s (name, place);
    UPDATE equivocal.datasets d SET sharded_as = fresh WHERE d.dataset = dataset;
    PERFORM equivocal.check_dataset(dataset);
    RETURN moved;
END
$$;
COMMENT ON FUNCTION equivocal.move_dataset IS 'spreads a dataset over some shards by video, or with none brings it back; counts the segments. Then call sweep_shards';

-- Shards commit just before their coordinator. A reader shares this lock while it takes a snapshot of each, so never sees one without the other.
CREATE FUNCTION equivocal_internal.commit_with_shards() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock('equivocal.placements'::regclass::oid::integer, hashtext(NEW.dataset));
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal_internal.commit_with_shards IS 'trigger: makes new readers of a dataset on shards wait while a change to it commits';
CREATE CONSTRAINT TRIGGER commit_with_shards AFTER UPDATE ON equivocal.datasets DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.sharded_as IS NOT NULL) EXECUTE FUNCTION equivocal_internal.commit_with_shards();

CREATE FUNCTION equivocal_internal.share_lock(key1 integer, key2 integer, held boolean) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_share_lock' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION equivocal_internal.share_lock IS 'takes or gives up a shared advisory lock, which otherwise ends with the transaction';

-- A watch loses and doubles nothing only because its position and its segments commit together.
CREATE FUNCTION equivocal_internal.refuse_sharded_watch() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (SELECT sharded_as IS NOT NULL FROM equivocal.datasets WHERE dataset = NEW.dataset FOR SHARE) THEN
        RAISE feature_not_supported USING MESSAGE = format('dataset "%s" is on shards, so it cannot follow a table', NEW.dataset),
            HINT = 'use another dataset, or bring it back with: ' || equivocal_internal.hint(
                'SELECT equivocal.move_dataset(%s, ''{}'')',
                'equivocal shard move %s --here', NEW.dataset);
    END IF;
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION equivocal_internal.refuse_sharded_watch IS 'trigger: refuses to watch a dataset that is on shards';
CREATE TRIGGER not_on_shards BEFORE INSERT ON equivocal.watches FOR EACH ROW EXECUTE FUNCTION equivocal_internal.refuse_sharded_watch();

CREATE FUNCTION equivocal_internal.dataset_partition(dataset text) RETURNS oid
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT c.oid FROM equivocal.datasets d JOIN pg_class c ON c.relname = d.sharded_as JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE d.dataset = dataset_partition.dataset AND n.nspname = 'equivocal_parts' AND pg_partition_root(c.oid) IS NOT NULL);
COMMENT ON FUNCTION equivocal_internal.dataset_partition IS 'the partition of a dataset on shards; NULL too if it has moved since the snapshot was taken';

CREATE FUNCTION equivocal.video_shards(dataset text) RETURNS TABLE (video text, shard text, segments integer, imported_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT v.video, p.shard, v.segment_count, v.imported_at FROM equivocal.videos v JOIN equivocal.placements p USING (dataset)
    WHERE v.dataset = video_shards.dataset AND satisfies_hash_partition((SELECT equivocal_internal.dataset_partition(video_shards.dataset)),
        (SELECT count(*)::integer FROM equivocal.placements q WHERE q.dataset = video_shards.dataset), p.remainder, v.video);
END;
COMMENT ON FUNCTION equivocal.video_shards IS 'the shard that each video of a dataset belongs on';

CREATE FUNCTION equivocal_internal.shard_faults(dataset text) RETURNS TABLE (video text, fault text)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET enable_partitionwise_aggregate = on SET jit = off AS $$
BEGIN
    RETURN QUERY EXECUTE $sql$
        SELECT video COLLATE "default", CASE WHEN v.video IS NULL THEN 'unknown' WHEN first = last AND first > v.imported_at THEN 'newer' ELSE 'lost' END
        FROM (SELECT * FROM equivocal.videos WHERE dataset = $1) v FULL JOIN (
            SELECT video, count(*), min(imported_at) AS first, max(imported_at) AS last FROM equivocal.segments WHERE dataset = $1 GROUP BY video) held USING (video)
        WHERE v.video IS NULL OR v.segment_count <> coalesce(count, 0) OR count > 0 AND (first, last) IS DISTINCT FROM (v.imported_at, v.imported_at)
        ORDER BY video COLLATE "C"$sql$ USING dataset;
END
$$;
COMMENT ON FUNCTION equivocal_internal.shard_faults IS 'the videos that shards hold otherwise than equivocal.videos says: unknown to it, from a newer import, or lost in whole or part';

CREATE FUNCTION equivocal.repair_shards(dataset text, take_over boolean DEFAULT false) RETURNS TABLE (video text, outcome text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.repair_shards IS 'brings a dataset and its shards back into agreement as far as it can, and names the videos to import again';
