CREATE FUNCTION equivocal.choose_videos(dataset text, filter jsonb) RETURNS text[]
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.choose_videos IS 'the videos that pass a filter such as {"camera": "north", "weather": ["rain", "snow"]}';

CREATE FUNCTION equivocal.set_videos(dataset text, manifest jsonb) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_videos IS 'gives videos a camera, start, timezone, duration or metadata, from an array of {"video": name, ...}';

CREATE FUNCTION equivocal.set_object_sizes(dataset text, sizes jsonb, videos text[] DEFAULT NULL) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_object_sizes IS 'gives the objects of some classes a length and breadth in metres, from {"car": [4.4, 1.8], ...}';
