CREATE FUNCTION equivocal.choose_videos(dataset text, filter jsonb) RETURNS text[]
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.choose_videos IS 'the videos that pass a filter such as {"camera": "north", "weather": ["rain", "snow"]}';
