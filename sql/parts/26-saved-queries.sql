CREATE TABLE equivocal.saved_queries (
    dataset     text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    name        text COLLATE "C" NOT NULL,
    query       text NOT NULL,
    description text NOT NULL DEFAULT '',
    saved_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dataset, name)
);
COMMENT ON TABLE equivocal.saved_queries IS 'queries whose names stand for them wherever a query is taken';
SELECT pg_extension_config_dump('equivocal.saved_queries', '');

CREATE FUNCTION equivocal.save_query(dataset text, name text, query text, description text DEFAULT NULL, replace boolean DEFAULT false) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.save_query IS 'checks a query against a dataset and keeps it under a name';

CREATE FUNCTION equivocal.drop_query(dataset text, name text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_query IS 'deletes a saved query';
