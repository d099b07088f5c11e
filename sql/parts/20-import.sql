-- The steps of an import, in one transaction: begin_import; for each batch, put_videos and then
-- the batch's rows of segments; end_import. Package store drives them for the driver and for load.

CREATE FUNCTION equivocal_internal.begin_import(dataset text, INOUT segment_length text, OUT stamp timestamptz)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_column
BEGIN
    IF length(dataset) NOT BETWEEN 1 AND 200 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a dataset''s name must have 1 to 200 characters';
    END IF;
    INSERT INTO equivocal.datasets AS d (dataset, segment_length)
    VALUES (begin_import.dataset, coalesce(begin_import.segment_length, ''))
    ON CONFLICT (dataset) DO UPDATE SET segment_length = coalesce(begin_import.segment_length, d.segment_length)
    RETURNING d.segment_length, clock_timestamp() INTO segment_length, stamp;
    PERFORM equivocal_internal.record_frame_sizes(begin_import.dataset);
    PERFORM equivocal_internal.place_labels(begin_import.dataset);
END
$$;
COMMENT ON FUNCTION equivocal_internal.begin_import IS 'import step: creates the dataset if need be, and makes other writers of it wait';

CREATE FUNCTION equivocal_internal.release_labels(dataset text, segments text[], drop_labels boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_variable
DECLARE
    dropped bigint := 0;
BEGIN
    IF drop_labels AND segments <> '{}' THEN
        WITH gone AS (
            DELETE FROM equivocal.labels l
            WHERE l.dataset = dataset AND l.segment = ANY (segments) AND (l.span IS NOT NULL OR l.video IS NULL)
            RETURNING l.positive)
        SELECT count(gone.positive) INTO dropped FROM gone;
    END IF;
    RETURN dropped;
END
$$;
COMMENT ON FUNCTION equivocal_internal.release_labels IS 'import step: if told to, deletes and counts the labels that were given on segments which are gone';

CREATE FUNCTION equivocal_internal.move_labels(dataset text, videos text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_variable
BEGIN
    IF NOT EXISTS (SELECT FROM equivocal.labels l WHERE l.dataset = dataset AND l.video = ANY (videos)) THEN
        RETURN;
    END IF;
    UPDATE equivocal.labels l SET segment = now.segment
    FROM (
        SELECT was.task, was.ordinal, v.video || coalesce(':' || frame / nullif(v.segment_frames, 0) * v.segment_frames, '')
        FROM equivocal.labels was JOIN equivocal.videos v USING (dataset, video),
            LATERAL (SELECT multirange(int4range(v.first_frame, v.last_frame, '[]')) * coalesce(
                nullif(was.frames * multirange(was.span), '{}'), multirange(was.span), was.frames)) kept (frames),
            -- The middle of a segment, and the start of anything less.
            LATERAL (SELECT lower(kept.frames) + CASE WHEN was.frames IS NULL
                THEN (upper(kept.frames) - lower(kept.frames) - 1) / 2 ELSE 0 END) chosen (frame)
        WHERE was.dataset = dataset AND was.video = ANY (videos) AND v.segment_count > 0 AND NOT isempty(kept.frames)
    ) now (task, ordinal, segment)
    WHERE l.dataset = dataset AND (l.task, l.ordinal) = (now.task, now.ordinal) AND l.segment <> now.segment;
END
$$;
COMMENT ON FUNCTION equivocal_internal.move_labels IS 'import step: lists the labels of some videos under the segments that now have their frames';

-- One at a time: while an import fills a dataset, the planner takes it for empty, and would read all of it for each batch.
CREATE FUNCTION equivocal_internal.stored_videos(dataset text, videos text[]) RETURNS SETOF equivocal.videos
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
    RETURN QUERY SELECT stored.* FROM unnest($2) name, LATERAL (
        SELECT * FROM equivocal.videos v WHERE v.dataset = $1 COLLATE "C" AND v.video = name COLLATE "C" LIMIT 1) stored;
END
$$;
COMMENT ON FUNCTION equivocal_internal.stored_videos IS 'import step: the rows that there are of some videos';

CREATE FUNCTION equivocal_internal.put_videos(dataset text, stamp timestamptz, videos jsonb, drop_labels boolean, OUT replaced bigint, OUT labels_dropped bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_variable
DECLARE
    names text[] := ARRAY(SELECT v ->> 'video' FROM jsonb_array_elements(videos) v);
    stored text[];
    twice text;
    gone text[];
    recut boolean;
BEGIN
    SELECT array_agg(v.video), coalesce(
        (SELECT name FROM unnest(names) name GROUP BY name HAVING count(*) > 1 LIMIT 1), min(v.video) FILTER (WHERE v.imported_at = stamp))
    INTO stored, twice FROM equivocal_internal.stored_videos(dataset, names) v;
    IF twice IS NOT NULL THEN
        RAISE duplicate_object USING MESSAGE = format('the import has two videos named "%s"', twice), HINT = 'rename one of them';
    END IF;

    SELECT array_agg(s.segment) FILTER (WHERE NOT now.segments ? s.segment), bool_or(now.segment_frames <> was.segment_frames)
    INTO gone, recut
    FROM equivocal.segments s JOIN equivocal.videos was USING (dataset, video)
    JOIN jsonb_to_recordset(videos) AS now (video text, segments jsonb, segment_frames integer) ON now.video = s.video
    WHERE s.dataset = dataset AND s.video = ANY (stored) AND was.video = ANY (stored);
    IF recut OR gone IS NOT NULL THEN
        -- Writers of labels share this lock, so none lists a label under a segment that is going.
        PERFORM pg_advisory_xact_lock('equivocal.datasets'::regclass::oid::integer, hashtext(dataset));
    END IF;

    DELETE FROM equivocal.videos v WHERE v.dataset = dataset AND v.video = ANY (stored);
    GET DIAGNOSTICS replaced = ROW_COUNT;
    IF replaced < cardinality(names) AND equivocal_internal.check_shard_writer(dataset) THEN
        -- A shard may have committed them in an import that then failed here.
        DELETE FROM equivocal.segments s WHERE s.dataset = dataset AND s.video = ANY (names);
    END IF;
    INSERT INTO equivocal.videos
    SELECT * FROM jsonb_populate_recordset(
        jsonb_populate_record(NULL::equivocal.videos, jsonb_build_object('dataset', dataset, 'imported_at', stamp)), videos);
    PERFORM equivocal_internal.move_labels(dataset, names);
    labels_dropped := equivocal_internal.release_labels(dataset, gone, drop_labels);
END
$$;
COMMENT ON FUNCTION equivocal_internal.put_videos IS 'import step: replaces videos by name';

CREATE FUNCTION equivocal_internal.end_import(dataset text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_variable
DECLARE
    suspects text[] := ARRAY(SELECT v.video FROM equivocal.videos v WHERE v.dataset = dataset AND v.video ~ ':[0-9]+$');
    clash text;
BEGIN
    SELECT s.segment INTO clash FROM equivocal.segments s
    WHERE s.dataset = dataset AND s.segment = ANY (suspects) AND suspects <> '{}'
    GROUP BY s.segment HAVING count(*) > 1;
    IF FOUND THEN
        RAISE duplicate_object USING
            MESSAGE = format('video "%s" has the name of a segment of another video', clash), HINT = 'rename one of the videos';
    END IF;
    IF EXISTS (SELECT FROM equivocal.defined_predicates p WHERE p.dataset = dataset) THEN
        PERFORM equivocal.refresh_predicates(dataset);
    END IF;
END
$$;
COMMENT ON FUNCTION equivocal_internal.end_import IS 'import step: checks that no two segments share a name, and evaluates user-defined predicates on the new ones';
