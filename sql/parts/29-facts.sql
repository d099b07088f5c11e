-- Each takes a table, view or query with the columns of the view attributes or relationships.

CREATE FUNCTION equivocal.add_attributes(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.add_attributes IS 'sets attributes from rows of video, object, key, value and optionally frames; counts the values set';

CREATE FUNCTION equivocal.remove_attributes(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.remove_attributes IS 'removes the attributes that match rows of key and any other columns; counts them';

CREATE FUNCTION equivocal.add_relationships(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.add_relationships IS 'adds relationships from rows of video, name, subject and optionally object, third and frames; counts them';

CREATE FUNCTION equivocal.remove_relationships(dataset text, rows text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.remove_relationships IS 'removes the relationships that match rows of name and any other columns; counts them';
