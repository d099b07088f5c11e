SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
    planted record;
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE feature_not_supported USING
            MESSAGE = pg_catalog.format('equivocal needs a UTF8 database, and this one is %s', pg_catalog.getdatabaseencoding()),
            HINT = 'make one with: CREATE DATABASE name ENCODING ''UTF8'' TEMPLATE template0';
    END IF;
    -- It could overload one of the extension's, and so run with the rights of whoever calls that.
    SELECT n.nspname AS schema, p.oid::regprocedure AS routine INTO planted
    FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_roles r ON r.oid = p.proowner
    WHERE n.nspname IN ('equivocal', 'equivocal_internal') AND NOT r.rolsuper AND NOT EXISTS (
        SELECT FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid
        WHERE (d.classid, d.objid, d.deptype, e.extname) = ('pg_proc'::regclass, p.oid, 'e', 'equivocal'));
    IF FOUND THEN
        RAISE duplicate_function USING
            MESSAGE = format('the schema %s already has the function %s, of a role that is no superuser',
                             planted.schema, planted.routine),
            HINT = format('drop it, or move it with: ALTER ROUTINE %s SET SCHEMA public', planted.routine);
    END IF;
END
$$;
