-- Volatile because they write to the result cache.

CREATE FUNCTION equivocal.find_segments(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (segment text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find_segments IS 'the segments that hold a query''s event, in order of video and time';

CREATE FUNCTION equivocal.find(dataset text, query text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (video text, first_frame integer, last_frame integer, objects jsonb, steps jsonb)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.find IS 'a query''s events in whole videos, in order of video and time';

CREATE FUNCTION equivocal.bind(dataset text, query text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.bind IS 'a query checked against a dataset, in the form that segment_match takes';

CREATE FUNCTION equivocal.segment_match(scene bytea, boxes bytea, bound text) RETURNS boolean
AS 'MODULE_PATHNAME', 'equivocal_segment_match' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION equivocal.segment_match IS 'whether a bound query''s event occurs in one segment';

CREATE FUNCTION equivocal.query_sql(dataset text, query text, form text DEFAULT 'compact') RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.query_sql IS 'SQL that gives what find_segments does, in compact or relational form';
