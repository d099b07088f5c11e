CREATE FUNCTION equivocal_internal.duration_window_step(internal, bigint, bigint) RETURNS internal
AS 'MODULE_PATHNAME', 'equivocal_window_step' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION equivocal_internal.duration_window_step(internal, bigint, bigint) IS 'part of duration_window';

CREATE FUNCTION equivocal_internal.duration_window_step(internal, bigint, bigint, bigint) RETURNS internal
AS 'MODULE_PATHNAME', 'equivocal_window_step' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION equivocal_internal.duration_window_step(internal, bigint, bigint, bigint) IS 'part of duration_window';

CREATE FUNCTION equivocal_internal.duration_window_end(internal) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_window_end' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION equivocal_internal.duration_window_end IS 'part of duration_window';

CREATE AGGREGATE equivocal.duration_window(frame bigint, min_frames bigint) (
    SFUNC = equivocal_internal.duration_window_step, STYPE = internal, SSPACE = 1024,
    FINALFUNC = equivocal_internal.duration_window_end, PARALLEL = SAFE);
COMMENT ON AGGREGATE equivocal.duration_window(bigint, bigint) IS 'the frame at which the first run of min_frames consecutive frames reaches that length';

CREATE AGGREGATE equivocal.duration_window(frame bigint, min_frames bigint, after bigint) (
    SFUNC = equivocal_internal.duration_window_step, STYPE = internal, SSPACE = 1024,
    FINALFUNC = equivocal_internal.duration_window_end, PARALLEL = SAFE);
COMMENT ON AGGREGATE equivocal.duration_window(bigint, bigint, bigint) IS 'the same, among the frames later than after';
