CREATE FUNCTION equivocal.load(
    dataset text, rows text, width integer DEFAULT NULL, height integer DEFAULT NULL, fps float8 DEFAULT NULL,
    segment_length text DEFAULT NULL, columns text DEFAULT NULL, drop_labels boolean DEFAULT false, growing boolean DEFAULT false,
    keep_ids boolean DEFAULT false,
    OUT videos bigint, OUT segments bigint, OUT objects bigint, OUT boxes bigint, OUT replaced bigint, OUT labels_dropped bigint)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.load IS 'imports a table, view or query with one row for each box, read with the caller''s rights and search path';

CREATE FUNCTION equivocal.table_sql(
    rows text, query text, width integer DEFAULT NULL, height integer DEFAULT NULL, fps float8 DEFAULT NULL) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.table_sql IS 'relational SQL that lists the videos of your own table of boxes which hold a query''s event';
