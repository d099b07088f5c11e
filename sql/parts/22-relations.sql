-- The three relations of the scene-graph model, unpacked from segments on demand.

CREATE FUNCTION equivocal_internal.segment_objects(scene bytea, boxes bytea)
RETURNS TABLE (frame integer, object text, class text, x1 float8, y1 float8, x2 float8, y2 float8, numbers jsonb)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 500;
COMMENT ON FUNCTION equivocal_internal.segment_objects IS 'the boxes in one segment';

CREATE FUNCTION equivocal_internal.segment_attributes(scene bytea)
RETURNS TABLE (frame integer, object text, key text, value text)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 1000;
COMMENT ON FUNCTION equivocal_internal.segment_attributes IS 'the attributes in one segment, frame by frame';

CREATE FUNCTION equivocal_internal.segment_relationships(scene bytea)
RETURNS TABLE (frame integer, name text, subject text, object text, third text, defined boolean)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 200;
COMMENT ON FUNCTION equivocal_internal.segment_relationships IS 'the stored relationships in one segment, frame by frame';

CREATE VIEW equivocal.objects WITH (security_invoker) AS
SELECT s.dataset, s.video, s.segment, o.* FROM equivocal.segments s, equivocal_internal.segment_objects(s.scene, s.boxes) o;
COMMENT ON VIEW equivocal.objects IS 'one row for each box';

CREATE VIEW equivocal.attributes WITH (security_invoker) AS
SELECT s.dataset, s.video, s.segment, a.* FROM equivocal.segments s, equivocal_internal.segment_attributes(s.scene) a;
COMMENT ON VIEW equivocal.attributes IS 'one row for each attribute of an object in each frame';

CREATE VIEW equivocal.relationships WITH (security_invoker) AS
SELECT s.dataset, s.video, s.segment, r.* FROM equivocal.segments s, equivocal_internal.segment_relationships(s.scene) r;
COMMENT ON VIEW equivocal.relationships IS 'one row for each stored relationship in each frame';
