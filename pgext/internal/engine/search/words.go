package search

import (
	"strings"

	"equivocal/fault"
	"equivocal/internal/describe"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// maxWords is how many words of their own users may give a dataset.
const maxWords = 10_000

// SetWord is set_word.
func SetWord(c *pgcall.Call) error {
	var word string
	var meaning *string
	d, err := dataset.FromArgs(c, &word, &meaning)
	if err != nil {
		return err
	}
	word = strings.ToLower(strings.Join(strings.Fields(word), " "))
	if meaning == nil {
		return removeWord(d, word)
	}
	catalog, err := d.Catalog(nil)
	if err != nil {
		return err
	}
	if err := describe.CheckWord(catalog, word, *meaning); err != nil {
		return err
	}
	stored, err := c.Exec(`insert into equivocal.words select $1, $2, $3
		where (select count(*) from equivocal.words where dataset = $1 and word <> $2) < $4
		on conflict (dataset, word) do update set meaning = excluded.meaning`, d.Name, word, *meaning, maxWords)
	if err != nil || stored > 0 {
		return err
	}
	return fault.New(fault.OverLimit, "dataset %q already has %d words", d.Name, maxWords)
}

func removeWord(d *dataset.Dataset, word string) error {
	removed, err := d.Call.Exec("delete from equivocal.words where dataset = $1 and word = $2", d.Name, word)
	if err != nil || removed > 0 {
		return err
	}
	return d.NotFound("word", word, "select word from equivocal.words where dataset = $1 order by 1")
}
