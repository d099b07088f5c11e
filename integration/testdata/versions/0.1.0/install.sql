\echo Use "CREATE EXTENSION equivocal" to load this file. \quit

SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
    planted regprocedure;
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE feature_not_supported USING
            MESSAGE = pg_catalog.format('equivocal needs a UTF8 database, and this one is %s', pg_catalog.getdatabaseencoding()),
            HINT = 'make one with: CREATE DATABASE name ENCODING ''UTF8'' TEMPLATE template0';
    END IF;
    -- It could overload one of the extension's, and so run with the rights of whoever calls that.
    SELECT p.oid INTO planted FROM pg_proc p JOIN pg_roles r ON r.oid = p.proowner
    WHERE p.pronamespace = 'equivocal'::regnamespace AND NOT r.rolsuper;
    IF FOUND THEN
        RAISE duplicate_function USING
            MESSAGE = format('the schema equivocal already has the function %s, of a role that is no superuser', planted),
            HINT = 'rename or drop that schema';
    END IF;
END
$$;

CREATE TABLE equivocal.datasets (
    dataset        text COLLATE "C" PRIMARY KEY CHECK (length(dataset) BETWEEN 1 AND 200),
    segment_length text NOT NULL DEFAULT '',
    version        uuid NOT NULL DEFAULT gen_random_uuid(),
    sharded_as     name
);
COMMENT ON TABLE equivocal.datasets IS 'named collections of videos';
COMMENT ON COLUMN equivocal.datasets.segment_length IS 'how the next import is cut unless it says otherwise: 5s, 20f, whole, or empty for the default';
COMMENT ON COLUMN equivocal.datasets.version IS 'changes whenever any of the dataset''s data does';
COMMENT ON COLUMN equivocal.datasets.sharded_as IS 'its own partition of segments, in equivocal_parts; NULL while it is on this server';

CREATE TABLE equivocal.videos (
    dataset        text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    video          text COLLATE "C" NOT NULL,
    fps            float8,
    width          integer,
    height         integer,
    camera         text,
    moving         boolean NOT NULL DEFAULT false,
    start_time     timestamptz,
    time_zone      text,
    start_frame    integer NOT NULL DEFAULT 0,
    duration       float8,
    footage        text,
    metadata       jsonb NOT NULL DEFAULT '{}',
    first_frame    integer,
    last_frame     integer,
    object_count   integer NOT NULL,
    box_count      integer NOT NULL,
    segment_count  integer NOT NULL,
    segment_length text NOT NULL,
    segment_frames integer NOT NULL,
    growing        boolean NOT NULL DEFAULT false,
    offers         integer NOT NULL,
    imported_at    timestamptz NOT NULL,
    facts          jsonb NOT NULL,
    PRIMARY KEY (dataset, video)
);
CREATE INDEX videos_named_like_segments ON equivocal.videos (dataset, video) WHERE video ~ ':[0-9]+$';
COMMENT ON TABLE equivocal.videos IS 'one row for each video; deleting it deletes its segments';
COMMENT ON COLUMN equivocal.videos.fps IS 'also packed in the segments, as are width, height and moving: change them with set_dataset';
COMMENT ON COLUMN equivocal.videos.start_time IS 'the time of the frame numbered start_frame';
COMMENT ON COLUMN equivocal.videos.duration IS 'seconds of footage from start_frame; when unknown, it is taken to end with the last box';
COMMENT ON COLUMN equivocal.videos.segment_frames IS 'frames in each segment; 0 when the video is one segment';
COMMENT ON COLUMN equivocal.videos.offers IS 'what predicates may need of it, such as a size or metres: the bits of Go''s predicate.Need';
COMMENT ON COLUMN equivocal.videos.facts IS 'its share of the table facts, as {kind: {name: {value: count}}}';

-- No unique key and no foreign key, so that the table can be partitioned over foreign servers.
CREATE TABLE equivocal.segments (
    dataset      text COLLATE "C" NOT NULL,
    video        text COLLATE "C" NOT NULL,
    segment      text COLLATE "C" NOT NULL,
    first_frame  integer NOT NULL,
    last_frame   integer NOT NULL,
    object_count integer NOT NULL,
    box_count    integer NOT NULL,
    masked       boolean NOT NULL,
    scene        bytea NOT NULL,
    boxes        bytea NOT NULL,
    defined      text COLLATE "C" NOT NULL DEFAULT '',
    imported_at  timestamptz
) PARTITION BY LIST (dataset);
-- A value leaves the row only when the row would not fit in a page, and neither is compressed.
ALTER TABLE equivocal.segments ALTER scene SET STORAGE EXTERNAL, ALTER boxes SET STORAGE EXTERNAL;
-- Partitions have a schema of their own, so that grants and row security on segments are the only way in.
CREATE SCHEMA equivocal_parts;
COMMENT ON SCHEMA equivocal_parts IS 'where the rows of equivocal.segments are stored';
CREATE TABLE equivocal_parts.local_segments PARTITION OF equivocal.segments DEFAULT WITH (toast_tuple_target = 8160);
COMMENT ON TABLE equivocal_parts.local_segments IS 'the segments of every dataset that is not on shards';
-- Unique, so that restoring a dump twice cannot double them.
CREATE UNIQUE INDEX segments_in_order ON equivocal_parts.local_segments (dataset, video, first_frame);
CREATE INDEX segments_by_name ON equivocal_parts.local_segments (dataset, segment);
CREATE INDEX segments_by_defined ON equivocal_parts.local_segments (dataset, defined);
COMMENT ON TABLE equivocal.segments IS 'the packed tracks, a few seconds to a row';
COMMENT ON COLUMN equivocal.segments.masked IS 'the standard predicates can be answered from scene alone';
COMMENT ON COLUMN equivocal.segments.defined IS 'a digest of each user-defined predicate whose answers scene holds';
COMMENT ON COLUMN equivocal.segments.imported_at IS 'on a shard, that of its video: the two differ if only one server committed an import';

-- Not dumped: restoring the videos fills it again.
CREATE TABLE equivocal.facts (
    dataset text COLLATE "C" NOT NULL,
    kind    text NOT NULL,
    name    text COLLATE "C" NOT NULL,
    value   text COLLATE "C" NOT NULL,
    count   bigint NOT NULL,
    PRIMARY KEY (dataset, kind, name, value)
);
COMMENT ON TABLE equivocal.facts IS 'what each dataset''s objects have, summed from videos.facts by a trigger';
COMMENT ON COLUMN equivocal.facts.kind IS 'property, state, number or relationship, whose value is its number of objects';

SELECT pg_extension_config_dump('equivocal.datasets', '');
SELECT pg_extension_config_dump('equivocal.videos', '');
SELECT pg_extension_config_dump('equivocal_parts.local_segments', '');

-- A version is random, not counted, so one that was rolled back or dropped never comes again.
CREATE FUNCTION equivocal.renew_version() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    NEW.version := gen_random_uuid();
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION equivocal.renew_version IS 'trigger: gives a dataset a new version';

CREATE TRIGGER renew_version BEFORE INSERT OR UPDATE ON equivocal.datasets
    FOR EACH ROW EXECUTE FUNCTION equivocal.renew_version();
ALTER TABLE equivocal.datasets ENABLE ALWAYS TRIGGER renew_version;

CREATE FUNCTION equivocal.touch_datasets() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        UPDATE equivocal.datasets SET version = DEFAULT;
    END IF;
    IF TG_OP IN ('UPDATE', 'DELETE') THEN
        UPDATE equivocal.datasets SET version = DEFAULT WHERE dataset = ANY (ARRAY(SELECT DISTINCT dataset FROM old_rows));
    END IF;
    IF TG_OP IN ('UPDATE', 'INSERT') THEN
        UPDATE equivocal.datasets SET version = DEFAULT WHERE dataset = ANY (ARRAY(SELECT DISTINCT dataset FROM new_rows));
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.touch_datasets IS 'trigger: renews the version of each dataset whose rows a statement changed';

CREATE PROCEDURE equivocal.after_each_change(changed regclass, action regproc DEFAULT 'equivocal.touch_datasets', prefix text DEFAULT 'changed')
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    event text;
    tables text;
BEGIN
    FOR event, tables IN VALUES
        ('insert', 'REFERENCING NEW TABLE new_rows'), ('update', 'REFERENCING OLD TABLE old_rows NEW TABLE new_rows'),
        ('delete', 'REFERENCING OLD TABLE old_rows'), ('truncate', '')
    LOOP
        EXECUTE format('CREATE TRIGGER %I AFTER %s ON %s %s EXECUTE FUNCTION %s()', prefix || '_by_' || event, event, changed, tables, action);
        EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', changed, prefix || '_by_' || event);
    END LOOP;
END
$$;
COMMENT ON PROCEDURE equivocal.after_each_change IS 'adds statement triggers to a table with a dataset column; by default they renew the version';

CREATE FUNCTION equivocal.unnest_facts(facts jsonb) RETURNS TABLE (kind text, name text, value text, count bigint)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT k.key, n.key, v.key, v.value::bigint FROM jsonb_each(facts) k, jsonb_each(k.value) n, jsonb_each(n.value) v;
END;
COMMENT ON FUNCTION equivocal.unnest_facts IS 'the rows in a value of videos.facts';

