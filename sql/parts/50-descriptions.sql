CREATE TABLE equivocal.words (
    dataset text COLLATE "C" NOT NULL REFERENCES equivocal.datasets ON DELETE CASCADE,
    word    text COLLATE "C" NOT NULL,
    meaning text NOT NULL,
    PRIMARY KEY (dataset, word)
);
COMMENT ON TABLE equivocal.words IS 'the user''s own words for descriptions, and the words that each stands for';

CREATE TABLE equivocal.weights (
    dataset  text COLLATE "C" PRIMARY KEY REFERENCES equivocal.datasets ON DELETE CASCADE,
    weights  jsonb NOT NULL,
    examples integer NOT NULL
);
COMMENT ON TABLE equivocal.weights IS 'learned weights for descriptions; a dataset without a row has the defaults';

SELECT pg_extension_config_dump('equivocal.words', '');
SELECT pg_extension_config_dump('equivocal.weights', '');

CREATE FUNCTION equivocal.search(dataset text, sentence text, top integer DEFAULT 10, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (rank integer, segment text, score float8, objects jsonb, notes text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION equivocal.search IS 'the segments that fit an English description best, with the objects behind each phrase';

CREATE FUNCTION equivocal.locate(dataset text, segment text, sentence text)
RETURNS TABLE (phrase text, object text, score float8, notes text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 5;
COMMENT ON FUNCTION equivocal.locate IS 'the objects of one segment that a description is about';

CREATE FUNCTION equivocal.sentence_graph(dataset text, sentence text)
RETURNS TABLE (node integer, phrase text, count text, noun text, landmark boolean, facts text, classes text[], checks text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 2;
COMMENT ON FUNCTION equivocal.sentence_graph IS 'a description''s semantic graph, and how each node is checked in a dataset';

CREATE FUNCTION equivocal.sentence_notes(dataset text, sentence text, videos text[] DEFAULT NULL, filter jsonb DEFAULT NULL) RETURNS text[]
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.sentence_notes IS 'the words of a description that were not understood, or that a dataset cannot answer';

CREATE FUNCTION equivocal.sentence_query(dataset text, sentence text) RETURNS text
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.sentence_query IS 'a description rewritten as a query, to edit and to run with find';

CREATE FUNCTION equivocal.set_word(dataset text, word text, meaning text) RETURNS void
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.set_word IS 'makes a word stand for other words in a dataset''s descriptions; NULL removes it';

CREATE FUNCTION equivocal.train_weights(
    dataset text, examples jsonb, OUT used integer, OUT f1_before float8, OUT f1_after float8, OUT weights jsonb, OUT notes text[])
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.train_weights IS 'learns and stores a dataset''s weights from [{"segment", "sentence", "objects"}]';

CREATE FUNCTION equivocal.weights_of(dataset text, OUT weights jsonb, OUT examples integer)
AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE PARALLEL UNSAFE;
COMMENT ON FUNCTION equivocal.weights_of IS 'the weights that a dataset''s searches use, and how many examples taught them: 0 for the defaults';
