-- Neither table refers to videos, so that zones and calibrations outlast importing a video again.
CREATE TABLE equivocal.zones (
    dataset  text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    camera   text COLLATE "C",
    video    text COLLATE "C",
    zone     text NOT NULL,
    anchor   text NOT NULL CHECK (anchor IN ('bottom', 'centre')),
    geometry jsonb NOT NULL,
    width    integer,
    height   integer,
    CHECK (camera IS NULL OR video IS NULL)
);
CREATE UNIQUE INDEX zones_by_name ON equivocal.zones (dataset, camera, video, lower(zone)) NULLS NOT DISTINCT;
COMMENT ON TABLE equivocal.zones IS 'polygons and lines of a video, a camera or, with neither, a dataset; the narrowest of a name wins';
COMMENT ON COLUMN equivocal.zones.anchor IS 'the point of a box that is tested: its bottom centre or its centre';
COMMENT ON COLUMN equivocal.zones.geometry IS 'GeoJSON, in pixels; on a map, in metres or degrees';
COMMENT ON COLUMN equivocal.zones.width IS 'with height, the frames on which it was drawn; NULL until that is known';

CREATE TABLE equivocal.calibrations (
    dataset        text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    camera         text COLLATE "C",
    video          text COLLATE "C",
    points         jsonb NOT NULL,
    homography     float8[] NOT NULL CHECK (cardinality(homography) = 9),
    error          float8 NOT NULL,
    held_out_error float8,
    point_errors   float8[] NOT NULL,
    width          integer,
    height         integer,
    CHECK (camera IS NULL OR video IS NULL),
    UNIQUE NULLS NOT DISTINCT (dataset, camera, video)
);
COMMENT ON TABLE equivocal.calibrations IS 'the ground plane of a video, a camera or, with neither, the videos that name no camera';
COMMENT ON COLUMN equivocal.calibrations.homography IS 'from pixels to metres, row by row';
COMMENT ON COLUMN equivocal.calibrations.error IS 'the root mean square of point_errors: how far, in metres, each pixel lands from its place';
COMMENT ON COLUMN equivocal.calibrations.held_out_error IS 'the same with each point left out of its own fit; NULL when none can be spared';
COMMENT ON COLUMN equivocal.calibrations.width IS 'with height, the frames on which it was drawn; NULL until that is known';

CALL equivocal_internal.after_each_change('equivocal.zones');
CALL equivocal_internal.after_each_change('equivocal.calibrations');
SELECT pg_extension_config_dump('equivocal.zones', '');
SELECT pg_extension_config_dump('equivocal.calibrations', '');

CREATE FUNCTION equivocal.set_zones(dataset text, geojson jsonb, anchor text DEFAULT '', camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS bigint AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_zones IS 'adds or replaces the named polygons and lines of a GeoJSON document, and counts them';

CREATE FUNCTION equivocal.set_zone(dataset text, zone text, points jsonb, anchor text DEFAULT '', camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS void AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_zone IS 'adds or replaces a polygon, given as [[x, y], ...] in pixels';

CREATE FUNCTION equivocal.set_line(dataset text, line text, points jsonb, anchor text DEFAULT '', camera text DEFAULT NULL, video text DEFAULT NULL)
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
COMMENT ON FUNCTION equivocal.calibrate IS 'fits a fixed camera''s ground plane to four or more {x, y, ground_x, ground_y} or {x, y, lat, lon}, or takes an overhead one''s {scale}; errors are in metres';

CREATE FUNCTION equivocal.drop_calibration(dataset text, camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS void AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_calibration IS 'removes a calibration';

CREATE FUNCTION equivocal.list_calibrations(dataset text, camera text DEFAULT NULL, video text DEFAULT NULL)
RETURNS SETOF equivocal.calibrations AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.list_calibrations IS 'all of a dataset''s calibrations, or the one in force for a camera or video';
