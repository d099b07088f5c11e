-- pg_dump keeps the grants on an extension's tables, but not their row security. So a table that is always empty is dumped
-- with a row for each secured table, and a restore that loads those rows secures the tables again.
-- It is in their schema, so that a dump of some schemas has the policies wherever it has the grants.

CREATE TABLE equivocal.row_security (
    relation text,
    enabled  boolean,
    forced   boolean,
    policies text[],
    CONSTRAINT restore_with_triggers_enabled CHECK (false)
);
COMMENT ON TABLE equivocal.row_security IS 'stays empty: carries the row security of the extension''s tables through a dump';

-- Videos comes last, so that the others have their own row security before they follow it.
CREATE FUNCTION equivocal_internal.row_security_to_dump() RETURNS SETOF equivocal.row_security
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM (
        SELECT c.oid::regclass::text, c.relrowsecurity AND NOT EXISTS (
                SELECT FROM pg_policy WHERE polrelid = c.oid AND polname = 'follows_videos' AND polpermissive),
            c.relforcerowsecurity, ARRAY(
            SELECT format('DROP POLICY IF EXISTS %1$I ON %2$s; CREATE POLICY %1$I ON %2$s AS %3$s FOR %4$s TO %5$s',
                    p.policyname, c.oid::regclass, p.permissive, p.cmd,
                    (SELECT string_agg(quote_ident(role), ', ') FROM unnest(p.roles) role))
                || coalesce(' USING (' || p.qual || ')', '') || coalesce(' WITH CHECK (' || p.with_check || ')', '')
            FROM pg_policies p WHERE (p.schemaname, p.tablename) = ('equivocal', c.relname)
                AND p.policyname <> 'follows_videos' AND (c.relname, p.policyname) <> ('cached_results', 'own_answers')
            ORDER BY p.policyname)
        FROM pg_class c WHERE c.relnamespace = 'equivocal'::regnamespace AND c.relkind IN ('r', 'p')
    ) secured (relation, enabled, forced, policies)
    WHERE enabled AND relation <> 'equivocal.cached_results' OR forced OR policies <> '{}'
    ORDER BY relation = 'equivocal.videos', relation
$$;
COMMENT ON FUNCTION equivocal_internal.row_security_to_dump IS 'the row security that users have given the extension''s tables';

CREATE FUNCTION equivocal_internal.restore_row_security() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
    secured regclass := NEW.relation;
    policy text;
BEGIN
    -- The other jobs of a restore lock these in any order, so waiting with some of them could deadlock.
    LOOP
        BEGIN
            EXECUTE (SELECT format('LOCK %s NOWAIT', string_agg(oid::regclass::text, ', ')) FROM pg_class
                     WHERE relnamespace = 'equivocal'::regnamespace AND relkind IN ('r', 'p'));
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.05);
        END;
    END LOOP;
    IF NEW.enabled THEN
        EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', secured);
    END IF;
    IF NEW.forced THEN
        EXECUTE format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', secured);
    END IF;
    -- An error would undo the above, and a restore that goes on after it would leave the table open.
    BEGIN
        FOREACH policy IN ARRAY NEW.policies LOOP
            EXECUTE policy;
        END LOOP;
    EXCEPTION WHEN OTHERS THEN
        RAISE WARNING 'no policy on % was restored, so it hides all of its rows: %', secured, SQLERRM
            USING HINT = 'mend that, and run: ' || array_to_string(NEW.policies, '; ');
    END;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal_internal.restore_row_security IS 'trigger: gives a table the row security that a dumped row describes';

CREATE TRIGGER restore BEFORE INSERT ON equivocal.row_security
    FOR EACH ROW EXECUTE FUNCTION equivocal_internal.restore_row_security();
ALTER TABLE equivocal.row_security ENABLE ALWAYS TRIGGER restore;
SELECT pg_extension_config_dump('equivocal.row_security', 'UNION ALL SELECT * FROM equivocal_internal.row_security_to_dump()');
