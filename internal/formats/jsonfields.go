package formats

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// eachMember calls visit with each name of the next object. It must read the value, which ends the name's life.
func eachMember(decoder *jsontext.Decoder, visit func(name []byte) error) error {
	if decoder.PeekKind() != '{' {
		return json.UnmarshalDecode(decoder, new(struct{})) // which takes null, and words the fault of the rest
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var name []byte
		if name, err = decoder.ReadValue(); err != nil {
			return err
		}
		if bytes.IndexByte(name, '\\') < 0 {
			name = name[1 : len(name)-1]
		} else if name, err = jsontext.AppendUnquote(nil, name); err != nil {
			return err
		}
		err = visit(name)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// member is a name in an object, and a pointer to where its value goes.
type member struct {
	name string
	into any
}

// readFields decodes an object as tolerant does a struct, with less reflection. It is for those that come with each box.
func readFields(decoder *jsontext.Decoder, fields []member) error {
	return eachMember(decoder, func(name []byte) error {
		at := slices.IndexFunc(fields, func(field member) bool { return field.name == string(name) })
		if at < 0 {
			at = slices.IndexFunc(fields, func(field member) bool { return sameName(field.name, name) })
		}
		if at < 0 {
			return decoder.SkipValue()
		}
		switch into := fields[at].into.(type) {
		case *scalar:
			return readValue(decoder, into.UnmarshalJSON)
		case *coordinate:
			return readValue(decoder, into.UnmarshalJSON)
		case json.UnmarshalerFrom:
			return into.UnmarshalJSONFrom(decoder)
		default:
			return json.UnmarshalDecode(decoder, into)
		}
	})
}

func readValue(decoder *jsontext.Decoder, read func([]byte) error) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	if err := read(value); err != nil {
		return &json.SemanticError{ByteOffset: decoder.InputOffset(), JSONPointer: decoder.StackPointer(), Err: err}
	}
	return nil
}

// sameName ignores case, underscores and dashes.
func sameName(known string, name []byte) bool {
	for _, letter := range name {
		if letter == '_' || letter == '-' {
			continue
		}
		if 'A' <= letter && letter <= 'Z' {
			letter += 'a' - 'A'
		}
		if known = strings.TrimPrefix(known, "_"); known == "" || known[0] != letter {
			return false
		}
		known = known[1:]
	}
	return known == ""
}
