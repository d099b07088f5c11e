-- A dataset's videos, in order of name, are divided into runs. The shared copy has a folder for each run's version, so a
-- change outdates only the runs that it touches. Not dumped: restoring the videos fills it again. No role is granted it.
CREATE TABLE equivocal_internal.runs (
    dataset     text COLLATE "C" NOT NULL,
    first_video text COLLATE "C" NOT NULL,
    version     uuid NOT NULL DEFAULT gen_random_uuid(),
    videos      bigint NOT NULL,
    segments    bigint NOT NULL,
    PRIMARY KEY (dataset, first_video)
);
COMMENT ON TABLE equivocal_internal.runs IS 'ranges of videos: each reaches to the next, and a dataset''s first starts at the empty name';

-- Here and below, a plan that was made while the tables were small must not scan them once they are large.
CREATE FUNCTION equivocal_internal.runs_of(dataset text, videos text[]) RETURNS text[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
    lowest text COLLATE "C";
    highest text COLLATE "C";
    starts text[] COLLATE "C";
BEGIN
    SELECT min(v COLLATE "C"), max(v COLLATE "C") INTO lowest, highest FROM unnest(videos) v;
    starts := ARRAY(SELECT r.first_video FROM equivocal_internal.runs r
        WHERE r.dataset = $1 COLLATE "C" AND r.first_video <= highest AND r.first_video >= (
            SELECT max(l.first_video) FROM equivocal_internal.runs l WHERE l.dataset = $1 COLLATE "C" AND l.first_video <= lowest)
        ORDER BY 1);
    RETURN ARRAY(SELECT DISTINCT coalesce(starts[width_bucket(v COLLATE "C", starts)], '') FROM unnest(videos) v ORDER BY 1 DESC);
END
$$;
COMMENT ON FUNCTION equivocal_internal.runs_of IS 'where the runs of some videos start, the last first';

-- A run takes a few milliseconds to copy. A long video gets one of its own.
CREATE FUNCTION equivocal_internal.divide_runs(dataset text, videos text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
    name text COLLATE "C" := dataset;
    start text COLLATE "C";
    final text COLLATE "C";
    had bigint;
    appended boolean;
    merged text;
BEGIN
    FOREACH start IN ARRAY equivocal_internal.runs_of(dataset, videos) LOOP
        DELETE FROM equivocal_internal.runs r WHERE r.dataset = name AND r.first_video = start RETURNING r.segments INTO had;
        SELECT r.first_video INTO final FROM equivocal_internal.runs r
        WHERE r.dataset = name AND r.first_video > start ORDER BY r.first_video LIMIT 1;
        IF FOUND THEN
            SELECT v.video INTO final FROM equivocal.videos v WHERE v.dataset = name AND v.video < final ORDER BY v.video DESC LIMIT 1;
        ELSE
            SELECT v.video INTO final FROM equivocal.videos v WHERE v.dataset = name ORDER BY v.video DESC LIMIT 1;
        END IF;

        -- Videos that come one by one, in order, start a short run, which joins the one before it once it has grown.
        appended := cardinality(videos) = 1 AND final = videos[1] AND had >= 64;
        IF appended AND start <> '' THEN
            DELETE FROM equivocal_internal.runs r WHERE r.dataset = name AND r.segments + had <= 512
                AND r.first_video = (SELECT (equivocal_internal.runs_of(name, ARRAY[start]))[1])
            RETURNING r.first_video INTO merged;
            start := coalesce(merged, start);
        END IF;

        INSERT INTO equivocal_internal.runs (dataset, first_video, videos, segments)
        SELECT name, CASE row_number() OVER (ORDER BY min(video)) WHEN 1 THEN start ELSE min(video) END, count(*), sum(segment_count)
        FROM (
            SELECT v.video, v.segment_count, sum(weight) OVER (ORDER BY v.video) - weight / 2 AS middle, sum(weight) OVER () AS total
            FROM equivocal.videos v, LATERAL (SELECT greatest(v.segment_count, 1) + greatest(v.box_count, 0) / 1000::float8) w (weight)
            WHERE v.dataset = name AND v.video BETWEEN start AND final) weighed
        GROUP BY floor(middle / total * ceil(total / 1024)), appended AND video = final;
        CONTINUE WHEN FOUND;

        -- A neighbour takes over the range of a run that is left empty.
        UPDATE equivocal_internal.runs r SET version = DEFAULT, first_video = least(r.first_video, start)
        WHERE r.dataset = name AND r.first_video = CASE start
            WHEN '' THEN (SELECT min(later.first_video) FROM equivocal_internal.runs later WHERE later.dataset = name)
            ELSE (SELECT (equivocal_internal.runs_of(name, ARRAY[start]))[1]) END;
    END LOOP;
END
$$;
COMMENT ON FUNCTION equivocal_internal.divide_runs IS 'replaces the runs of some videos with new ones of even size; the caller has locked the dataset';

CREATE FUNCTION equivocal_internal.follow_runs() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        DELETE FROM equivocal_internal.runs;
    ELSIF TG_OP = 'INSERT' THEN
        PERFORM equivocal_internal.divide_runs(dataset, array_agg(video)) FROM new_rows GROUP BY dataset;
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM equivocal_internal.divide_runs(dataset, array_agg(video)) FROM old_rows GROUP BY dataset;
    ELSE
        PERFORM equivocal_internal.divide_runs(dataset, array_agg(video)) FROM (
            SELECT dataset, video FROM (
                SELECT dataset, video, segment_count FROM old_rows UNION ALL SELECT dataset, video, segment_count FROM new_rows) either
            GROUP BY dataset, video, segment_count HAVING count(*) = 1) changed
        GROUP BY dataset;
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal_internal.follow_runs IS 'trigger: divides the runs in which videos came, went or grew';
REVOKE EXECUTE ON FUNCTION equivocal_internal.follow_runs FROM PUBLIC;

CREATE FUNCTION equivocal_internal.remove_copy() RETURNS trigger
AS 'MODULE_PATHNAME', 'equivocal_remove_copy' LANGUAGE c;
COMMENT ON FUNCTION equivocal_internal.remove_copy IS 'trigger: has the commit remove a row''s old version from the shared copy';
REVOKE EXECUTE ON FUNCTION equivocal_internal.remove_copy FROM PUBLIC;

CREATE TRIGGER remove_copy AFTER UPDATE OR DELETE ON equivocal_internal.runs
    FOR EACH ROW EXECUTE FUNCTION equivocal_internal.remove_copy();
ALTER TABLE equivocal_internal.runs ENABLE ALWAYS TRIGGER remove_copy;