CREATE FUNCTION equivocal.follow_videos() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    -- Of the default collation, since postgres_fdw sends a shard no condition on a value of another.
    gone_from text;
    gone text[];
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        PERFORM equivocal.check_shard_writer(dataset COLLATE "default") FROM equivocal.datasets;
        DELETE FROM equivocal.facts;
        DELETE FROM equivocal.segments;
    END IF;
    IF TG_OP IN ('UPDATE', 'INSERT') THEN
        INSERT INTO equivocal.facts AS known
        SELECT v.dataset, f.kind, f.name, f.value, sum(f.count) FROM new_rows v, equivocal.unnest_facts(v.facts) f GROUP BY 1, 2, 3, 4
        ON CONFLICT (dataset, kind, name, value) DO UPDATE SET count = known.count + excluded.count;
    END IF;
    IF TG_OP IN ('UPDATE', 'DELETE') THEN
        MERGE INTO equivocal.facts known
        USING (SELECT v.dataset, f.kind, f.name, f.value, sum(f.count) AS count
               FROM old_rows v, equivocal.unnest_facts(v.facts) f GROUP BY 1, 2, 3, 4) lost
        ON (known.dataset, known.kind, known.name, known.value) = (lost.dataset, lost.kind, lost.name, lost.value)
        WHEN MATCHED AND known.count <= lost.count THEN DELETE
        WHEN MATCHED THEN UPDATE SET count = known.count - lost.count;
    END IF;
    IF TG_OP = 'DELETE' THEN
        FOR gone_from, gone IN SELECT dataset, array_agg(video) FROM old_rows GROUP BY dataset LOOP
            PERFORM equivocal.check_shard_writer(gone_from);
            DELETE FROM equivocal.segments WHERE dataset = gone_from AND video = ANY (gone);
        END LOOP;
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.follow_videos IS 'trigger: keeps facts summed, and deletes the segments of deleted videos';

-- Triggers fire in order of name, so the dataset's row is locked before its facts are.
CALL equivocal.after_each_change('equivocal.videos');
CALL equivocal.after_each_change('equivocal.videos', 'equivocal.follow_videos', 'followed');

-- Foreign partitions refuse transition tables, so segments has row triggers, each queued once for a statement and dataset.
-- A shard keeps a version of its own for what it holds.
CREATE FUNCTION equivocal.is_first_change(dataset text) RETURNS boolean
AS 'MODULE_PATHNAME', 'equivocal_is_first_change' LANGUAGE c VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.is_first_change IS 'trigger condition: whether this is the first that the running command asks about a dataset';

CREATE FUNCTION equivocal.touch_dataset() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    UPDATE equivocal.datasets SET version = DEFAULT WHERE dataset IN (OLD.dataset, NEW.dataset);
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.touch_dataset IS 'trigger: renews the version of a row''s dataset';

CREATE TRIGGER changed_by_insert AFTER INSERT ON equivocal_parts.local_segments
    FOR EACH ROW WHEN (equivocal.is_first_change(NEW.dataset)) EXECUTE FUNCTION equivocal.touch_dataset();
CREATE TRIGGER changed_by_update AFTER UPDATE ON equivocal_parts.local_segments
    FOR EACH ROW WHEN (equivocal.is_first_change(OLD.dataset) OR equivocal.is_first_change(NEW.dataset)) EXECUTE FUNCTION equivocal.touch_dataset();
CREATE TRIGGER changed_by_delete AFTER DELETE ON equivocal_parts.local_segments
    FOR EACH ROW WHEN (equivocal.is_first_change(OLD.dataset)) EXECUTE FUNCTION equivocal.touch_dataset();
CREATE TRIGGER changed_by_truncate AFTER TRUNCATE ON equivocal_parts.local_segments EXECUTE FUNCTION equivocal.touch_datasets();
ALTER TABLE equivocal_parts.local_segments
    ENABLE ALWAYS TRIGGER changed_by_insert, ENABLE ALWAYS TRIGGER changed_by_update,
    ENABLE ALWAYS TRIGGER changed_by_delete, ENABLE ALWAYS TRIGGER changed_by_truncate;

CREATE FUNCTION equivocal.is_being_changed(regclass) RETURNS boolean
AS 'MODULE_PATHNAME', 'equivocal_is_being_changed' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION equivocal.is_being_changed IS 'whether a statement of this session that writes the table is still running';

CREATE TABLE equivocal.tasks (
    dataset text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    task    text COLLATE "C" NOT NULL CHECK (length(task) BETWEEN 1 AND 200),
    options jsonb NOT NULL DEFAULT '{}',
    filter  jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dataset, task)
);
COMMENT ON TABLE equivocal.tasks IS 'events being learned from labels';
COMMENT ON COLUMN equivocal.tasks.options IS 'those that were given to create_task or set_task; the others have their defaults';
COMMENT ON COLUMN equivocal.tasks.filter IS 'the videos that it learns from';

CREATE TABLE equivocal.labels (
    dataset  text COLLATE "C" NOT NULL,
    task     text COLLATE "C" NOT NULL,
    segment  text COLLATE "C" NOT NULL,
    positive boolean,
    source   text NOT NULL DEFAULT 'example' CHECK (source IN ('example', 'asked', 'result')),
    objects  text[],
    ordinal  bigint GENERATED BY DEFAULT AS IDENTITY,
    PRIMARY KEY (dataset, task, segment),
    FOREIGN KEY (dataset, task) REFERENCES equivocal.tasks ON DELETE CASCADE
);
COMMENT ON TABLE equivocal.labels IS 'whether a segment shows a task''s event';
COMMENT ON COLUMN equivocal.labels.positive IS 'NULL for a segment that was skipped';
COMMENT ON COLUMN equivocal.labels.ordinal IS 'ascends in the order in which labels were given';
COMMENT ON COLUMN equivocal.labels.objects IS 'of a positive label: the ids of the objects involved, if they were named';

-- No unique key, so that two sessions can ask one question without either waiting for the other.
CREATE TABLE equivocal.questions (
    dataset text COLLATE "C" NOT NULL,
    task    text COLLATE "C" NOT NULL,
    segment text COLLATE "C" NOT NULL,
    FOREIGN KEY (dataset, task) REFERENCES equivocal.tasks ON DELETE CASCADE
);
CREATE INDEX questions_by_segment ON equivocal.questions (dataset, task, segment);
COMMENT ON TABLE equivocal.questions IS 'the segments that next_segment gave, whose labels have the source asked';

-- Apart from tasks, so that a session that only asks keeps none from changing the task.
CREATE TABLE equivocal.populations (
    dataset text COLLATE "C" NOT NULL,
    task    text COLLATE "C" NOT NULL,
    setting bytea NOT NULL,
    state   bytea NOT NULL,
    PRIMARY KEY (dataset, task),
    FOREIGN KEY (dataset, task) REFERENCES equivocal.tasks ON DELETE CASCADE
);
COMMENT ON TABLE equivocal.populations IS 'the queries that each task still considers; without its row, a task starts again from its labels';
COMMENT ON COLUMN equivocal.populations.setting IS 'a digest of the options and filter under which they were drawn';

SELECT pg_extension_config_dump('equivocal.tasks', '');
SELECT pg_extension_config_dump('equivocal.questions', '');
SELECT pg_extension_config_dump('equivocal.populations', '');
SELECT pg_extension_config_dump('equivocal.labels', '');
SELECT pg_extension_config_dump('equivocal.labels_ordinal_seq', '');

-- Unlogged, so that a query that adds to it commits without waiting for the disk. It has no
-- unique key, so that two sessions can store one answer without either waiting for the other.
CREATE UNLOGGED TABLE equivocal.cached_results (
    role      name NOT NULL DEFAULT current_user,
    version   uuid NOT NULL,
    question  bytea NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    answer    bytea NOT NULL
);
ALTER TABLE equivocal.cached_results ALTER answer SET STORAGE EXTERNAL;
CREATE INDEX cached_results_by_question ON equivocal.cached_results (version, question);
COMMENT ON TABLE equivocal.cached_results IS 'answers to earlier queries; any row may be deleted at any time';
COMMENT ON COLUMN equivocal.cached_results.question IS 'a digest of the function and its bound query';

-- A role can neither see another's answers nor plant one for it, and loses its own with its right to the segments.
ALTER TABLE equivocal.cached_results ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_answers ON equivocal.cached_results USING (
    role = current_user
    AND (SELECT has_table_privilege('equivocal.segments'::regclass, 'select') AND NOT row_security_active('equivocal.segments'::regclass)));

-- Neither table refers to videos, so that zones and calibrations outlast importing a video again.
CREATE TABLE equivocal.zones (
    dataset  text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    camera   text COLLATE "C",
    video    text COLLATE "C",
    zone     text NOT NULL,
    anchor   text NOT NULL CHECK (anchor IN ('bottom', 'centre')),
    geometry jsonb NOT NULL,
    CHECK (camera IS NULL OR video IS NULL)
);
CREATE UNIQUE INDEX zones_by_name ON equivocal.zones (dataset, camera, video, lower(zone)) NULLS NOT DISTINCT;
COMMENT ON TABLE equivocal.zones IS 'polygons and lines of a video, a camera or, with neither, a dataset; the narrowest of a name wins';
COMMENT ON COLUMN equivocal.zones.anchor IS 'the point of a box that is tested: its bottom centre or its centre';
COMMENT ON COLUMN equivocal.zones.geometry IS 'GeoJSON, in pixels';

CREATE TABLE equivocal.calibrations (
    dataset        text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    camera         text COLLATE "C",
    video          text COLLATE "C",
    points         jsonb NOT NULL,
    homography     float8[] NOT NULL CHECK (cardinality(homography) = 9),
    error          float8 NOT NULL,
    held_out_error float8,
    point_errors   float8[] NOT NULL,
    CHECK (camera IS NULL OR video IS NULL),
    UNIQUE NULLS NOT DISTINCT (dataset, camera, video)
);
COMMENT ON TABLE equivocal.calibrations IS 'the ground plane of a video, a camera or, with neither, the videos that name no camera';
COMMENT ON COLUMN equivocal.calibrations.homography IS 'from pixels to metres, row by row';
COMMENT ON COLUMN equivocal.calibrations.error IS 'the root mean square of point_errors: how far, in metres, each pixel lands from its place';
COMMENT ON COLUMN equivocal.calibrations.held_out_error IS 'the same with each point left out of its own fit; NULL when none can be spared';

