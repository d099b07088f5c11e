CREATE TABLE equivocal.verdicts (
    dataset     text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    query       text COLLATE "C" NOT NULL,
    video       text COLLATE "C" NOT NULL,
    first_frame integer NOT NULL,
    last_frame  integer NOT NULL,
    objects     jsonb NOT NULL,
    verdict     text CHECK (verdict IN ('yes', 'no')),
    note        text,
    reviewed_at timestamptz NOT NULL DEFAULT now()
);
-- A query, or its objects, may be too long for an index.
CREATE UNIQUE INDEX verdicts_by_event
    ON equivocal.verdicts (dataset, md5(query), video, first_frame, last_frame, md5(objects::text));
COMMENT ON TABLE equivocal.verdicts IS 'what a person said of one event of one query';
COMMENT ON COLUMN equivocal.verdicts.query IS 'in its regular spelling, also if it was given by name or as a sentence';
SELECT pg_extension_config_dump('equivocal.verdicts', '');

CREATE FUNCTION equivocal_internal.spell_query(dataset text, query text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal_internal.spell_query IS 'a query, a saved one or a sentence, in the one spelling under which its verdicts are kept';

CREATE FUNCTION equivocal.review(dataset text, query text, video text, first_frame integer, last_frame integer,
    objects jsonb, verdict text DEFAULT NULL, note text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.review IS 'gives an event of find the verdict yes, no or none, and a note; one that is NULL stays as it is';

CREATE FUNCTION equivocal.list_verdicts(dataset text, query text)
RETURNS TABLE (video text, first_frame integer, last_frame integer, objects jsonb, verdict text, note text)
LANGUAGE sql STABLE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
    WITH asked AS MATERIALIZED (SELECT equivocal_internal.spell_query($1, $2) COLLATE "C" AS query)
    SELECT v.video, v.first_frame, v.last_frame, v.objects, v.verdict, v.note FROM asked
    LEFT JOIN equivocal.verdicts v ON v.dataset = $1 COLLATE "C" AND md5(v.query) = md5(asked.query)
    -- In this form the query is checked even where there are no verdicts.
    WHERE coalesce(v.query, '') = asked.query ORDER BY 1, 2, 3, 4
$$;
COMMENT ON FUNCTION equivocal.list_verdicts IS 'the verdicts and notes on a query''s events, to join with find';

CREATE FUNCTION equivocal.add_verdicts(dataset text, task text, query text) RETURNS bigint
LANGUAGE sql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT equivocal.add_labels($1, $2, format(
        'SELECT video, first_frame, last_frame, objects, verdict, ''result'' AS source
         FROM equivocal.list_verdicts(%1$L, %2$L) JOIN equivocal.find(%1$L, %2$L)
             USING (video, first_frame, last_frame, objects)
         WHERE verdict IS NOT NULL ORDER BY 1, 2, 3, 4', $1, equivocal_internal.spell_query($1, $3)))
$$;
COMMENT ON FUNCTION equivocal.add_verdicts IS 'gives a task the verdicts on a query''s events as labels, and counts them';
