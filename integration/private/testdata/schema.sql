-- Describes all that the extension made, by names and never by oids, in an order that history does not affect.
SET search_path = pg_catalog;
WITH extension AS (SELECT * FROM pg_extension WHERE extname = 'equivocal'),
schemas AS (SELECT * FROM pg_namespace WHERE nspname ~ '^equivocal'),
relations AS (SELECT * FROM pg_class WHERE relnamespace IN (SELECT oid FROM schemas))
SELECT line COLLATE "C" FROM (
    SELECT ('extension', extversion, extrelocatable, extnamespace::regnamespace)::text FROM extension
    UNION ALL
    SELECT ('dumped', member::regclass, condition)::text FROM extension, unnest(extconfig, extcondition) c (member, condition)
    UNION ALL
    SELECT ('member', pg_describe_object(classid, objid, objsubid))::text
    FROM pg_depend WHERE deptype = 'e' AND refobjid = (SELECT oid FROM extension)
    UNION ALL
    SELECT ('schema', nspname, nspowner::regrole, nspacl)::text FROM schemas
    UNION ALL
    SELECT ('relation', oid::regclass, relkind, relpersistence, reloptions, relreplident, relrowsecurity, relforcerowsecurity,
            relowner::regrole, relacl, pg_get_expr(relpartbound, oid), pg_get_partkeydef(oid),
            pg_get_viewdef(oid), pg_get_indexdef(oid))::text
    FROM relations
    UNION ALL
    SELECT ('column', attrelid::regclass, rank() OVER (PARTITION BY attrelid ORDER BY attnum), attname,
            format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull, attidentity, attgenerated,
            attstorage, attcompression, attstattarget, attacl, pg_get_expr(adbin, adrelid),
            -- Some releases of PostgreSQL stamp each column there.
            ARRAY(SELECT setting FROM unnest(attoptions) setting WHERE setting !~ '^pg_attver='))::text
    FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE attrelid IN (SELECT oid FROM relations) AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT ('sequence', seqrelid::regclass, to_jsonb(s) - 'seqrelid')::text
    FROM pg_sequence s WHERE seqrelid IN (SELECT oid FROM relations)
    UNION ALL
    SELECT ('constraint', conrelid::regclass, contypid::regtype, conname, pg_get_constraintdef(oid))::text
    FROM pg_constraint WHERE connamespace IN (SELECT oid FROM schemas)
    UNION ALL
    SELECT ('trigger', pg_get_triggerdef(oid), tgenabled)::text
    FROM pg_trigger WHERE tgrelid IN (SELECT oid FROM relations) AND NOT tgisinternal
    UNION ALL
    SELECT ('event trigger', evtname, evtevent, evtfoid::regprocedure, evtenabled, evttags)::text FROM pg_event_trigger
    UNION ALL
    SELECT ('policy', p)::text FROM pg_policies p
    UNION ALL
    SELECT ('type', oid::regtype, typtype, typbasetype::regtype, typacl,
            ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder))::text
    FROM pg_type t WHERE typnamespace IN (SELECT oid FROM schemas)
    UNION ALL
    SELECT ('routine', oid::regprocedure, prokind, proparallel, proowner::regrole, proacl, pg_get_function_arguments(oid),
            CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid) END,
            (SELECT to_jsonb(a) FROM pg_aggregate a WHERE aggfnoid = p.oid))::text
    FROM pg_proc p WHERE pronamespace IN (SELECT oid FROM schemas)
    UNION ALL
    -- 16384 is the first oid that is not PostgreSQL's own.
    SELECT ('comment', pg_describe_object(classoid, objoid, objsubid), description)::text FROM pg_description WHERE objoid >= 16384
    UNION ALL
    -- pg_dump saves only how grants differ from these.
    SELECT ('initial grants', pg_describe_object(classoid, objoid, objsubid), initprivs)::text FROM pg_init_privs WHERE objoid >= 16384
) described (line)
ORDER BY 1;
