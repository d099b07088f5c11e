-- Never IF NOT EXISTS: whoever had made the schema could put functions in it.
CREATE SCHEMA equivocal_internal;
COMMENT ON SCHEMA equivocal_internal IS 'the extension''s own routines, which may change in any version';
-- Its routines run with the caller's rights, so the grants on the tables decide, and a role needs no other.
GRANT USAGE ON SCHEMA equivocal_internal TO PUBLIC;
