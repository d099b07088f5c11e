-- Zones and calibrations are in the pixels of one frame size, and are scaled to each video. One that has no size, because
-- its videos had none or 0.1.0 stored it, has that of its videos. That is recorded before any change to them.

CREATE FUNCTION equivocal_internal.served_videos(dataset text, camera text, video text, by_calibration boolean)
RETURNS TABLE (name text, width integer, height integer)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN QUERY SELECT v.video, v.width, v.height FROM equivocal.videos v
    WHERE v.dataset = $1 COLLATE "C" AND NOT ($4 AND v.moving) AND CASE
        WHEN $3 IS NOT NULL THEN v.video = $3 COLLATE "C"
        WHEN $2 IS NOT NULL THEN v.camera = $2 COLLATE "C"
        ELSE v.camera IS NULL OR NOT $4 END;
END
$$;
COMMENT ON FUNCTION equivocal_internal.served_videos IS 'the videos in the scope of a zone or a calibration';

CREATE FUNCTION equivocal_internal.frame_sizes(dataset text, camera text, video text, by_calibration boolean,
    OUT sizes text[], OUT unsized boolean, OUT usual_width integer, OUT usual_height integer, OUT width integer, OUT height integer)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    alike boolean;
BEGIN
    SELECT array_remove(array_agg(s.w || 'x' || s.h ORDER BY s.w, s.h), NULL), coalesce(bool_or(s.w IS NULL), false),
           max(s.w) <= 1.02 * min(s.w) AND max(s.h) <= 1.02 * min(s.h),
           (array_agg(s.w ORDER BY s.w IS NULL, s.n DESC, s.w, s.h))[1], (array_agg(s.h ORDER BY s.w IS NULL, s.n DESC, s.w, s.h))[1]
    INTO sizes, unsized, alike, usual_width, usual_height
    FROM (SELECT v.width, v.height, count(*) FROM equivocal_internal.served_videos($1, $2, $3, $4) v GROUP BY 1, 2) s (w, h, n);
    IF NOT alike THEN
        usual_width := NULL;
        usual_height := NULL;
    ELSIF NOT unsized THEN
        width := usual_width;
        height := usual_height;
    END IF;
END
$$;
COMMENT ON FUNCTION equivocal_internal.frame_sizes IS 'the sizes in a scope; the commonest, if they differ by at most 2%; and the same, if every video has a size';

CREATE FUNCTION equivocal_internal.record_frame_sizes(dataset text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    scope record;
BEGIN
    FOR scope IN
        SELECT t.*, s.width, s.height FROM (
            SELECT 'zones', z.camera, z.video FROM equivocal.zones z WHERE z.dataset = $1 AND z.width IS NULL
            UNION
            SELECT 'calibrations', c.camera, c.video FROM equivocal.calibrations c WHERE c.dataset = $1 AND c.width IS NULL
        ) t (relation, camera, video), equivocal_internal.frame_sizes($1, t.camera, t.video, t.relation = 'calibrations') s
        WHERE s.width IS NOT NULL
    LOOP
        EXECUTE format('UPDATE equivocal.%I SET (width, height) = ($4, $5)
            WHERE dataset = $1 AND width IS NULL AND (camera, video) IS NOT DISTINCT FROM ($2, $3)', scope.relation)
        USING dataset, scope.camera, scope.video, scope.width, scope.height;
    END LOOP;
END
$$;
COMMENT ON FUNCTION equivocal_internal.record_frame_sizes IS 'gives the zones and calibrations that have no size the one that their videos share';
