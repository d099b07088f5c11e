CREATE FUNCTION equivocal.create_task(dataset text, task text,
    method text DEFAULT NULL, budget integer DEFAULT NULL, starter text DEFAULT NULL, filter jsonb DEFAULT NULL,
    vocabulary text[] DEFAULT NULL, seed bigint DEFAULT NULL, top_k integer DEFAULT NULL, max_predicates integer DEFAULT NULL,
    max_steps integer DEFAULT NULL, max_variables integer DEFAULT NULL, effort float8 DEFAULT NULL, beam_width integer DEFAULT NULL,
    sampled_queries integer DEFAULT NULL, sampled_segments integer DEFAULT NULL, selection text DEFAULT NULL,
    duration_step integer DEFAULT NULL, max_duration integer DEFAULT NULL, lambda float8 DEFAULT NULL, alphas float8[] DEFAULT NULL,
    sentence text DEFAULT NULL, labels_from text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.create_task IS 'makes a task, perhaps with another''s labels; an option that is NULL has its default';

CREATE FUNCTION equivocal.set_task(dataset text, task text,
    method text DEFAULT NULL, budget integer DEFAULT NULL, starter text DEFAULT NULL, filter jsonb DEFAULT NULL,
    vocabulary text[] DEFAULT NULL, seed bigint DEFAULT NULL, top_k integer DEFAULT NULL, max_predicates integer DEFAULT NULL,
    max_steps integer DEFAULT NULL, max_variables integer DEFAULT NULL, effort float8 DEFAULT NULL, beam_width integer DEFAULT NULL,
    sampled_queries integer DEFAULT NULL, sampled_segments integer DEFAULT NULL, selection text DEFAULT NULL,
    duration_step integer DEFAULT NULL, max_duration integer DEFAULT NULL, lambda float8 DEFAULT NULL, alphas float8[] DEFAULT NULL,
    sentence text DEFAULT NULL, labels_from text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_task IS 'changes the options that are not NULL, and keeps the labels';

CREATE FUNCTION equivocal.drop_task(dataset text, task text, drop_labels boolean DEFAULT false) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.drop_task IS 'deletes a task; one with labels only if told to';

CREATE FUNCTION equivocal.check_task(dataset text, task text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.check_task IS 'refuses the name of a task that does not exist, naming those that do';

CREATE VIEW equivocal.task_sizes WITH (security_invoker) AS
SELECT t.dataset, t.task, l.positives, l.negatives, l.skipped, t.options, t.filter, t.created_at
FROM equivocal.tasks t, LATERAL (
    SELECT count(*) FILTER (WHERE positive) AS positives, count(*) FILTER (WHERE NOT positive) AS negatives,
           count(*) FILTER (WHERE positive IS NULL) AS skipped
    FROM equivocal.labels WHERE dataset = t.dataset AND task = t.task) l;
COMMENT ON VIEW equivocal.task_sizes IS 'each task with its options and the numbers of its labels';

CREATE FUNCTION equivocal.label(dataset text, task text, segment text, positive boolean, source text DEFAULT NULL,
    objects text[] DEFAULT NULL, frames int4multirange DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.label IS 'records or revises whether a segment, or some of its objects and frames, shows a task''s event, making the task if need be; NULL removes the label';

CREATE FUNCTION equivocal.skip(dataset text, task text, segment text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.skip IS 'keeps a task from asking about a segment again';

CREATE FUNCTION equivocal.add_labels(dataset text, task text, rows text, behavior text DEFAULT NULL, rest_is_no boolean DEFAULT false)
RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.add_labels IS 'stores and counts the labels or bouts in a table, view or query, read with the caller''s rights and search path';

CREATE FUNCTION equivocal_internal.add_label_rows(dataset text, task text, rows json, behavior text, rest_is_no boolean) RETURNS bigint
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal_internal.add_label_rows IS 'add_labels for the driver, which has read the rows already';

-- The rest are volatile because they store the task's population.

CREATE FUNCTION equivocal.next_segment(dataset text, task text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.next_segment IS 'the segment to label next; NULL when the budget is spent or none is left';

CREATE FUNCTION equivocal.propose_marks(dataset text, task text, segment text) RETURNS TABLE (objects text[], frames int4multirange)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 2;
COMMENT ON FUNCTION equivocal.propose_marks IS 'who and when, if a segment shows a task''s event: the likeliest first, and none if it has no guess';

CREATE FUNCTION equivocal.synthesize(dataset text, task text)
RETURNS TABLE (rank integer, query text, score float8, sql text, reading text, label_f1 float8, explains boolean)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 20;
COMMENT ON FUNCTION equivocal.synthesize(text, text) IS 'the best queries for a task''s labels so far';

CREATE FUNCTION equivocal.synthesize(dataset text, positives text[], negatives text[],
    method text DEFAULT NULL, budget integer DEFAULT NULL, starter text DEFAULT NULL, filter jsonb DEFAULT NULL,
    vocabulary text[] DEFAULT NULL, seed bigint DEFAULT NULL, top_k integer DEFAULT NULL, max_predicates integer DEFAULT NULL,
    max_steps integer DEFAULT NULL, max_variables integer DEFAULT NULL, effort float8 DEFAULT NULL, beam_width integer DEFAULT NULL,
    sampled_queries integer DEFAULT NULL, sampled_segments integer DEFAULT NULL, selection text DEFAULT NULL,
    duration_step integer DEFAULT NULL, max_duration integer DEFAULT NULL, lambda float8 DEFAULT NULL, alphas float8[] DEFAULT NULL,
    sentence text DEFAULT NULL)
RETURNS TABLE (rank integer, query text, score float8, sql text, reading text, label_f1 float8, explains boolean)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 20;
COMMENT ON FUNCTION equivocal.synthesize(text, text[], text[], text, integer, text, jsonb, text[], bigint, integer, integer, integer, integer,
    float8, integer, integer, integer, text, integer, integer, float8, float8[], text) IS 'the best queries for some examples; it stores no labels';

CREATE FUNCTION equivocal.task_status(dataset text, task text,
    OUT status text, OUT positives integer, OUT negatives integer, OUT skipped integer, OUT budget integer,
    OUT query text, OUT reading text, OUT label_f1 float8, OUT confidence float8, OUT settled boolean, OUT explains boolean,
    OUT doubted integer, OUT advice text, OUT confidence_low float8, OUT confidence_high float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.task_status IS 'a task''s best query, how sure it is, and what to do next';

CREATE FUNCTION equivocal.doubted_labels(dataset text, task text) RETURNS TABLE (segment text, positive boolean, source text, chance float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE ROWS 5;
COMMENT ON FUNCTION equivocal.doubted_labels IS 'the labels that are probably mistakes, the likeliest first';

CREATE FUNCTION equivocal.segment_probabilities(dataset text, task text, segments text[] DEFAULT NULL)
RETURNS TABLE (segment text, probability float8)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.segment_probabilities IS 'the chance that each segment, or each of those named, shows a task''s event';
