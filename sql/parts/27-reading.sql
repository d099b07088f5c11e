CREATE FUNCTION equivocal.read_query(dataset text, query text, filter jsonb DEFAULT NULL,
    OUT written text, OUT reading text, OUT steps text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.read_query IS 'a query, or a saved one, as it is written and in plain English, whole and by step';
