CREATE VIEW equivocal.dataset_sizes WITH (security_invoker) AS
SELECT d.dataset, count(v.video) AS videos, coalesce(sum(v.segment_count), 0) AS segments,
       coalesce(sum(v.object_count), 0) AS objects, coalesce(sum(v.box_count), 0) AS boxes,
       CASE WHEN every(v.fps IS NOT NULL) THEN sum(observed.seconds) END AS seconds,
       array_remove(array_agg(DISTINCT v.fps), NULL) AS frame_rates,
       count(v.video) - count(v.fps) AS without_rate,
       array_remove(array_agg(DISTINCT v.width || 'x' || v.height), NULL) AS frame_sizes,
       count(v.video) - count(v.width) - count(v.map) AS without_size,
       d.segment_length,
       (SELECT count(*) FROM equivocal.tasks t WHERE t.dataset = d.dataset) AS tasks,
       (SELECT count(l.positive) FROM equivocal.labels l WHERE l.dataset = d.dataset) AS labels
FROM equivocal.datasets d LEFT JOIN equivocal.videos v USING (dataset),
    -- The footage with or without boxes, as Go's Video.Observed has it for counts and reports.
    LATERAL (SELECT coalesce(v.duration, 0) AS seconds) stated,
    LATERAL (SELECT CASE WHEN v.start_time IS NULL AND v.first_frame - v.start_frame::float8 >= stated.seconds * v.fps
                         THEN v.first_frame ELSE v.start_frame END::float8 AS frame) origin,
    LATERAL (SELECT (v.first_frame - origin.frame) / v.fps AS start, (v.last_frame - origin.frame + 1) / v.fps AS stop) boxes,
    LATERAL (SELECT CASE WHEN stated.seconds = 0 OR boxes.stop > stated.seconds + 1 THEN greatest(boxes.stop, 0)
                         ELSE stated.seconds END - least(boxes.start, 0) AS seconds) observed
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
