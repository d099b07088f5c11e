CREATE FUNCTION equivocal.explain(dataset text, query text, segment text)
RETURNS TABLE (step integer, condition text, holds boolean, objects jsonb, first_frame integer, last_frame integer)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION equivocal.explain IS 'how one segment meets each condition of a query, up to the first that fails';