CALL equivocal.after_each_change('equivocal.zones');
CALL equivocal.after_each_change('equivocal.calibrations');
SELECT pg_extension_config_dump('equivocal.zones', '');
SELECT pg_extension_config_dump('equivocal.calibrations', '');

CREATE FUNCTION equivocal.set_zones(dataset text, geojson jsonb, anchor text DEFAULT 'bottom', camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS bigint AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_zones IS 'adds or replaces the named polygons and lines of a GeoJSON document, and counts them';

CREATE FUNCTION equivocal.set_zone(dataset text, zone text, points jsonb, anchor text DEFAULT 'bottom', camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS void AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_zone IS 'adds or replaces a polygon, given as [[x, y], ...] in pixels';

CREATE FUNCTION equivocal.set_line(dataset text, line text, points jsonb, anchor text DEFAULT 'bottom', camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS void AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_line IS 'adds or replaces a directed line, given as [[x, y], ...] in pixels';

CREATE FUNCTION equivocal.drop_zone(dataset text, zone text, camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS void AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_zone IS 'removes a polygon or a line';

CREATE FUNCTION equivocal.list_zones(dataset text, camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS SETOF equivocal.zones AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.list_zones IS 'all of a dataset''s polygons and lines, or those in force for one camera or video';

CREATE FUNCTION equivocal.calibrate(dataset text, points jsonb, camera text DEFAULT NULL, video text DEFAULT NULL,
    OUT error float8, OUT held_out_error float8, OUT point_errors float8[], OUT videos bigint)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.calibrate IS 'fits a fixed camera''s ground plane to four or more {x, y, ground_x, ground_y} or {x, y, lat, lon}; errors are in metres';

CREATE FUNCTION equivocal.drop_calibration(dataset text, camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS void AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_calibration IS 'removes a calibration';

-- The steps of an import, in one transaction: begin_import; for each batch, put_videos and then
-- the batch's rows of segments; end_import. Package store drives them for the driver and for load.

CREATE FUNCTION equivocal.begin_import(dataset text, INOUT segment_length text, OUT stamp timestamptz)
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
END
$$;
COMMENT ON FUNCTION equivocal.begin_import IS 'import step: creates the dataset if need be, and makes other writers of it wait';

CREATE FUNCTION equivocal.put_videos(dataset text, stamp timestamptz, videos jsonb, drop_labels boolean, OUT replaced bigint, OUT labels_dropped bigint)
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
    labels_dropped := 0;
    IF orphans <> '{}' THEN
        -- Writers of labels share this lock, so none labels a segment that is going.
        PERFORM pg_advisory_xact_lock('equivocal.datasets'::regclass::oid::integer, hashtext(dataset));
        orphans := ARRAY(
            SELECT o.segment FROM unnest(orphans) WITH ORDINALITY o (segment, place)
            WHERE o.segment IN (SELECT l.segment FROM equivocal.labels l WHERE l.dataset = dataset) ORDER BY o.place);
    END IF;
    IF orphans <> '{}' THEN
        SELECT format('task "%s" has a label on segment "%s"', l.task, l.segment), count(*) OVER () INTO twice, labels_dropped
        FROM equivocal.labels l WHERE l.dataset = dataset AND l.segment = ANY (orphans) AND l.positive IS NOT NULL
        ORDER BY l.ordinal LIMIT 1;
        IF FOUND AND NOT drop_labels THEN
            RAISE dependent_objects_still_exist USING
                MESSAGE = twice || ', which would no longer exist as it was labelled',
                DETAIL = 'labelled segments that would go: ' || array_to_string(orphans[:12], ', ')
                    || CASE WHEN cardinality(orphans) > 12 THEN ' and more' ELSE '' END,
                HINT = (SELECT format('keep the cuts with --segment %s, use another dataset, or give up these labels with --drop-labels (in SQL, drop_labels => true)',
                                      CASE v.segment_frames WHEN 0 THEN 'whole' ELSE v.segment_frames || 'f' END)
                        FROM equivocal.segments s JOIN equivocal.videos v USING (dataset, video)
                        WHERE s.dataset = dataset AND s.segment = orphans[1] LIMIT 1);
        END IF;
        labels_dropped := coalesce(labels_dropped, 0);
        DELETE FROM equivocal.labels l WHERE l.dataset = dataset AND l.segment = ANY (orphans);
    END IF;

    DELETE FROM equivocal.videos v WHERE v.dataset = dataset AND v.video = ANY (names);
    GET DIAGNOSTICS replaced = ROW_COUNT;
    IF replaced < cardinality(names) AND equivocal.check_shard_writer(dataset) THEN
        -- A shard may have committed them in an import that then failed here.
        DELETE FROM equivocal.segments s WHERE s.dataset = dataset AND s.video = ANY (names);
    END IF;
    INSERT INTO equivocal.videos
    SELECT * FROM jsonb_populate_recordset(
        jsonb_populate_record(NULL::equivocal.videos, jsonb_build_object('dataset', dataset, 'imported_at', stamp)), videos);
END
$$;
COMMENT ON FUNCTION equivocal.put_videos IS 'import step: replaces videos by name, unless labels would lose their segments';

CREATE FUNCTION equivocal.end_import(dataset text) RETURNS void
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
COMMENT ON FUNCTION equivocal.end_import IS 'import step: checks that no two segments share a name, and evaluates user-defined predicates on the new ones';

CREATE VIEW equivocal.dataset_sizes WITH (security_invoker) AS
SELECT d.dataset, count(v.video) AS videos, coalesce(sum(v.segment_count), 0) AS segments,
       coalesce(sum(v.object_count), 0) AS objects, coalesce(sum(v.box_count), 0) AS boxes,
       CASE WHEN every(v.fps IS NOT NULL) THEN sum((v.last_frame - v.first_frame + 1) / v.fps) END AS seconds,
       array_remove(array_agg(DISTINCT v.fps), NULL) AS frame_rates,
       count(v.video) - count(v.fps) AS without_rate,
       array_remove(array_agg(DISTINCT v.width || 'x' || v.height), NULL) AS frame_sizes,
       count(v.video) - count(v.width) AS without_size,
       d.segment_length,
       (SELECT count(*) FROM equivocal.tasks t WHERE t.dataset = d.dataset) AS tasks,
       (SELECT count(l.positive) FROM equivocal.labels l WHERE l.dataset = d.dataset) AS labels
FROM equivocal.datasets d LEFT JOIN equivocal.videos v USING (dataset)
GROUP BY d.dataset, d.segment_length;
COMMENT ON VIEW equivocal.dataset_sizes IS 'how much each dataset holds';

CREATE FUNCTION equivocal.set_dataset(
    dataset text, width integer DEFAULT NULL, height integer DEFAULT NULL, fps float8 DEFAULT NULL,
    segment_length text DEFAULT NULL, only_videos text[] DEFAULT NULL, drop_labels boolean DEFAULT false,
    OUT videos bigint, OUT segments bigint, OUT labels_dropped bigint)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_dataset IS 'changes the frame size, frame rate or segment length of videos, and cuts them again';

CREATE FUNCTION equivocal.drop_dataset(dataset text, drop_labels boolean DEFAULT false) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_dataset IS 'deletes a dataset and all that belongs to it; one with labels only if told to';

CREATE FUNCTION equivocal.check_dataset(dataset text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.check_dataset IS 'refuses the name of a dataset that does not exist, naming those that do';

CREATE FUNCTION equivocal.predicates(dataset text)
RETURNS TABLE (predicate text, topic text, true_when text, thresholds text, available boolean, lacks text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 60;
COMMENT ON FUNCTION equivocal.predicates IS 'what can be asked of a dataset, and what it lacks for the rest';

-- The three relations of the scene-graph model, unpacked from segments on demand.

CREATE FUNCTION equivocal.segment_objects(scene bytea, boxes bytea)
RETURNS TABLE (frame integer, object text, class text, x1 float8, y1 float8, x2 float8, y2 float8, numbers jsonb)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 500;
COMMENT ON FUNCTION equivocal.segment_objects IS 'the boxes in one segment';

CREATE FUNCTION equivocal.segment_attributes(scene bytea)
RETURNS TABLE (frame integer, object text, key text, value text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 1000;
COMMENT ON FUNCTION equivocal.segment_attributes IS 'the attributes in one segment, frame by frame';

CREATE FUNCTION equivocal.segment_relationships(scene bytea)
RETURNS TABLE (frame integer, name text, subject text, object text, third text, defined boolean)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 200;
COMMENT ON FUNCTION equivocal.segment_relationships IS 'the stored relationships in one segment, frame by frame';

CREATE VIEW equivocal.objects WITH (security_invoker) AS
SELECT s.dataset, s.video, s.segment, o.* FROM equivocal.segments s, equivocal.segment_objects(s.scene, s.boxes) o;
COMMENT ON VIEW equivocal.objects IS 'one row for each box';

CREATE VIEW equivocal.attributes WITH (security_invoker) AS
SELECT s.dataset, s.video, s.segment, a.* FROM equivocal.segments s, equivocal.segment_attributes(s.scene) a;
COMMENT ON VIEW equivocal.attributes IS 'one row for each attribute of an object in each frame';

CREATE VIEW equivocal.relationships WITH (security_invoker) AS
SELECT s.dataset, s.video, s.segment, r.* FROM equivocal.segments s, equivocal.segment_relationships(s.scene) r;
COMMENT ON VIEW equivocal.relationships IS 'one row for each stored relationship in each frame';

CREATE FUNCTION equivocal.duration_window_step(internal, bigint, bigint) RETURNS internal
AS 'MODULE_PATHNAME', 'equivocal_window_step' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION equivocal.duration_window_step(internal, bigint, bigint) IS 'part of duration_window';

CREATE FUNCTION equivocal.duration_window_step(internal, bigint, bigint, bigint) RETURNS internal
AS 'MODULE_PATHNAME', 'equivocal_window_step' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION equivocal.duration_window_step(internal, bigint, bigint, bigint) IS 'part of duration_window';

CREATE FUNCTION equivocal.duration_window_end(internal) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_window_end' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION equivocal.duration_window_end IS 'part of duration_window';

CREATE AGGREGATE equivocal.duration_window(frame bigint, min_frames bigint) (
    SFUNC = equivocal.duration_window_step, STYPE = internal, SSPACE = 1024,
    FINALFUNC = equivocal.duration_window_end, PARALLEL = SAFE);
COMMENT ON AGGREGATE equivocal.duration_window(bigint, bigint) IS 'the frame at which the first run of min_frames consecutive frames reaches that length';

CREATE AGGREGATE equivocal.duration_window(frame bigint, min_frames bigint, after bigint) (
    SFUNC = equivocal.duration_window_step, STYPE = internal, SSPACE = 1024,
    FINALFUNC = equivocal.duration_window_end, PARALLEL = SAFE);
COMMENT ON AGGREGATE equivocal.duration_window(bigint, bigint, bigint) IS 'the same, among the frames later than after';

CREATE FUNCTION equivocal.load(
    dataset text, rows text, width integer DEFAULT NULL, height integer DEFAULT NULL, fps float8 DEFAULT NULL,
    segment_length text DEFAULT NULL, columns text DEFAULT NULL, drop_labels boolean DEFAULT false, growing boolean DEFAULT false,
    OUT videos bigint, OUT segments bigint, OUT objects bigint, OUT boxes bigint, OUT replaced bigint, OUT labels_dropped bigint)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.load IS 'imports a table, view or query with one row for each box, read with the caller''s rights and search path';

CREATE FUNCTION equivocal.table_sql(
    rows text, query text, width integer DEFAULT NULL, height integer DEFAULT NULL, fps float8 DEFAULT NULL) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.table_sql IS 'relational SQL that lists the videos of your own table of boxes which hold a query''s event';

-- Volatile because they write to the result cache.

CREATE FUNCTION equivocal.find_segments(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (segment text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find_segments IS 'the segments that hold a query''s event, in order of video and time';

CREATE FUNCTION equivocal.find(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (video text, first_frame integer, last_frame integer, objects jsonb, steps jsonb,
    camera text, start_time timestamptz, end_time timestamptz, time_zone text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find IS 'a query''s events in whole videos, in order of video and time';

CREATE FUNCTION equivocal.find_severity(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (video text, first_frame integer, last_frame integer, objects jsonb, steps jsonb,
    camera text, start_time timestamptz, end_time timestamptz, time_zone text,
    distance float8, gap float8, closing_speed float8, ttc float8, pet float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find_severity IS 'find, with the worst values between each event''s first two objects (or its one and ego), in metres and seconds';

CREATE FUNCTION equivocal.count_events(dataset text, query text, by text DEFAULT '', videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (period timestamptz, local_time text, camera text, class text, events bigint, hours_observed float8, per_hour float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.count_events IS 'a query''s events counted by hour or day, camera and class, such as ''hour, camera'', wherever there is footage';

CREATE FUNCTION equivocal.bind(dataset text, query text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.bind IS 'a query checked against a dataset, in the form that segment_match takes';

CREATE FUNCTION equivocal.segment_match(scene bytea, boxes bytea, bound text) RETURNS boolean
AS 'MODULE_PATHNAME', 'equivocal_segment_match' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION equivocal.segment_match(bytea, bytea, text) IS 'whether a bound query''s event occurs in one segment';

-- Text has a collation, and postgres_fdw sends no function whose collation comes from a constant.
CREATE FUNCTION equivocal.segment_match(scene bytea, boxes bytea, bound json) RETURNS boolean
AS 'MODULE_PATHNAME', 'equivocal_segment_match' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION equivocal.segment_match(bytea, bytea, json) IS 'the same, in the form that runs on shards';

CREATE FUNCTION equivocal.query_sql(dataset text, query text, form text DEFAULT 'compact') RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.query_sql IS 'SQL that gives what find_segments does, in compact or relational form';

CREATE TABLE equivocal.saved_queries (
    dataset     text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    name        text COLLATE "C" NOT NULL,
    query       text NOT NULL,
    description text NOT NULL DEFAULT '',
    saved_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dataset, name)
);
COMMENT ON TABLE equivocal.saved_queries IS 'queries whose names stand for them wherever a query is taken';
SELECT pg_extension_config_dump('equivocal.saved_queries', '');

CREATE FUNCTION equivocal.save_query(dataset text, name text, query text, description text DEFAULT NULL, replace boolean DEFAULT false) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.save_query IS 'checks a query against a dataset and keeps it under a name';

CREATE FUNCTION equivocal.drop_query(dataset text, name text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_query IS 'deletes a saved query';

CREATE FUNCTION equivocal.choose_videos(dataset text, filter jsonb) RETURNS text[]
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.choose_videos IS 'the videos that pass a filter such as {"camera": "north", "weather": ["rain", "snow"]}';

CREATE FUNCTION equivocal.set_videos(dataset text, manifest jsonb) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_videos IS 'gives videos a camera, start, timezone, duration or metadata, from an array of {"video": name, ...}';

CREATE FUNCTION equivocal.set_object_sizes(dataset text, sizes jsonb, videos text[] DEFAULT NULL) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_object_sizes IS 'gives the objects of some classes a length and breadth in metres, from {"car": [4.4, 1.8], ...}';

CREATE FUNCTION equivocal.explain(dataset text, query text, segment text)
RETURNS TABLE (step integer, condition text, holds boolean, objects jsonb, first_frame integer, last_frame integer)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION equivocal.explain IS 'how one segment meets each condition of a query, up to the first that fails';

CREATE FUNCTION equivocal.read_query(dataset text, query text, filter jsonb DEFAULT NULL,
    OUT written text, OUT reading text, OUT steps text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.read_query IS 'a query, or a saved one, as it is written and in plain English, whole and by step';

CREATE TYPE equivocal.box AS (
    video text, frame integer, object text, class text,
    x1 float8, y1 float8, x2 float8, y2 float8, cx float8, cy float8, width float8, height float8,
    attributes jsonb, numbers jsonb, fps float8, frame_width integer, frame_height integer);
COMMENT ON TYPE equivocal.box IS 'one object in one frame, as a user-defined predicate sees it';

CREATE TABLE equivocal.defined_predicates (
    dataset     text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    name        text COLLATE "C" NOT NULL,
    objects     integer NOT NULL CHECK (objects BETWEEN 1 AND 3),
    expression  text NOT NULL,
    search_path text[] NOT NULL,
    owner       name NOT NULL DEFAULT current_user,
    owner_id    oid,
    defined_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (dataset, name)
);
COMMENT ON TABLE equivocal.defined_predicates IS 'SQL expressions over the objects a, b and c, whose answers the segments store';
COMMENT ON COLUMN equivocal.defined_predicates.owner IS 'the role with whose rights the expression always runs';
COMMENT ON COLUMN equivocal.defined_predicates.owner_id IS 'set by a trigger, so that a later role of the same name inherits nothing';
SELECT pg_extension_config_dump('equivocal.defined_predicates', '');
CALL equivocal.after_each_change('equivocal.defined_predicates');

CREATE FUNCTION equivocal.check_predicate_owner() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NEW.owner <> current_user AND NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('only role "%s" may write a predicate that runs with its rights', NEW.owner),
            HINT = 'define it again as your own, with equivocal.define_predicate';
    END IF;
    NEW.owner_id := (SELECT oid FROM pg_roles WHERE rolname = NEW.owner);
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION equivocal.check_predicate_owner IS 'trigger: lets no role but a superuser write an expression for another';

CREATE TRIGGER check_owner BEFORE INSERT OR UPDATE ON equivocal.defined_predicates
    FOR EACH ROW EXECUTE FUNCTION equivocal.check_predicate_owner();
ALTER TABLE equivocal.defined_predicates ENABLE ALWAYS TRIGGER check_owner;

-- The settings make the text the same in every session.
CREATE FUNCTION equivocal.function_sources(words text[]) RETURNS SETOF text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET standard_conforming_strings = on
SET timezone = 'UTC' SET datestyle = 'ISO' SET intervalstyle = 'postgres' SET extra_float_digits = 1 SET bytea_output = 'hex'
BEGIN ATOMIC
    SELECT pg_get_functiondef(p.oid) COLLATE "C" FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
    WHERE p.proname = ANY (words::name[]) AND n.nspname = ANY (words::name[])
      AND p.prokind = 'f' AND n.nspname NOT IN ('pg_catalog', 'equivocal')
    ORDER BY 1;
END;
COMMENT ON FUNCTION equivocal.function_sources IS 'the definitions of the users'' functions whose schema and name are among the words';

CREATE FUNCTION equivocal.define_predicate(
    dataset text, name text, definition text, replace boolean DEFAULT false,
    OUT usage text, OUT segments bigint, OUT holds_in bigint)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.define_predicate IS 'names an expression over a, b and c, or a function of equivocal.box, and evaluates it on the dataset';

CREATE FUNCTION equivocal.drop_predicate(dataset text, name text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_predicate IS 'deletes a user-defined predicate and its stored answers';

CREATE FUNCTION equivocal.refresh_predicates(dataset text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.refresh_predicates IS 'evaluates user-defined predicates wherever their answers are missing or out of date; counts those segments';

CREATE FUNCTION equivocal.outdated_predicates(dataset text) RETURNS SETOF text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION equivocal.outdated_predicates IS 'the user-defined predicates that queries refuse until refresh_predicates has run';

-- Each takes a table, view or query with the columns of the view attributes or relationships.

CREATE FUNCTION equivocal.add_attributes(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.add_attributes IS 'sets attributes from rows of video, object, key, value and optionally frames; counts the values set';

CREATE FUNCTION equivocal.remove_attributes(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.remove_attributes IS 'removes the attributes that match rows of key and any other columns; counts them';

CREATE FUNCTION equivocal.add_relationships(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.add_relationships IS 'adds relationships from rows of video, name, subject and optionally object, third and frames; counts them';

CREATE FUNCTION equivocal.remove_relationships(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.remove_relationships IS 'removes the relationships that match rows of name and any other columns; counts them';

CREATE FUNCTION equivocal.create_task(dataset text, task text,
    method text DEFAULT NULL, budget integer DEFAULT NULL, starter text DEFAULT NULL, filter jsonb DEFAULT NULL,
    vocabulary text[] DEFAULT NULL, seed bigint DEFAULT NULL, top_k integer DEFAULT NULL, max_predicates integer DEFAULT NULL,
    max_steps integer DEFAULT NULL, max_variables integer DEFAULT NULL, effort float8 DEFAULT NULL, beam_width integer DEFAULT NULL,
    sampled_queries integer DEFAULT NULL, sampled_segments integer DEFAULT NULL, selection text DEFAULT NULL,
    duration_step integer DEFAULT NULL, max_duration integer DEFAULT NULL, lambda float8 DEFAULT NULL, alphas float8[] DEFAULT NULL,
    sentence text DEFAULT NULL, labels_from text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.create_task IS 'makes a task, perhaps with another''s labels; an option that is NULL has its default';

CREATE FUNCTION equivocal.set_task(dataset text, task text,
    method text DEFAULT NULL, budget integer DEFAULT NULL, starter text DEFAULT NULL, filter jsonb DEFAULT NULL,
    vocabulary text[] DEFAULT NULL, seed bigint DEFAULT NULL, top_k integer DEFAULT NULL, max_predicates integer DEFAULT NULL,
    max_steps integer DEFAULT NULL, max_variables integer DEFAULT NULL, effort float8 DEFAULT NULL, beam_width integer DEFAULT NULL,
    sampled_queries integer DEFAULT NULL, sampled_segments integer DEFAULT NULL, selection text DEFAULT NULL,
    duration_step integer DEFAULT NULL, max_duration integer DEFAULT NULL, lambda float8 DEFAULT NULL, alphas float8[] DEFAULT NULL,
    sentence text DEFAULT NULL, labels_from text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_task IS 'changes the options that are not NULL, and keeps the labels';

CREATE FUNCTION equivocal.drop_task(dataset text, task text, drop_labels boolean DEFAULT false) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_task IS 'deletes a task; one with labels only if told to';

CREATE FUNCTION equivocal.check_task(dataset text, task text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.check_task IS 'refuses the name of a task that does not exist, naming those that do';

CREATE VIEW equivocal.task_sizes WITH (security_invoker) AS
SELECT t.dataset, t.task, l.positives, l.negatives, l.skipped, t.options, t.filter, t.created_at
FROM equivocal.tasks t, LATERAL (
    SELECT count(*) FILTER (WHERE positive) AS positives, count(*) FILTER (WHERE NOT positive) AS negatives,
           count(*) FILTER (WHERE positive IS NULL) AS skipped
    FROM equivocal.labels WHERE dataset = t.dataset AND task = t.task) l;
COMMENT ON VIEW equivocal.task_sizes IS 'each task with its options and the numbers of its labels';

CREATE FUNCTION equivocal.label(dataset text, task text, segment text, positive boolean, source text DEFAULT NULL, objects text[] DEFAULT NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.label IS 'records or revises whether a segment shows a task''s event, making the task if need be; NULL removes the label';

CREATE FUNCTION equivocal.skip(dataset text, task text, segment text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.skip IS 'keeps a task from asking about a segment again';

-- The rest are volatile because they store the task's population.

CREATE FUNCTION equivocal.next_segment(dataset text, task text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.next_segment IS 'the segment to label next; NULL when the budget is spent or none is left';

CREATE FUNCTION equivocal.synthesize(dataset text, task text)
RETURNS TABLE (rank integer, query text, score float8, sql text, reading text, label_f1 float8, explains boolean)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 20;
COMMENT ON FUNCTION equivocal.synthesize(text, text) IS 'the best queries for a task''s labels so far';

CREATE FUNCTION equivocal.synthesize(dataset text, positives text[], negatives text[],
    method text DEFAULT NULL, budget integer DEFAULT NULL, starter text DEFAULT NULL, filter jsonb DEFAULT NULL,
    vocabulary text[] DEFAULT NULL, seed bigint DEFAULT NULL, top_k integer DEFAULT NULL, max_predicates integer DEFAULT NULL,
    max_steps integer DEFAULT NULL, max_variables integer DEFAULT NULL, effort float8 DEFAULT NULL, beam_width integer DEFAULT NULL,
    sampled_queries integer DEFAULT NULL, sampled_segments integer DEFAULT NULL, selection text DEFAULT NULL,
    duration_step integer DEFAULT NULL, max_duration integer DEFAULT NULL, lambda float8 DEFAULT NULL, alphas float8[] DEFAULT NULL,
    sentence text DEFAULT NULL)
RETURNS TABLE (rank integer, query text, score float8, sql text, reading text, label_f1 float8, explains boolean)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 20;
COMMENT ON FUNCTION equivocal.synthesize(text, text[], text[], text, integer, text, jsonb, text[], bigint, integer, integer, integer, integer,
    float8, integer, integer, integer, text, integer, integer, float8, float8[], text) IS 'the best queries for some examples; it stores nothing';

CREATE FUNCTION equivocal.task_status(dataset text, task text,
    OUT status text, OUT positives integer, OUT negatives integer, OUT skipped integer, OUT budget integer,
    OUT query text, OUT reading text, OUT label_f1 float8, OUT confidence float8, OUT settled boolean, OUT explains boolean,
    OUT doubted integer, OUT advice text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.task_status IS 'a task''s best query, how sure it is, and what to do next';

CREATE FUNCTION equivocal.doubted_labels(dataset text, task text) RETURNS TABLE (segment text, positive boolean, source text, chance float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 5;
COMMENT ON FUNCTION equivocal.doubted_labels IS 'the labels that are probably mistakes, the likeliest first';

CREATE FUNCTION equivocal.segment_probabilities(dataset text, task text, segments text[] DEFAULT NULL)
RETURNS TABLE (segment text, probability float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.segment_probabilities IS 'the chance that each segment, or each of those named, shows a task''s event';

CREATE TABLE equivocal.words (
    dataset text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    word    text COLLATE "C" NOT NULL,
    meaning text NOT NULL,
    PRIMARY KEY (dataset, word)
);
COMMENT ON TABLE equivocal.words IS 'the user''s own words for descriptions, and the words that each stands for';

CREATE TABLE equivocal.weights (
    dataset  text COLLATE "C" PRIMARY KEY REFERENCES equivocal.datasets ON DELETE CASCADE,
    weights  jsonb NOT NULL,
    examples integer NOT NULL
);
COMMENT ON TABLE equivocal.weights IS 'learned weights for descriptions; a dataset without a row has the defaults';

SELECT pg_extension_config_dump('equivocal.words', '');
SELECT pg_extension_config_dump('equivocal.weights', '');

CREATE FUNCTION equivocal.search(dataset text, sentence text, top integer DEFAULT 10, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (rank integer, segment text, score float8, objects jsonb, notes text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION equivocal.search IS 'the segments that fit an English description best, with the objects behind each phrase';

CREATE FUNCTION equivocal.locate(dataset text, segment text, sentence text)
RETURNS TABLE (phrase text, object text, score float8, notes text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 5;
COMMENT ON FUNCTION equivocal.locate IS 'the objects of one segment that a description is about';

CREATE FUNCTION equivocal.sentence_graph(dataset text, sentence text)
RETURNS TABLE (node integer, phrase text, count text, noun text, landmark boolean, facts text, classes text[], checks text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 2;
COMMENT ON FUNCTION equivocal.sentence_graph IS 'a description''s semantic graph, and how each node is checked in a dataset';

CREATE FUNCTION equivocal.sentence_notes(dataset text, sentence text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL) RETURNS text[]
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.sentence_notes IS 'the words of a description that were not understood, or that a dataset cannot answer';

CREATE FUNCTION equivocal.sentence_query(dataset text, sentence text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.sentence_query IS 'a description rewritten as a query, to edit and to run with find';

CREATE FUNCTION equivocal.set_word(dataset text, word text, meaning text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_word IS 'makes a word stand for other words in a dataset''s descriptions; NULL removes it';

CREATE FUNCTION equivocal.train_weights(
    dataset text, examples jsonb, OUT used integer, OUT f1_before float8, OUT f1_after float8, OUT weights jsonb, OUT notes text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.train_weights IS 'learns and stores a dataset''s weights from [{"segment", "sentence", "objects"}]';

CREATE FUNCTION equivocal.weights_of(dataset text, OUT weights jsonb, OUT examples integer)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.weights_of IS 'the weights that a dataset''s searches use, and how many examples taught them: 0 for the defaults';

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

CREATE FUNCTION equivocal.forget_watched_rows(dataset text) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
    DELETE FROM equivocal.watched_videos v WHERE v.dataset = forget_watched_rows.dataset;
    DELETE FROM equivocal.watched_rows r WHERE r.dataset = forget_watched_rows.dataset;
    DELETE FROM equivocal.watched_objects o WHERE o.dataset = forget_watched_rows.dataset;
END;
COMMENT ON FUNCTION equivocal.forget_watched_rows IS 'watch step: deletes its copy of the table';

CREATE FUNCTION equivocal.release_labels(dataset text, drop_labels boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_variable
DECLARE
    labelled text[];
    orphans text[];
    example text;
    dropped bigint;
BEGIN
    PERFORM pg_advisory_xact_lock('equivocal.datasets'::regclass::oid::integer, hashtext(dataset)); -- see put_videos
    labelled := ARRAY(SELECT DISTINCT l.segment FROM equivocal.labels l WHERE l.dataset = dataset);
    orphans := ARRAY(SELECT unnest(labelled) EXCEPT
        SELECT s.segment FROM equivocal.segments s WHERE s.dataset = dataset AND s.segment = ANY (labelled));
    SELECT format('task "%s" has a label on segment "%s"', l.task, l.segment), count(*) OVER () INTO example, dropped
    FROM equivocal.labels l WHERE l.dataset = dataset AND l.segment = ANY (orphans) AND l.positive IS NOT NULL
    ORDER BY l.ordinal LIMIT 1;
    IF FOUND AND NOT drop_labels THEN
        RAISE dependent_objects_still_exist USING
            MESSAGE = example || ', which the watched table no longer gives',
            HINT = 'the dataset is as it was; to give up such labels and go on, watch with --drop-labels';
    END IF;
    DELETE FROM equivocal.labels l WHERE l.dataset = dataset AND l.segment = ANY (orphans);
    RETURN coalesce(dropped, 0);
END
$$;
COMMENT ON FUNCTION equivocal.release_labels IS 'watch step: refuses, or deletes and counts, the labels whose segments are gone';

CREATE FUNCTION equivocal.bind_saved_queries(dataset text) RETURNS TABLE (name text, query text, bound text, problem text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    hint text;
BEGIN
    FOR name, query IN SELECT q.name, q.query FROM equivocal.saved_queries q WHERE q.dataset = bind_saved_queries.dataset LOOP
        BEGIN
            bound := equivocal.bind(dataset, query);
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
COMMENT ON FUNCTION equivocal.bind_saved_queries IS 'watch step: each saved query as bind gives it, or why it cannot be asked';

CREATE FUNCTION equivocal.lock_watch(slot text) RETURNS boolean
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
COMMENT ON FUNCTION equivocal.lock_watch IS 'watch step: keeps watchers from a slot until the transaction ends; false if one is running';

CREATE FUNCTION equivocal.drop_slot(slot text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF EXISTS (SELECT FROM pg_publication WHERE pubname = slot) THEN
        EXECUTE format('DROP PUBLICATION %I', slot);
    END IF;
    PERFORM pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = slot AND database = current_database();
END
$$;
COMMENT ON FUNCTION equivocal.drop_slot IS 'watch step: drops a replication slot and the publication of its name';

CREATE FUNCTION equivocal.unwatch(dataset text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    watch record;
BEGIN
    SELECT w.dataset, w.slot INTO watch FROM equivocal.watch_slots w WHERE unwatch.dataset IN (w.dataset, w.slot);
    IF NOT FOUND THEN
        RAISE undefined_object USING MESSAGE = format('there is no watch named "%s"', dataset),
            HINT = 'list them with: equivocal watches (in SQL, equivocal.watch_slots)';
    ELSIF NOT equivocal.lock_watch(watch.slot) THEN
        RAISE object_in_use USING MESSAGE = format('the watch of "%s" is running', dataset), HINT = 'stop it first';
    END IF;
    PERFORM equivocal.forget_watched_rows(watch.dataset);
    DELETE FROM equivocal.watches w WHERE w.dataset = watch.dataset;
    PERFORM equivocal.drop_slot(watch.slot);
END
$$;
COMMENT ON FUNCTION equivocal.unwatch IS 'ends the watch of a dataset, or drops an orphaned slot by its name; the dataset and its events stay';

CREATE FUNCTION equivocal.keep_watched_dataset() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF EXISTS (SELECT FROM equivocal.watches WHERE dataset = OLD.dataset) THEN
        RAISE dependent_objects_still_exist USING MESSAGE = format('dataset "%s" follows a table', OLD.dataset),
            HINT = 'first drop its replication slot with: equivocal unwatch DATASET (in SQL, equivocal.unwatch)';
    END IF;
    RETURN OLD;
END
$$;
COMMENT ON FUNCTION equivocal.keep_watched_dataset IS 'trigger: refuses to drop a dataset whose slot would be left behind';
REVOKE EXECUTE ON FUNCTION equivocal.keep_watched_dataset FROM PUBLIC;

CREATE TRIGGER keep_watched BEFORE DELETE ON equivocal.datasets FOR EACH ROW EXECUTE FUNCTION equivocal.keep_watched_dataset();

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

CREATE FUNCTION equivocal.segment_checksum(video text, imported_at timestamptz) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hashtextextended(video, (extract(epoch FROM imported_at) * 1000000)::bigint);
COMMENT ON FUNCTION equivocal.segment_checksum IS 'stands for one segment of one import of a video';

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
        SELECT count(*), coalesce(sum(equivocal.segment_checksum(video, imported_at)), 0) INTO added, gained FROM new_rows;
    END IF;
    IF TG_OP IN ('UPDATE', 'DELETE') THEN
        SELECT added - count(*), gained - coalesce(sum(equivocal.segment_checksum(video, imported_at)), 0) INTO added, gained FROM old_rows;
    END IF;
    -- postgres_fdw may update a row at a time, and all but the first of those leave this row alone.
    UPDATE equivocal.parts SET version = NULL, segments = segments + added, checksum = checksum + gained
    WHERE part = TG_TABLE_NAME::text COLLATE "default" AND (version IS NOT NULL OR added <> 0 OR gained <> 0);
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.tally_part IS 'trigger: keeps a part''s count and checksum';

CREATE FUNCTION equivocal.follow_parts() RETURNS trigger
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
        CALL equivocal.after_each_change(stored::regclass, 'equivocal.tally_part');
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.follow_parts IS 'trigger: makes and drops the tables of parts, and renews their versions at commit';

CREATE TRIGGER follow AFTER INSERT OR DELETE ON equivocal.parts FOR EACH ROW EXECUTE FUNCTION equivocal.follow_parts();
CREATE CONSTRAINT TRIGGER renew_version AFTER UPDATE ON equivocal.parts DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.version IS NULL AND OLD.version IS NOT NULL) EXECUTE FUNCTION equivocal.follow_parts();
ALTER TABLE equivocal.parts ENABLE ALWAYS TRIGGER renew_version;

CREATE FUNCTION equivocal.ask_part_step(unused text, part text, question text, arguments text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.ask_part_step IS 'does the work of ask_part';

-- An aggregate, because postgres_fdw sends those to a shard, but no function in a select list.
CREATE AGGREGATE equivocal.ask_part(part text, question text, arguments text) (SFUNC = equivocal.ask_part_step, STYPE = text);
COMMENT ON AGGREGATE equivocal.ask_part(text, text, text) IS 'matches, searches or samples one part, with JSON in and out';

-- A database as a coordinator. Shard x is the foreign server shard_x, with two foreign tables over its equivocal.parts:
-- equivocal.shard_x to read and ask, and equivocal_parts.shard_x to add and delete.

CREATE TABLE equivocal.shards (shard text PRIMARY KEY);
COMMENT ON TABLE equivocal.shards IS 'the servers that datasets can be moved to; see list_shards';
SELECT pg_extension_config_dump('equivocal.shards', '');

CREATE TABLE equivocal.placements (
    part       text PRIMARY KEY,
    shard      text NOT NULL REFERENCES equivocal.shards,
    dataset    text COLLATE "C" REFERENCES equivocal.datasets,
    remainder  integer NOT NULL,
    retired_by xid8,
    UNIQUE (dataset, remainder),
    CHECK ((dataset IS NULL) = (retired_by IS NOT NULL))
);
COMMENT ON TABLE equivocal.placements IS 'which shard holds each part of a dataset: the videos whose hash leaves that remainder';
COMMENT ON COLUMN equivocal.placements.retired_by IS 'the transaction that gave the part up; sweep_shards deletes it in a later one';
SELECT pg_extension_config_dump('equivocal.placements', '');

CREATE FUNCTION equivocal.this_database() RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT system_identifier::text FROM pg_control_system()) || '/' || current_database()::text COLLATE "default";
COMMENT ON FUNCTION equivocal.this_database IS 'tells a coordinator from a restored copy of it';

CREATE FUNCTION equivocal.add_shard(shard text, options jsonb, replace boolean DEFAULT false) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
#variable_conflict use_variable
DECLARE
    server text := 'shard_' || shard;
    existed boolean := EXISTS (SELECT FROM equivocal.shards s WHERE s.shard = shard);
    of_server text;
    of_user text;
    reader text;
    detail text;
BEGIN
    IF shard !~ '^[a-z0-9_]{1,30}$' COLLATE "C" THEN
        -- The name is not repeated, since it may be a misplaced URL.
        RAISE invalid_parameter_value USING MESSAGE = 'a shard''s name must be 1 to 30 of a-z, 0-9 and _';
    ELSIF existed AND NOT replace THEN
        RAISE duplicate_object USING MESSAGE = format('shard "%s" exists', shard),
            HINT = 'to change its address or password, add --replace (in SQL, replace => true)';
    ELSIF NOT current_setting('is_superuser')::boolean THEN
        RAISE insufficient_privilege USING MESSAGE = 'only a superuser may add a shard';
    ELSIF jsonb_typeof(options) <> 'object' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'the options must be a JSON object', HINT = 'as in {"host": "north", "dbname": "equivocal"}';
    END IF;
    -- The cost of a row makes the planner send aggregates to the shard.
    options := jsonb_build_object(
        'dbname', current_database(), 'user', current_user, 'connect_timeout', 5, 'tcp_user_timeout', 30000,
        'keepalives_idle', 10, 'keepalives_interval', 5, 'batch_size', 100, 'fetch_size', 200) || options ||
        '{"extensions": "equivocal", "async_capable": true, "fdw_tuple_cost": 10, "password_required": false}';
    SELECT string_agg(format('%I %L', key, value), ', ') FILTER (WHERE NOT private),
           string_agg(format('%I %L', key, value), ', ') FILTER (WHERE private) INTO of_server, of_user
    FROM jsonb_each_text(options), LATERAL (SELECT key IN ('user', 'password', 'sslpassword', 'password_required')) p (private);

    BEGIN
        IF existed THEN
            EXECUTE (SELECT format('ALTER SERVER %I OPTIONS (%s)', server, string_agg(format('DROP %I', option_name), ', '))
                     FROM pg_foreign_server, pg_options_to_table(srvoptions) WHERE srvname = server);
        ELSE
            CREATE EXTENSION IF NOT EXISTS postgres_fdw SCHEMA equivocal_parts;
            INSERT INTO equivocal.shards VALUES (shard);
            EXECUTE format($sql$
                CREATE SERVER %1$I FOREIGN DATA WRAPPER postgres_fdw;
                CREATE FOREIGN TABLE equivocal.%1$I (part text, dataset text, coordinator text, version uuid, segments bigint, checksum numeric)
                    SERVER %1$I OPTIONS (table_name 'parts', updatable 'false', truncatable 'false');
                CREATE FOREIGN TABLE equivocal_parts.%1$I (part text, dataset text, coordinator text)
                    SERVER %1$I OPTIONS (schema_name 'equivocal', table_name 'parts')$sql$, server);
            FOR reader IN SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END FROM pg_class, aclexplode(relacl)
                WHERE oid = 'equivocal.segments'::regclass AND privilege_type = 'SELECT' AND NOT relrowsecurity
            LOOP
                EXECUTE format('GRANT SELECT ON equivocal.%I TO %s', server, reader);
            END LOOP;
        END IF;
        EXECUTE format('ALTER SERVER %1$I OPTIONS (%2$s); DROP USER MAPPING IF EXISTS FOR PUBLIC SERVER %1$I;
            CREATE USER MAPPING FOR PUBLIC SERVER %1$I OPTIONS (%3$s); SELECT count(*) FROM equivocal.%1$I', server, of_server, of_user);
    EXCEPTION -- raised anew, since the context of an error would quote the password
        WHEN undefined_table THEN
            RAISE object_not_in_prerequisite_state USING MESSAGE = format('shard "%s" does not have the equivocal extension', shard),
                HINT = 'run there: equivocal db install --db URL';
        WHEN OTHERS OR query_canceled THEN
            GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
            RAISE USING ERRCODE = SQLSTATE, MESSAGE = format('shard "%s" cannot be used', shard), DETAIL = concat_ws(': ', SQLERRM, nullif(detail, ''));
    END;
END
$$;
COMMENT ON FUNCTION equivocal.add_shard IS 'names another database with the extension, given by libpq''s options, as a shard';

CREATE FUNCTION equivocal.list_shards()
RETURNS TABLE (shard text, host text, port text, database text, datasets text[], segments bigint, problem text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parts text[];
    held bigint;
BEGIN
    FOR shard, host, port, database IN
        SELECT s.shard, coalesce(o ->> 'host', o ->> 'hostaddr'), o ->> 'port', o ->> 'dbname'
        FROM equivocal.shards s JOIN pg_foreign_server ON srvname = 'shard_' || s.shard,
             LATERAL (SELECT jsonb_object_agg(option_name, option_value) FROM pg_options_to_table(srvoptions)) options (o)
        ORDER BY 1
    LOOP
        SELECT coalesce(array_agg(p.dataset ORDER BY p.dataset), '{}'), coalesce(array_agg(p.part), '{}') INTO datasets, parts
        FROM equivocal.placements p WHERE p.shard = list_shards.shard AND p.dataset IS NOT NULL;
        BEGIN
            EXECUTE format('SELECT count(*), coalesce(sum(segments), 0) FROM equivocal.%I WHERE part = ANY ($1)', 'shard_' || shard)
                INTO held, segments USING parts;
            problem := CASE WHEN held < cardinality(parts) THEN 'it has lost its part of a dataset' END;
        EXCEPTION WHEN OTHERS THEN
            GET STACKED DIAGNOSTICS problem = PG_EXCEPTION_DETAIL;
            SELECT NULL, split_part(coalesce(nullif(problem, ''), SQLERRM), E'\n', 1) INTO segments, problem;
        END;
        RETURN NEXT;
    END LOOP;
END
$$;
COMMENT ON FUNCTION equivocal.list_shards IS 'each shard, what it holds, and why it cannot be used if it cannot';

CREATE FUNCTION equivocal.check_shards(shards text[]) RETURNS void
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wrong text;
BEGIN
    SELECT name INTO wrong FROM unnest(shards) name WHERE NOT EXISTS (SELECT FROM equivocal.shards WHERE shard = name);
    IF FOUND THEN
        RAISE undefined_object USING MESSAGE = format('unknown shard "%s"', wrong),
            HINT = coalesce('there are: ' || (SELECT string_agg(shard, ', ' ORDER BY shard) FROM equivocal.shards), 'add it with: equivocal shard add NAME URL');
    END IF;
    SELECT name INTO wrong FROM unnest(shards) name GROUP BY name HAVING count(*) > 1;
    IF FOUND THEN
        RAISE invalid_parameter_value USING MESSAGE = format('shard "%s" is named twice', wrong);
    END IF;
END
$$;
COMMENT ON FUNCTION equivocal.check_shards IS 'refuses a name that is not a shard''s, or is there twice';

-- With no two-phase commit, deleting a part in the transaction that gave it up could leave its rows on neither server.
CREATE FUNCTION equivocal.sweep_shards() RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    retired equivocal.placements;
    swept bigint := 0;
BEGIN
    FOR retired IN SELECT * FROM equivocal.placements WHERE retired_by <> pg_current_xact_id() ORDER BY part FOR UPDATE SKIP LOCKED LOOP
        BEGIN
            EXECUTE format('DELETE FROM equivocal_parts.%I WHERE part = $1 AND coordinator = $2', 'shard_' || retired.shard)
                USING retired.part, equivocal.this_database();
            DELETE FROM equivocal.placements WHERE part = retired.part;
            swept := swept + 1;
        EXCEPTION WHEN OTHERS THEN
            RAISE NOTICE 'shard "%" still has rows that are no longer needed (%): run equivocal shard sweep later', retired.shard, SQLERRM;
        END;
    END LOOP;
    RETURN swept;
END
$$;
COMMENT ON FUNCTION equivocal.sweep_shards IS 'deletes from shards the parts that earlier transactions moved away or dropped, and counts them';

CREATE FUNCTION equivocal.drop_shard(shard text) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
    held text := (SELECT string_agg(format('"%s"', p.dataset), ', ' ORDER BY p.dataset) FROM equivocal.placements p
                  WHERE p.shard = shard AND p.dataset IS NOT NULL);
BEGIN
    PERFORM equivocal.check_shards(ARRAY[shard]);
    IF held IS NOT NULL THEN
        RAISE dependent_objects_still_exist USING MESSAGE = format('shard "%s" holds part of %s', shard, held),
            HINT = 'first move each dataset off it, with: equivocal shard move DATASET';
    END IF;
    DELETE FROM equivocal.placements p WHERE p.shard = shard AND p.dataset IS NULL;
    DELETE FROM equivocal.shards s WHERE s.shard = shard;
    EXECUTE format('DROP FOREIGN TABLE equivocal.%1$I, equivocal_parts.%1$I;
        DROP USER MAPPING IF EXISTS FOR PUBLIC SERVER %1$I; DROP SERVER %1$I', 'shard_' || shard);
END
$$;
COMMENT ON FUNCTION equivocal.drop_shard IS 'forgets a shard that holds no dataset';

-- A dataset on shards is one partition of segments, partitioned again by a hash of video into a foreign table for each part.

CREATE FUNCTION equivocal.check_shard_writer(dataset text) RETURNS boolean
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
                HINT = format('restore the shard, or run: equivocal shard repair %s', dataset);
        ELSIF coordinator <> equivocal.this_database() THEN
            RAISE object_not_in_prerequisite_state USING
                MESSAGE = format('dataset "%s" on shard "%s" belongs to another database, so this one may only read it', dataset, placed.shard),
                DETAIL = format('that one is %s, and this is %s', coordinator, equivocal.this_database()),
                HINT = format('if this replaces it, run: equivocal shard repair %1$s --take-over; for a copy of your own: equivocal shard move %1$s --here', dataset);
        END IF;
    END LOOP;
    RETURN true;
END
$$;
COMMENT ON FUNCTION equivocal.check_shard_writer IS 'whether a dataset is on shards; refuses one whose parts this database may not change';

CREATE FUNCTION equivocal.retire_parts(dataset text) RETURNS void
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
COMMENT ON FUNCTION equivocal.retire_parts IS 'step of move_dataset and drop_dataset: takes a dataset''s parts out of segments, and leaves them to sweep_shards';

CREATE FUNCTION equivocal.move_dataset(dataset text, shards text[]) RETURNS bigint
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off SET row_security = off AS $$
#variable_conflict use_variable
DECLARE
    was name;
    fresh text := 'd' || left(md5(gen_random_uuid()::text), 12);
    moved bigint;
BEGIN
    SELECT d.sharded_as INTO was FROM equivocal.datasets d WHERE d.dataset = dataset FOR NO KEY UPDATE;
    PERFORM equivocal.check_dataset(dataset), equivocal.check_shards(shards);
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
        PERFORM equivocal.retire_parts(dataset);
        RETURN moved;
    END IF;

    EXECUTE format('CREATE TABLE equivocal_parts.%I (LIKE equivocal.segments INCLUDING DEFAULTS) PARTITION BY HASH (video)', fresh);
    FOR i IN 1 .. cardinality(shards) LOOP
        EXECUTE format('INSERT INTO equivocal_parts.%I VALUES ($1, $2, $3)', 'shard_' || shards[i])
            USING fresh || '_' || shards[i], dataset, equivocal.this_database();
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
        PERFORM equivocal.retire_parts(dataset);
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
CREATE FUNCTION equivocal.commit_with_shards() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock('equivocal.placements'::regclass::oid::integer, hashtext(NEW.dataset));
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.commit_with_shards IS 'trigger: makes new readers of a dataset on shards wait while a change to it commits';
CREATE CONSTRAINT TRIGGER commit_with_shards AFTER UPDATE ON equivocal.datasets DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.sharded_as IS NOT NULL) EXECUTE FUNCTION equivocal.commit_with_shards();

CREATE FUNCTION equivocal.share_lock(key1 integer, key2 integer, held boolean) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_share_lock' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION equivocal.share_lock IS 'takes or gives up a shared advisory lock, which otherwise ends with the transaction';

-- A watch loses and doubles nothing only because its position and its segments commit together.
CREATE FUNCTION equivocal.refuse_sharded_watch() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (SELECT sharded_as IS NOT NULL FROM equivocal.datasets WHERE dataset = NEW.dataset FOR SHARE) THEN
        RAISE feature_not_supported USING MESSAGE = format('dataset "%s" is on shards, so it cannot follow a table', NEW.dataset),
            HINT = format('use another dataset, or bring it back with: equivocal shard move %s --here', NEW.dataset);
    END IF;
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION equivocal.refuse_sharded_watch IS 'trigger: refuses to watch a dataset that is on shards';
CREATE TRIGGER not_on_shards BEFORE INSERT ON equivocal.watches FOR EACH ROW EXECUTE FUNCTION equivocal.refuse_sharded_watch();

CREATE FUNCTION equivocal.dataset_partition(dataset text) RETURNS oid
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT c.oid FROM equivocal.datasets d JOIN pg_class c ON c.relname = d.sharded_as JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE d.dataset = dataset_partition.dataset AND n.nspname = 'equivocal_parts' AND pg_partition_root(c.oid) IS NOT NULL);
COMMENT ON FUNCTION equivocal.dataset_partition IS 'the partition of a dataset on shards; NULL too if it has moved since the snapshot was taken';

CREATE FUNCTION equivocal.video_shards(dataset text) RETURNS TABLE (video text, shard text, segments integer, imported_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT v.video, p.shard, v.segment_count, v.imported_at FROM equivocal.videos v JOIN equivocal.placements p USING (dataset)
    WHERE v.dataset = video_shards.dataset AND satisfies_hash_partition((SELECT equivocal.dataset_partition(video_shards.dataset)),
        (SELECT count(*)::integer FROM equivocal.placements q WHERE q.dataset = video_shards.dataset), p.remainder, v.video);
END;
COMMENT ON FUNCTION equivocal.video_shards IS 'the shard that each video of a dataset belongs on';

CREATE FUNCTION equivocal.shard_faults(dataset text) RETURNS TABLE (video text, fault text)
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
COMMENT ON FUNCTION equivocal.shard_faults IS 'the videos that shards hold otherwise than equivocal.videos says: unknown to it, from a newer import, or lost in whole or part';

CREATE FUNCTION equivocal.repair_shards(dataset text, take_over boolean DEFAULT false) RETURNS TABLE (video text, outcome text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.repair_shards IS 'brings a dataset and its shards back into agreement as far as it can, and names the videos to import again';

CREATE FUNCTION equivocal.set_access(role name, level text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    for_labels name[] := '{tasks,labels,questions,populations,saved_queries}';
    member record;
BEGIN
    IF level IS NULL OR level NOT IN ('none', 'read', 'label', 'write') THEN
        RAISE invalid_parameter_value USING MESSAGE = format('unknown level "%s"', level), HINT = 'give none, read, label or write';
    ELSIF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role) THEN
        RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', role), HINT = 'make it with CREATE ROLE';
    -- GRANT would only warn.
    ELSIF NOT (SELECT pg_has_role(extowner, 'usage') FROM pg_extension WHERE extname = 'equivocal') THEN
        RAISE insufficient_privilege USING MESSAGE = 'only the owner of the extension, or a superuser, may set access';
    END IF;

    FOR member IN
        SELECT c.oid::regclass AS id, c.relkind IN ('r', 'p') AND CASE
            WHEN c.relname = 'cached_results' THEN level <> 'none'
            WHEN c.relname = ANY (for_labels) THEN level IN ('label', 'write')
            ELSE level = 'write' END AS writable
        FROM pg_class c JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = ('pg_class'::regclass, c.oid, 'e')
        WHERE c.relnamespace = 'equivocal'::regnamespace AND c.relkind IN ('r', 'p', 'v', 'S')
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %I', member.id, role);
        CONTINUE WHEN level = 'none';
        EXECUTE format('GRANT %s ON %s TO %I', CASE WHEN member.writable THEN 'SELECT, INSERT, UPDATE, DELETE' ELSE 'SELECT' END, member.id, role);
    END LOOP;
    -- A shard's answers pass by any row security on segments.
    FOR member IN SELECT oid::regclass AS id FROM pg_class WHERE relnamespace = 'equivocal'::regnamespace AND relkind = 'f' LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %I', member.id, role);
        CONTINUE WHEN level = 'none' OR (SELECT relrowsecurity FROM pg_class WHERE oid = 'equivocal.segments'::regclass);
        EXECUTE format('GRANT SELECT ON %s TO %I', member.id, role);
    END LOOP;
    EXECUTE format(CASE level WHEN 'none' THEN 'REVOKE USAGE ON SCHEMA equivocal FROM %I' ELSE 'GRANT USAGE ON SCHEMA equivocal TO %I' END, role);
END
$$;
COMMENT ON FUNCTION equivocal.set_access IS 'replaces a role''s rights to the extension''s tables with those of a level: none, read, label or write';

CREATE VIEW equivocal.access_levels WITH (security_invoker) AS
SELECT r.rolname AS role,
       CASE WHEN bool_or(c.relname = 'segments' AND a.privilege_type = 'INSERT') THEN 'write'
            WHEN bool_or(c.relname = 'labels' AND a.privilege_type = 'INSERT') THEN 'label'
            ELSE 'read' END AS level
FROM pg_class c, aclexplode(c.relacl) a JOIN pg_roles r ON r.oid = a.grantee
WHERE c.relnamespace = 'equivocal'::regnamespace AND c.relname IN ('segments', 'labels') AND a.grantee <> c.relowner
GROUP BY r.rolname
HAVING count(DISTINCT c.oid) FILTER (WHERE a.privilege_type = 'SELECT') = 2;
COMMENT ON VIEW equivocal.access_levels IS 'the roles that have been given access, as set_access would name it';

CREATE FUNCTION equivocal.guard_datasets() RETURNS event_trigger
AS 'MODULE_PATHNAME', 'equivocal_guard_datasets' LANGUAGE c;
COMMENT ON FUNCTION equivocal.guard_datasets IS 'trigger: refuses a DROP that would take datasets with the extension, unless equivocal.allow_drop is on';

CREATE EVENT TRIGGER equivocal_guard_datasets ON ddl_command_start
    WHEN TAG IN ('DROP EXTENSION', 'DROP SCHEMA', 'DROP OWNED') EXECUTE FUNCTION equivocal.guard_datasets();
ALTER EVENT TRIGGER equivocal_guard_datasets ENABLE ALWAYS;

-- pg_restore --jobs loads an extension's tables in any order, several at once, with their foreign keys and triggers
-- already in place. These triggers make that safe. They know a restore by check_function_bodies, which every dump turns off.

CREATE FUNCTION equivocal.restore_before_parent() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parent_is_loaded boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %s)', TG_ARGV[0]) INTO parent_is_loaded;
    IF NOT parent_is_loaded AND has_parameter_privilege('session_replication_role', 'set') THEN
        SET LOCAL session_replication_role = replica;
    END IF;
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION equivocal.restore_before_parent IS 'trigger: lets a restore load a table, unchecked, while one that it refers to is still empty';

CREATE PROCEDURE equivocal.prepare_for_restore()
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key record;
BEGIN
    FOR key IN
        SELECT c.conname, c.conrelid::regclass AS child, c.confrelid::regclass AS parent FROM pg_constraint c, pg_extension e
        WHERE e.extname = 'equivocal' AND c.contype = 'f' AND c.conrelid = ANY (e.extconfig)
    LOOP
        EXECUTE format($sql$CREATE OR REPLACE TRIGGER %I BEFORE INSERT ON %s FOR EACH ROW WHEN (current_setting('check_function_bodies') = 'off')
            EXECUTE FUNCTION equivocal.restore_before_parent(%L)$sql$, 'restore_' || key.conname, key.child, key.parent);
    END LOOP;
END
$$;
COMMENT ON PROCEDURE equivocal.prepare_for_restore IS 'adds the trigger restore_before_parent for each foreign key of a dumped table';

CALL equivocal.prepare_for_restore();

CREATE FUNCTION equivocal.restore_in_turn() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(TG_RELID::bigint);
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal.restore_in_turn IS 'trigger: keeps the jobs of a restore from deadlocking as each renews many datasets'' versions';

CREATE TRIGGER restore_in_turn BEFORE UPDATE ON equivocal.datasets
    FOR EACH STATEMENT WHEN (current_setting('check_function_bodies') = 'off') EXECUTE FUNCTION equivocal.restore_in_turn();
ALTER TABLE equivocal.datasets ENABLE ALWAYS TRIGGER restore_in_turn;
