-- pg_restore --jobs loads an extension's tables in any order, several at once, with their foreign keys and triggers
-- already in place. These triggers make that safe. They know a restore by check_function_bodies, which every dump turns off.

CREATE FUNCTION equivocal_internal.restore_before_parent() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parent_is_loaded boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %s)', TG_ARGV[0]) INTO parent_is_loaded;
    IF NOT parent_is_loaded AND has_parameter_privilege('session_replication_role', 'set') THEN
        SET LOCAL session_replication_role = replica;
    END IF;
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION equivocal_internal.restore_before_parent IS 'trigger: lets a restore load a table, unchecked, while one that it refers to is still empty';

CREATE PROCEDURE equivocal_internal.prepare_for_restore()
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key record;
BEGIN
    FOR key IN
        SELECT c.conname, c.conrelid::regclass AS child, c.confrelid::regclass AS parent FROM pg_constraint c, pg_extension e
        WHERE e.extname = 'equivocal' AND c.contype = 'f' AND c.conrelid = ANY (e.extconfig)
    LOOP
        EXECUTE format($sql$CREATE OR REPLACE TRIGGER %I BEFORE INSERT ON %s FOR EACH ROW WHEN (current_setting('check_function_bodies') = 'off')
            EXECUTE FUNCTION equivocal_internal.restore_before_parent(%L)$sql$, 'restore_' || key.conname, key.child, key.parent);
    END LOOP;
END
$$;
COMMENT ON PROCEDURE equivocal_internal.prepare_for_restore IS 'adds the trigger restore_before_parent for each foreign key of a dumped table';

CALL equivocal_internal.prepare_for_restore();

CREATE FUNCTION equivocal_internal.restore_in_turn() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(TG_RELID::bigint);
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION equivocal_internal.restore_in_turn IS 'trigger: keeps the jobs of a restore from deadlocking as each renews many datasets'' versions';

CREATE TRIGGER restore_in_turn BEFORE UPDATE ON equivocal.datasets
    FOR EACH STATEMENT WHEN (current_setting('check_function_bodies') = 'off') EXECUTE FUNCTION equivocal_internal.restore_in_turn();
ALTER TABLE equivocal.datasets ENABLE ALWAYS TRIGGER restore_in_turn;

CREATE PROCEDURE equivocal_internal.restore_facts()
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO equivocal.facts
    SELECT v.dataset, f.kind, f.name, f.value, sum(f.count) FROM equivocal.videos v, equivocal_internal.unnest_facts(v.facts) f
    WHERE NOT EXISTS (SELECT FROM equivocal.facts known WHERE known.dataset = v.dataset) GROUP BY 1, 2, 3, 4
$$;
COMMENT ON PROCEDURE equivocal_internal.restore_facts IS 'sums the facts of datasets whose videos were restored with triggers disabled';

CREATE PROCEDURE equivocal_internal.restore_runs()
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT equivocal_internal.divide_runs(d.dataset, '{""}') FROM equivocal.datasets d
    WHERE NOT EXISTS (SELECT FROM equivocal_internal.runs r WHERE r.dataset = d.dataset)
      AND EXISTS (SELECT FROM equivocal.videos v WHERE v.dataset = d.dataset)
$$;
COMMENT ON PROCEDURE equivocal_internal.restore_runs IS 'divides such datasets into runs';
