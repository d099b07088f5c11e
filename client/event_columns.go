package client

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// These read an event's jsonb columns. Reflection would take longer than finding the event did.

// objectsColumn is {variable: id}.
type objectsColumn struct {
	into    *map[string]string
	decoder jsontext.Decoder
	text    bytes.Buffer
}

func (c *objectsColumn) ScanBytes(text []byte) error {
	c.text = *bytes.NewBuffer(text)
	c.decoder.Reset(&c.text, jsontext.AllowDuplicateNames(true)) // jsonb has none to look for
	*c.into = map[string]string{}
	for i, variable := 0, ""; ; i++ {
		switch token, err := c.decoder.ReadToken(); {
		case err != nil || token.Kind() == '}':
			return err
		case i%2 == 1:
			variable = token.String()
		case i > 0:
			(*c.into)[variable] = token.String()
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
