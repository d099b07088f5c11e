package client

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"equivocal/internal/arena"
)

// These read an event's jsonb columns. Reflection would take longer than finding the event did.

// objectsColumn is {variable: id}.
type objectsColumn struct {
	into    *Event
	asList  bool
	pairs   [][2]string
	lists   arena.Slab[[2]string]
	decoder jsontext.Decoder
	text    bytes.Buffer
}

func (c *objectsColumn) ScanBytes(text []byte) error {
	if err := c.readPairs(text); err != nil {
		return err
	}
	if c.asList {
		slices.SortFunc(c.pairs, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
		c.into.ObjectList = c.lists.Clone(c.pairs)
		return nil
	}
	c.into.Objects = map[string]string{}
	for _, pair := range c.pairs {
		c.into.Objects[pair[0]] = pair[1]
	}
	return nil
}

func (c *objectsColumn) readPairs(text []byte) error {
	c.text, c.pairs = *bytes.NewBuffer(text), c.pairs[:0]
	c.decoder.Reset(&c.text, jsontext.AllowDuplicateNames(true)) // jsonb has none to look for
	for i, variable := 0, ""; ; i++ {
		switch token, err := c.decoder.ReadToken(); {
		case err != nil || token.Kind() == '}':
			return err
		case i%2 == 1:
			variable = token.String()
		case i > 0:
			c.pairs = append(c.pairs, [2]string{variable, token.String()})
		}
	}
}

// stepsColumn is [[first, last], ...].
type stepsColumn struct{ into *[][2]int }

func (c stepsColumn) ScanBytes(text []byte) error {
	steps, count := make([][2]int, bytes.Count(text, []byte("["))-1), 0
	for frame := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && (r < '0' || r > '9') }) {
		number, err := strconv.Atoi(string(frame))
		if err != nil {
			return err
		}
		steps[count/2][count%2], count = number, count+1
	}
	*c.into = steps
	return nil
}
