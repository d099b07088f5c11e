\echo Use "CREATE EXTENSION equivocal" to load this file. \quit

SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
    planted regprocedure;
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE feature_not_supported USING
            MESSAGE = pg_catalog.format('equivocal needs a UTF8 database, and this one is %s', pg_catalog.getdatabaseencoding()),
            HINT = 'make one with: CREATE DATABASE name ENCODING ''UTF8'' TEMPLATE template0';
    END IF;
    -- It could overload one of the extension's, and so run with the rights of whoever calls that.
    SELECT p.oid INTO planted FROM pg_proc p JOIN pg_roles r ON r.oid = p.proowner
    WHERE p.pronamespace = 'equivocal'::regnamespace AND NOT r.rolsuper;
    IF FOUND THEN
        RAISE duplicate_function USING
            MESSAGE = format('the schema equivocal already has the function %s, of a role that is no superuser', planted),
            HINT = 'rename or drop that schema';
    END IF;
END
$$;
