\echo Use "CREATE EXTENSION equivocal" to load this file. \quit

DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE feature_not_supported USING
            MESSAGE = pg_catalog.format('equivocal needs a UTF8 database, and this one is %s', pg_catalog.getdatabaseencoding()),
            HINT = 'make one with: CREATE DATABASE name ENCODING ''UTF8'' TEMPLATE template0';
    END IF;
END
$$;
