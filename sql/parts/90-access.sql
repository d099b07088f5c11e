CREATE FUNCTION equivocal.set_access(role name, level text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    for_labels name[] := '{tasks,labels,questions,populations,saved_queries,verdicts,learned_predicates}';
    member record;
BEGIN
    IF level IS NULL OR level NOT IN ('none', 'read', 'label', 'write') THEN
        RAISE invalid_parameter_value USING MESSAGE = format('unknown level "%s"', level), HINT = 'give none, read, label or write';
    ELSIF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role) THEN
        RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', role), HINT = 'make it with CREATE ROLE';
    -- GRANT would only warn.
    ELSIF NOT (SELECT pg_has_role(extowner, 'usage') FROM pg_extension WHERE extname = 'equivocal') THEN
        RAISE insufficient_privilege USING MESSAGE = 'only the owner of the extension, or a superuser, may set access';
    END IF;

    FOR member IN
        SELECT c.oid::regclass AS id, c.relkind IN ('r', 'p') AND CASE
            WHEN c.relname = 'cached_results' THEN level <> 'none'
            WHEN c.relname = ANY (for_labels) THEN level IN ('label', 'write')
            ELSE level = 'write' END AS writable
        FROM pg_class c JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = ('pg_class'::regclass, c.oid, 'e')
        WHERE c.relnamespace = 'equivocal'::regnamespace AND c.relkind IN ('r', 'p', 'v', 'S')
          AND c.relname <> 'row_security' -- its trigger runs what is inserted
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %I', member.id, role);
        CONTINUE WHEN level = 'none';
        EXECUTE format('GRANT %s ON %s TO %I', CASE WHEN member.writable THEN 'SELECT, INSERT, UPDATE, DELETE' ELSE 'SELECT' END, member.id, role);
    END LOOP;
    CALL equivocal_internal.grant_shards();
    EXECUTE format(CASE level WHEN 'none' THEN 'REVOKE USAGE ON SCHEMA equivocal FROM %I' ELSE 'GRANT USAGE ON SCHEMA equivocal TO %I' END, role);
END
$$;
COMMENT ON FUNCTION equivocal.set_access IS 'replaces a role''s rights to the extension''s tables with those of a level: none, read, label or write';

CREATE VIEW equivocal.access_levels WITH (security_invoker) AS
SELECT r.rolname AS role,
       CASE WHEN bool_or(c.relname = 'segments' AND a.privilege_type = 'INSERT') THEN 'write'
            WHEN bool_or(c.relname = 'labels' AND a.privilege_type = 'INSERT') THEN 'label'
            ELSE 'read' END AS level
FROM pg_class c, aclexplode(c.relacl) a JOIN pg_roles r ON r.oid = a.grantee
WHERE c.relnamespace = 'equivocal'::regnamespace AND c.relname IN ('segments', 'labels') AND a.grantee <> c.relowner
GROUP BY r.rolname
HAVING count(DISTINCT c.oid) FILTER (WHERE a.privilege_type = 'SELECT') = 2;
COMMENT ON VIEW equivocal.access_levels IS 'the roles that have been given access, as set_access would name it';
