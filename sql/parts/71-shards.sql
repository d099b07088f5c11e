-- A database as a coordinator. Shard x is the foreign server shard_x, with two foreign tables over its equivocal.parts:
-- equivocal.shard_x to read and ask, and equivocal_parts.shard_x to add and delete.

CREATE TABLE equivocal.shards (shard text PRIMARY KEY);
COMMENT ON TABLE equivocal.shards IS 'the servers that datasets can be moved to; see list_shards';
SELECT pg_extension_config_dump('equivocal.shards', '');

CREATE TABLE equivocal.placements (
    part       text PRIMARY KEY,
    shard      text NOT NULL REFERENCES equivocal.shards,
    dataset    text COLLATE "C" REFERENCES equivocal.datasets,
    remainder  integer NOT NULL,
    retired_by xid8,
    UNIQUE (dataset, remainder),
    CHECK ((dataset IS NULL) = (retired_by IS NOT NULL))
);
COMMENT ON TABLE equivocal.placements IS 'which shard holds each part of a dataset: the videos whose hash leaves that remainder';
COMMENT ON COLUMN equivocal.placements.retired_by IS 'the transaction that gave the part up; sweep_shards deletes it in a later one';
SELECT pg_extension_config_dump('equivocal.placements', '');

CREATE FUNCTION equivocal_internal.this_database() RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT system_identifier::text FROM pg_control_system()) || '/' || current_database()::text COLLATE "default";
COMMENT ON FUNCTION equivocal_internal.this_database IS 'tells a coordinator from a restored copy of it';

