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
END
$$;
COMMENT ON FUNCTION equivocal_internal.begin_import IS 'import step: creates the dataset if need be, and makes other writers of it wait';

CREATE FUNCTION equivocal_internal.release_labels(dataset text, segments text[], drop_labels boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_variable
DECLARE
    labelled text[];
    example text;
    dropped bigint;
BEGIN
    IF coalesce(segments, '{}') = '{}' THEN
        RETURN 0;
    END IF;
    -- Writers of labels share this lock, so none labels a segment that is going.
    PERFORM pg_advisory_xact_lock('equivocal.datasets'::regclass::oid::integer, hashtext(dataset));
    labelled := ARRAY(
        SELECT s.segment FROM unnest(segments) WITH ORDINALITY s (segment, place)
        WHERE s.segment IN (SELECT l.segment FROM equivocal.labels l WHERE l.dataset = dataset) ORDER BY s.place);
    IF labelled = '{}' THEN
        RETURN 0;
    END IF;
    SELECT format('task "%s" has a label on segment "%s"', l.task, l.segment), count(*) OVER () INTO example, dropped
    FROM equivocal.labels l WHERE l.dataset = dataset AND l.segment = ANY (labelled) AND l.positive IS NOT NULL
    ORDER BY l.ordinal LIMIT 1;
    IF FOUND AND NOT drop_labels THEN
        RAISE dependent_objects_still_exist USING
            MESSAGE = example || ', which would no longer exist as it was labelled',
            DETAIL = 'labelled segments that would go: ' || array_to_string(labelled[:12], ', ')
                || CASE WHEN cardinality(labelled) > 12 THEN ' and more' ELSE '' END,
            HINT = concat(
                (SELECT equivocal_internal.hint('keep the cuts with segment_length => %s, use another dataset, or ',
                               'keep the cuts with --segment %s, use another dataset, or ',
                               CASE v.segment_frames WHEN 0 THEN 'whole' ELSE v.segment_frames || 'f' END)
                 FROM equivocal.segments s JOIN equivocal.videos v USING (dataset, video)
                 WHERE s.dataset = dataset AND s.segment = labelled[1] LIMIT 1),
                'give up these labels with ' || equivocal_internal.hint('drop_labels => true', '--drop-labels'));
    END IF;
    DELETE FROM equivocal.labels l WHERE l.dataset = dataset AND l.segment = ANY (labelled);
    RETURN coalesce(dropped, 0);
END
$$;
COMMENT ON FUNCTION equivocal_internal.release_labels IS 'import step: refuses, or deletes and counts, the labels of segments that go; skips go silently';

CREATE FUNCTION equivocal_internal.put_videos(dataset text, stamp timestamptz, videos jsonb, drop_labels boolean, OUT replaced bigint, OUT labels_dropped bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_variable
DECLARE
    names text[] := ARRAY(SELECT v ->> 'video' FROM jsonb_array_elements(videos) v);
    twice text;
    orphans text[];
BEGIN
    SELECT name INTO twice FROM unnest(names) name GROUP BY name HAVING count(*) > 1
    UNION ALL
    SELECT v.video FROM equivocal.videos v WHERE v.dataset = dataset AND v.video = ANY (names) AND v.imported_at = stamp;
    IF FOUND THEN
        RAISE duplicate_object USING MESSAGE = format('the import has two videos named "%s"', twice), HINT = 'rename one of them';
    END IF;

    -- A label stays if its segment keeps both its name and its length.
    orphans := ARRAY(
        SELECT s.segment FROM equivocal.segments s JOIN equivocal.videos was USING (dataset, video)
        JOIN jsonb_to_recordset(videos) AS now (video text, segments jsonb, segment_frames integer) ON now.video = s.video
        WHERE s.dataset = dataset AND s.video = ANY (names) AND was.video = ANY (names)
          AND NOT (now.segments ? s.segment AND now.segment_frames = was.segment_frames)
        ORDER BY s.video, s.first_frame);
    labels_dropped := equivocal_internal.release_labels(dataset, orphans, drop_labels);

    DELETE FROM equivocal.videos v WHERE v.dataset = dataset AND v.video = ANY (names);
    GET DIAGNOSTICS replaced = ROW_COUNT;
    IF replaced < cardinality(names) AND equivocal_internal.check_shard_writer(dataset) THEN
        -- A shard may have committed them in an import that then failed here.
        DELETE FROM equivocal.segments s WHERE s.dataset = dataset AND s.video = ANY (names);
    END IF;
    INSERT INTO equivocal.videos
    SELECT * FROM jsonb_populate_recordset(
        jsonb_populate_record(NULL::equivocal.videos, jsonb_build_object('dataset', dataset, 'imported_at', stamp)), videos);
END
$$;
COMMENT ON FUNCTION equivocal_internal.put_videos IS 'import step: replaces videos by name, unless labels would lose their segments';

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
