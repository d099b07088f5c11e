-- The same as Go's package hint.
CREATE FUNCTION equivocal_internal.hint(for_sql text, for_cli text, VARIADIC names text[] DEFAULT '{}') RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE lower(current_setting('equivocal.hints', true))
    WHEN 'cli' THEN format(for_cli, VARIADIC ARRAY(
        SELECT CASE WHEN name ~ '^[A-Za-z0-9_./:=,-]+$' THEN name
                    ELSE '''' || replace(name, '''', E'''\\''''') || '''' END
        FROM unnest(names) name))
    ELSE format(for_sql, VARIADIC ARRAY(SELECT quote_literal(name) FROM unnest(names) name)) END;
COMMENT ON FUNCTION equivocal_internal.hint IS 'the wording of a hint that the setting equivocal.hints asks for, with each name quoted in place of its %s';
