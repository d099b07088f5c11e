package engine

import (
	"errors"
	"strings"

	"equivocal/fault"
	"equivocal/internal/describe"
	"equivocal/pgext/internal/pgcall"
)

func init() {
	pgcall.Register("sentence_graph", sentenceGraph)
	pgcall.Register("sentence_notes", sentenceNotes)
	pgcall.Register("sentence_query", sentenceQuery)
	pgcall.Register("set_word", setWord)
}

// mostWords is how many words of their own users may give a dataset.
const mostWords = 10_000

// reader reads descriptions of some videos, or of all if videos is nil.
func (d *dataset) reader(videos []string) (*describe.Reader, error) {
	catalog, err := d.catalogOf(videos)
	if err != nil {
		return nil, err
	}
	words, err := d.words()
	if err != nil {
		return nil, err
	}
	return describe.NewReader(catalog, words), nil
}

// words returns the meanings that users have given.
func (d *dataset) words() (words map[string]string, err error) {
	err = d.call.QueryRow("select jsonb_object_agg(word, meaning) from equivocal.words where dataset = $1", d.name).Scan(&words)
	return words, err
}

// describe reads a description, and sends each of its notes as a NOTICE, which reaches the user even when no row does.
func (d *dataset) describe(sentence string, videos []string) (*describe.Description, error) {
	reader, err := d.reader(videos)
	if err != nil {
		return nil, err
	}
	description, err := reader.Read(sentence)
	for i := 0; err == nil && i < len(description.Notes); i++ {
		err = d.call.Notice("%s", description.Notes[i])
	}
	return description, err
}

// describeFromArgs reads the arguments dataset and sentence.
func describeFromArgs(c *pgcall.Call) (*describe.Description, error) {
	var sentence string
	d, err := datasetFromArgs(c, &sentence)
	if err != nil {
		return nil, err
	}
	return d.describe(sentence, nil)
}

func sentenceGraph(c *pgcall.Call) error {
	description, err := describeFromArgs(c)
	for u := 0; err == nil && u < len(description.Graph.Nodes); u++ {
		n := description.Graph.Nodes[u]
		err = c.Return(u+1, description.Phrase(u), n.Number(), strings.Join(n.Nouns, " or "), n.Landmark, n.Says(),
			description.Classes(u), description.Checks(u))
	}
	return err
}

func sentenceNotes(c *pgcall.Call) error {
	var sentence string
	var videos []string
	var filter []byte
	d, err := datasetFromArgs(c, &sentence, &videos, &filter)
	if err == nil {
		videos, err = d.chooseVideos(videos, filter)
	}
	if err != nil {
		return err
	}
	reader, err := d.reader(videos)
	if err != nil {
		return err
	}
	description, err := reader.Read(sentence)
	if err != nil {
		return err
	}
	return c.Return(description.Notes)
}

func sentenceQuery(c *pgcall.Call) error {
	description, err := describeFromArgs(c)
	if err != nil {
		return err
	}
	q, err := description.Query()
	if err != nil {
		return err
	}
	return c.Return(q.String())
}

func setWord(c *pgcall.Call) error {
	var word string
	var meaning *string
	d, err := datasetFromArgs(c, &word, &meaning)
	if err != nil {
		return err
	}
	if word = strings.ToLower(strings.Join(strings.Fields(word), " ")); meaning == nil {
		return d.removeWord(word)
	}
	catalog, err := d.catalog()
	if err == nil {
		err = describe.CheckWord(catalog, word, *meaning)
	}
	if err != nil {
		return err
	}
	err = c.RunRow(pgcall.Write, `insert into equivocal.words select $1, $2, $3
		where (select count(*) from equivocal.words where dataset = $1 and word <> $2) < $4
		on conflict (dataset, word) do update set meaning = excluded.meaning returning 1`, d.name, word, *meaning, mostWords).Scan(nil)
	if errors.Is(err, pgcall.ErrNoRows) {
		return fault.New(fault.OverLimit, "dataset %q already has %d words", d.name, mostWords)
	}
	return err
}

func (d *dataset) removeWord(word string) error {
	removed, err := d.call.Exec("delete from equivocal.words where dataset = $1 and word = $2", d.name, word)
	if err == nil && removed == 0 {
		return notFound(d.call, "word", word, "select word from equivocal.words where dataset = $1 order by 1", d.name)
	}
	return err
}

// startFrom makes a sentence, if there is one, the task's starter. It is the query that is
// stored, so later changes to the dataset's words do not change what the task has learned.
func (t *task) startFrom(sentence *string, options *optionArgs) error {
	if sentence == nil {
		return nil
	}
	if options.Starter != nil {
		return fault.New(fault.BadValue, "a task starts from a sentence or from a query, not from both")
	}
	filter := []byte(t.filter)
	if options.Filter != nil {
		filter = options.Filter
	}
	videos, err := t.chooseVideos(nil, filter)
	if err != nil {
		return err
	}
	description, err := t.describe(*sentence, videos)
	if err != nil {
		return err
	}
	q, err := description.Query()
	if err == nil {
		options.Starter = new(q.String())
	}
	return err
}
