-- A name ends in a checksum of its model, so no change here alters an answer, or renews the dataset's version.
CREATE TABLE equivocal.learned_predicates (
    dataset    text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    name       text COLLATE "C" NOT NULL,
    objects    integer NOT NULL,
    task       text COLLATE "C",
    measures   text[] NOT NULL,
    rule       text,
    model      bytea NOT NULL,
    learned_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (dataset, name)
);
COMMENT ON TABLE equivocal.learned_predicates IS 'the models that learned queries call by name';
COMMENT ON COLUMN equivocal.learned_predicates.task IS 'that learned it, and keeps only its latest unless a saved query calls them; NULL for a copy, which stays';
COMMENT ON COLUMN equivocal.learned_predicates.measures IS 'those that matter most to it, most first';
COMMENT ON COLUMN equivocal.learned_predicates.rule IS 'the closest readable query';
SELECT pg_extension_config_dump('equivocal.learned_predicates', '');

CREATE FUNCTION equivocal.copy_query(dataset text, query text, to_dataset text, name text DEFAULT NULL, replace boolean DEFAULT false) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.copy_query IS 'saves a query in another dataset, with the learned predicates that it calls; a saved query keeps its name';

CREATE FUNCTION equivocal.task_history(dataset text, task text) RETURNS TABLE (labels integer, confidence float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 50;
COMMENT ON FUNCTION equivocal.task_history IS 'how a task''s estimate of F1 has grown with its labels';
