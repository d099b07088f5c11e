-- Volatile because they write to the result cache.

CREATE FUNCTION equivocal.find_segments(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (segment text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find_segments IS 'the segments that hold a query''s event, in order of video and time';

CREATE FUNCTION equivocal.find(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL,
    measures text[] DEFAULT NULL)
RETURNS TABLE (video text, first_frame integer, last_frame integer, objects jsonb, steps jsonb,
    camera text, start_time timestamptz, end_time timestamptz, time_zone text,
    start_seconds float8, seconds float8, measured float8[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find IS 'a query''s events in whole videos, in order of video and time';

CREATE FUNCTION equivocal.find_severity(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL,
    measures text[] DEFAULT NULL)
RETURNS TABLE (video text, first_frame integer, last_frame integer, objects jsonb, steps jsonb,
    camera text, start_time timestamptz, end_time timestamptz, time_zone text,
    distance float8, gap float8, closing_speed float8, ttc float8, pet float8, angle float8,
    ground_x float8, ground_y float8, kind text, start_seconds float8, seconds float8, measured float8[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find_severity IS 'find, with the worst values between each event''s first two objects (or its one and ego), in metres, seconds and degrees';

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

CREATE FUNCTION equivocal.check_cameras(dataset text, cameras text) RETURNS boolean
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION equivocal.check_cameras IS 'true, or an error if a video has changed its camera since query_sql listed them';

CREATE FUNCTION equivocal.query_sql(dataset text, query text, form text DEFAULT 'compact') RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.query_sql IS 'SQL that gives what find_segments does, in compact or relational form';
