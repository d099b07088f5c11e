CREATE FUNCTION equivocal_internal.guard_datasets() RETURNS event_trigger
AS 'MODULE_PATHNAME', 'equivocal_guard_datasets' LANGUAGE c;
COMMENT ON FUNCTION equivocal_internal.guard_datasets IS 'trigger: refuses a DROP that would take datasets with the extension, unless equivocal.allow_drop is on';

CREATE EVENT TRIGGER equivocal_guard_datasets ON ddl_command_start
    WHEN TAG IN ('DROP EXTENSION', 'DROP SCHEMA', 'DROP OWNED') EXECUTE FUNCTION equivocal_internal.guard_datasets();
ALTER EVENT TRIGGER equivocal_guard_datasets ENABLE ALWAYS;
