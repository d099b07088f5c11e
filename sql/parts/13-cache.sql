-- Unlogged, so that a query that adds to it commits without waiting for the disk. It has no
-- unique key, so that two sessions can store one answer without either waiting for the other.
CREATE UNLOGGED TABLE equivocal.cached_results (
    role      name NOT NULL DEFAULT current_user,
    version   uuid NOT NULL,
    key       bytea NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    answer    bytea NOT NULL
);
ALTER TABLE equivocal.cached_results ALTER answer SET STORAGE EXTERNAL;
CREATE INDEX cached_results_by_key ON equivocal.cached_results (version, key);
COMMENT ON TABLE equivocal.cached_results IS 'answers to earlier queries; any row may be deleted at any time';
COMMENT ON COLUMN equivocal.cached_results.key IS 'a digest of the function and its bound query';

-- A role can neither see another's answers nor plant one for it, and loses its own with its right to the segments.
ALTER TABLE equivocal.cached_results ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_answers ON equivocal.cached_results USING (
    role = current_user
    AND (SELECT has_table_privilege('equivocal.segments'::regclass, 'select') AND NOT row_security_active('equivocal.segments'::regclass)));