-- A shard's answers pass by any row security on segments.
CREATE PROCEDURE equivocal_internal.grant_shards()
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    change text;
BEGIN
    FOR change IN
        WITH shard AS (SELECT * FROM pg_class WHERE relnamespace = 'equivocal'::regnamespace AND relkind = 'f')
        SELECT format(CASE WHEN due.oid IS NULL THEN 'REVOKE ALL ON %s FROM %s' ELSE 'GRANT SELECT ON %s TO %s' END,
                      oid::regclass, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
        FROM (SELECT shard.oid, a.grantee FROM shard, pg_class s, aclexplode(s.relacl) a
              WHERE s.oid = 'equivocal.segments'::regclass AND a.privilege_type = 'SELECT' AND a.grantee <> shard.relowner
                AND (NOT s.relrowsecurity OR a.grantee IN (SELECT oid FROM pg_roles WHERE rolbypassrls))) due
        FULL JOIN (SELECT oid, grantee FROM shard, aclexplode(relacl) WHERE privilege_type = 'SELECT' AND grantee <> relowner) held
        USING (oid, grantee) WHERE due.oid IS NULL OR held.oid IS NULL
    LOOP
        EXECUTE change;
    END LOOP;
END
$$;
COMMENT ON PROCEDURE equivocal_internal.grant_shards IS 'lets just those roles ask shards that may read all of segments';

CREATE FUNCTION equivocal.add_shard(shard text, options jsonb, replace boolean DEFAULT false) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
#variable_conflict use_variable
DECLARE
    server text := 'shard_' || shard;
    existed boolean := EXISTS (SELECT FROM equivocal.shards s WHERE s.shard = shard);
    of_server text;
    of_user text;
    detail text;
BEGIN
    IF shard !~ '^[a-z0-9_]{1,30}$' COLLATE "C" THEN
        -- The name is not repeated, since it may be a misplaced URL.
        RAISE invalid_parameter_value USING MESSAGE = 'a shard''s name must be 1 to 30 of a-z, 0-9 and _';
    ELSIF existed AND NOT replace THEN
        RAISE duplicate_object USING MESSAGE = format('shard "%s" exists', shard),
            HINT = 'to change its address or password, add ' || equivocal_internal.hint('replace => true', '--replace');
    ELSIF NOT current_setting('is_superuser')::boolean THEN
        RAISE insufficient_privilege USING MESSAGE = 'only a superuser may add a shard';
    ELSIF jsonb_typeof(options) <> 'object' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'the options must be a JSON object', HINT = 'as in {"host": "north", "dbname": "equivocal"}';
    END IF;
    -- The cost of a row makes the planner send aggregates to the shard.
    options := jsonb_build_object(
        'dbname', current_database(), 'user', current_user, 'connect_timeout', 5, 'tcp_user_timeout', 30000,
        'keepalives_idle', 10, 'keepalives_interval', 5, 'batch_size', 100, 'fetch_size', 200) || options ||
        '{"extensions": "equivocal", "async_capable": true, "fdw_tuple_cost": 10, "password_required": false}';
    SELECT string_agg(format('%I %L', key, value), ', ') FILTER (WHERE NOT private),
           string_agg(format('%I %L', key, value), ', ') FILTER (WHERE private) INTO of_server, of_user
    FROM jsonb_each_text(options), LATERAL (SELECT key IN ('user', 'password', 'sslpassword', 'password_required')) p (private);

    BEGIN
        IF existed THEN
            EXECUTE (SELECT format('ALTER SERVER %I OPTIONS (%s)', server, string_agg(format('DROP %I', option_name), ', '))
                     FROM pg_foreign_server, pg_options_to_table(srvoptions) WHERE srvname = server);
        ELSE
            CREATE EXTENSION IF NOT EXISTS postgres_fdw SCHEMA equivocal_parts;
            INSERT INTO equivocal.shards VALUES (shard);
            EXECUTE format($sql$
                CREATE SERVER %1$I FOREIGN DATA WRAPPER postgres_fdw;
                CREATE FOREIGN TABLE equivocal.%1$I (part text, dataset text, coordinator text, version uuid, segments bigint, checksum numeric)
                    SERVER %1$I OPTIONS (table_name 'parts', updatable 'false', truncatable 'false');
                CREATE FOREIGN TABLE equivocal_parts.%1$I (part text, dataset text, coordinator text)
                    SERVER %1$I OPTIONS (schema_name 'equivocal', table_name 'parts')$sql$, server);
            CALL equivocal_internal.grant_shards();
        END IF;
        EXECUTE format('ALTER SERVER %1$I OPTIONS (%2$s); DROP USER MAPPING IF EXISTS FOR PUBLIC SERVER %1$I;
            CREATE USER MAPPING FOR PUBLIC SERVER %1$I OPTIONS (%3$s); SELECT count(*) FROM equivocal.%1$I', server, of_server, of_user);
    EXCEPTION -- raised anew, since the context of an error would quote the password
        WHEN undefined_table THEN
            RAISE object_not_in_prerequisite_state USING MESSAGE = format('shard "%s" does not have the equivocal extension', shard),
                HINT = 'run there: ' || equivocal_internal.hint('CREATE EXTENSION equivocal', 'equivocal db install --db URL');
        WHEN OTHERS OR query_canceled THEN
            GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
            RAISE USING ERRCODE = SQLSTATE, MESSAGE = format('shard "%s" cannot be used', shard), DETAIL = concat_ws(': ', SQLERRM, nullif(detail, ''));
    END;
END
$$;
COMMENT ON FUNCTION equivocal.add_shard IS 'names another database with the extension, given by libpq''s options, as a shard';

CREATE FUNCTION equivocal.list_shards()
RETURNS TABLE (shard text, host text, port text, database text, datasets text[], segments bigint, problem text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parts text[];
    held bigint;
BEGIN
    FOR shard, host, port, database IN
        SELECT s.shard, coalesce(o ->> 'host', o ->> 'hostaddr'), o ->> 'port', o ->> 'dbname'
        FROM equivocal.shards s JOIN pg_foreign_server ON srvname = 'shard_' || s.shard,
             LATERAL (SELECT jsonb_object_agg(option_name, option_value) FROM pg_options_to_table(srvoptions)) options (o)
        ORDER BY 1
    LOOP
        SELECT coalesce(array_agg(p.dataset ORDER BY p.dataset), '{}'), coalesce(array_agg(p.part), '{}') INTO datasets, parts
        FROM equivocal.placements p WHERE p.shard = list_shards.shard AND p.dataset IS NOT NULL;
        BEGIN
            EXECUTE format('SELECT count(*), coalesce(sum(segments), 0) FROM equivocal.%I WHERE part = ANY ($1)', 'shard_' || shard)
                INTO held, segments USING parts;
            problem := CASE WHEN held < cardinality(parts) THEN 'it has lost its part of a dataset' END;
        EXCEPTION WHEN OTHERS THEN
            GET STACKED DIAGNOSTICS problem = PG_EXCEPTION_DETAIL;
            SELECT NULL, split_part(coalesce(nullif(problem, ''), SQLERRM), E'\n', 1) INTO segments, problem;
        END;
        RETURN NEXT;
    END LOOP;
END
$$;
COMMENT ON FUNCTION equivocal.list_shards IS 'each shard, what it holds, and why it cannot be used if it cannot';

CREATE FUNCTION equivocal_internal.check_shards(shards text[]) RETURNS void
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wrong text;
BEGIN
    SELECT name INTO wrong FROM unnest(shards) name WHERE NOT EXISTS (SELECT FROM equivocal.shards WHERE shard = name);
    IF FOUND THEN
        RAISE undefined_object USING MESSAGE = format('unknown shard "%s"', wrong),
            HINT = coalesce('there are: ' || (SELECT string_agg(shard, ', ' ORDER BY shard) FROM equivocal.shards),
                'add it with: ' || equivocal_internal.hint('equivocal.add_shard', 'equivocal shard add NAME URL'));
    END IF;
    SELECT name INTO wrong FROM unnest(shards) name GROUP BY name HAVING count(*) > 1;
    IF FOUND THEN
        RAISE invalid_parameter_value USING MESSAGE = format('shard "%s" is named twice', wrong);
    END IF;
END
$$;
COMMENT ON FUNCTION equivocal_internal.check_shards IS 'refuses a name that is not a shard''s, or is there twice';

-- With no two-phase commit, deleting a part in the transaction that gave it up could leave its rows on neither server.
CREATE FUNCTION equivocal.sweep_shards() RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    retired equivocal.placements;
    swept bigint := 0;
BEGIN
    FOR retired IN SELECT * FROM equivocal.placements WHERE retired_by <> pg_current_xact_id() ORDER BY part FOR UPDATE SKIP LOCKED LOOP
        BEGIN
            EXECUTE format('DELETE FROM equivocal_parts.%I WHERE part = $1 AND coordinator = $2', 'shard_' || retired.shard)
                USING retired.part, equivocal_internal.this_database();
            DELETE FROM equivocal.placements WHERE part = retired.part;
            swept := swept + 1;
        EXCEPTION WHEN OTHERS THEN
            RAISE NOTICE 'shard "%" still has rows that are no longer needed (%): run % later', retired.shard, SQLERRM,
                equivocal_internal.hint('SELECT equivocal.sweep_shards()', 'equivocal shard sweep');
        END;
    END LOOP;
    RETURN swept;
END
$$;
COMMENT ON FUNCTION equivocal.sweep_shards IS 'deletes from shards the parts that earlier transactions moved away or dropped, and counts them';

CREATE FUNCTION equivocal.drop_shard(shard text) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
    held text := (SELECT string_agg(format('"%s"', p.dataset), ', ' ORDER BY p.dataset) FROM equivocal.placements p
                  WHERE p.shard = shard AND p.dataset IS NOT NULL);
BEGIN
    PERFORM equivocal_internal.check_shards(ARRAY[shard]);
    IF held IS NOT NULL THEN
        RAISE dependent_objects_still_exist USING MESSAGE = format('shard "%s" holds part of %s', shard, held),
            HINT = 'first move each dataset off it, with: '
                || equivocal_internal.hint('equivocal.move_dataset', 'equivocal shard move DATASET');
    END IF;
    DELETE FROM equivocal.placements p WHERE p.shard = shard AND p.dataset IS NULL;
    DELETE FROM equivocal.shards s WHERE s.shard = shard;
    EXECUTE format('DROP FOREIGN TABLE equivocal.%1$I, equivocal_parts.%1$I;
        DROP USER MAPPING IF EXISTS FOR PUBLIC SERVER %1$I; DROP SERVER %1$I', 'shard_' || shard);
END
$$;
COMMENT ON FUNCTION equivocal.drop_shard IS 'forgets a shard that holds no dataset';
