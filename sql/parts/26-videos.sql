CREATE FUNCTION equivocal.choose_videos(dataset text, filter jsonb) RETURNS text[]
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.choose_videos IS 'the videos that pass a filter such as {"camera": "north", "weather": ["rain", "snow"]}';

CREATE FUNCTION equivocal.set_videos(dataset text, manifest jsonb) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_videos IS 'gives videos a camera, start, timezone, duration or metadata, from an array of {"video": name, ...}';

CREATE FUNCTION equivocal.set_object_sizes(dataset text, sizes jsonb, videos text[] DEFAULT NULL) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_object_sizes IS 'gives the objects of some classes a length and breadth in metres, from {"car": [4.4, 1.8], ...}';

CREATE FUNCTION equivocal_internal.refuse_packed_change() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RAISE feature_not_supported USING
        MESSAGE = format('the name, rate, size and moving camera of video "%s" are packed in its segments too', OLD.video),
        HINT = 'change the rate or size with '
            || equivocal_internal.hint('equivocal.set_dataset', 'equivocal set') || '; for the rest, import it again';
END
$$;
COMMENT ON FUNCTION equivocal_internal.refuse_packed_change IS 'trigger: keeps a video''s row from disagreeing with its segments';

CREATE TRIGGER keep_packed BEFORE UPDATE OF dataset, video, fps, width, height, moving ON equivocal.videos FOR EACH ROW
    WHEN ((OLD.dataset, OLD.video, OLD.fps, OLD.width, OLD.height, OLD.moving)
        IS DISTINCT FROM (NEW.dataset, NEW.video, NEW.fps, NEW.width, NEW.height, NEW.moving))
    EXECUTE FUNCTION equivocal_internal.refuse_packed_change();
