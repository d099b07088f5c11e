CREATE TYPE equivocal.box AS (
    video text, frame integer, object text, class text,
    x1 float8, y1 float8, x2 float8, y2 float8, cx float8, cy float8, width float8, height float8,
    attributes jsonb, numbers jsonb, fps float8, frame_width integer, frame_height integer);
COMMENT ON TYPE equivocal.box IS 'one object in one frame, as a user-defined predicate sees it';

CREATE TABLE equivocal.defined_predicates (
    dataset     text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    name        text COLLATE "C" NOT NULL,
    objects     integer NOT NULL CHECK (objects BETWEEN 1 AND 3),
    expression  text NOT NULL,
    search_path text[] NOT NULL,
    owner       name NOT NULL DEFAULT current_user,
    owner_id    oid,
    defined_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (dataset, name)
);
COMMENT ON TABLE equivocal.defined_predicates IS 'SQL expressions over the objects a, b and c, whose answers the segments store';
COMMENT ON COLUMN equivocal.defined_predicates.owner IS 'the role with whose rights the expression always runs';
COMMENT ON COLUMN equivocal.defined_predicates.owner_id IS 'set by a trigger, so that a later role of the same name inherits nothing';
SELECT pg_extension_config_dump('equivocal.defined_predicates', '');
CALL equivocal_internal.after_each_change('equivocal.defined_predicates');

CREATE FUNCTION equivocal_internal.check_predicate_owner() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NEW.owner <> current_user AND NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('only role "%s" may write a predicate that runs with its rights', NEW.owner),
            HINT = 'define it again as your own, with '
                || equivocal_internal.hint('equivocal.define_predicate', 'equivocal predicate define --replace');
    END IF;
    NEW.owner_id := (SELECT oid FROM pg_roles WHERE rolname = NEW.owner);
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION equivocal_internal.check_predicate_owner IS 'trigger: lets no role but a superuser write an expression for another';

CREATE TRIGGER check_owner BEFORE INSERT OR UPDATE ON equivocal.defined_predicates
    FOR EACH ROW EXECUTE FUNCTION equivocal_internal.check_predicate_owner();
ALTER TABLE equivocal.defined_predicates ENABLE ALWAYS TRIGGER check_owner;

-- The settings make the text the same in every session.
CREATE FUNCTION equivocal_internal.function_sources(words text[]) RETURNS SETOF text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET standard_conforming_strings = on
SET timezone = 'UTC' SET datestyle = 'ISO' SET intervalstyle = 'postgres' SET extra_float_digits = 1 SET bytea_output = 'hex'
BEGIN ATOMIC
    SELECT pg_get_functiondef(p.oid) COLLATE "C" FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
    WHERE p.proname = ANY (words::name[]) AND n.nspname = ANY (words::name[])
      AND p.prokind = 'f' AND n.nspname NOT IN ('pg_catalog', 'equivocal', 'equivocal_internal')
    ORDER BY 1;
END;
COMMENT ON FUNCTION equivocal_internal.function_sources IS 'the definitions of the users'' functions whose schema and name are among the words';

-- The rows themselves are summed, so that the result outlasts VACUUM and a restore.
CREATE FUNCTION equivocal_internal.table_checksums(words text[]) RETURNS SETOF text
LANGUAGE plpgsql STABLE STRICT
SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET intervalstyle = 'postgres' SET bytea_output = 'hex' AS $$
DECLARE
    relation text;
    checksum text;
BEGIN
    FOR relation IN
        SELECT c.oid::regclass::text COLLATE "C" FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relname = ANY (words::name[]) AND n.nspname = ANY (words::name[]) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
          AND n.nspname !~ '^(pg_|equivocal(_internal|_parts)?$)' ORDER BY 1
    LOOP
        BEGIN
            EXECUTE format('SELECT sum(hashtextextended(ROW(r.*)::text COLLATE "C", 0)) FROM %s r', relation) INTO checksum;
        EXCEPTION WHEN OTHERS THEN -- only this predicate is then outdated, and its refresh gives the error
            checksum := SQLSTATE;
        END;
        RETURN NEXT concat(relation, ' ', checksum);
    END LOOP;
END
$$;
COMMENT ON FUNCTION equivocal_internal.table_checksums IS 'a checksum of each of the users'' tables and views whose schema and name are among the words';

CREATE FUNCTION equivocal.define_predicate(
    dataset text, name text, definition text, replace boolean DEFAULT false, any_keys boolean DEFAULT false,
    OUT usage text, OUT segments bigint, OUT holds_in bigint)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.define_predicate IS 'names an expression over a, b and c, or a function of equivocal.box, and evaluates it on the dataset';

CREATE FUNCTION equivocal.drop_predicate(dataset text, name text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_predicate IS 'deletes a user-defined predicate and its stored answers';

CREATE FUNCTION equivocal.refresh_predicates(dataset text) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.refresh_predicates IS 'evaluates user-defined predicates wherever their answers are missing or out of date; counts those segments';

CREATE FUNCTION equivocal.outdated_predicates(dataset text) RETURNS SETOF text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION equivocal.outdated_predicates IS 'the user-defined predicates that queries refuse until refresh_predicates has run';
