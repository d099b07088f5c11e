package formats

import (
	"context"
	"io"

	"equivocal/fault"
)

const largestCompanion = 256 << 20

// ReadText reads a file that goes with the tracks, such as zones or poses, as UTF-8. The path "-" is stdin.
func ReadText(ctx context.Context, path string, stdin io.Reader) ([]byte, error) {
	in := input{path: path}
	f, err := open(ctx, in, nil, &Options{Stdin: stdin}, &progress{})
	if err != nil {
		return nil, errUnreadable(in.name(), err)
	}
	defer f.close()
	text, err := io.ReadAll(io.LimitReader(f.content, largestCompanion+1))
	if len(text) > largestCompanion {
		return nil, fault.New(fault.OverLimit, "%s is larger than %d MB", in.name(), largestCompanion>>20)
	}
	return text, err
}

// ReadRecords reads such a file as a table with a header. Each record has its cells that are not empty, by column.
func ReadRecords(ctx context.Context, path string, stdin io.Reader) ([]map[string]string, error) {
	text, err := ReadText(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	f := file{head: text, complete: true}
	var header []string
	var rows splitter
	for _, delimiter := range delimiters {
		if p := f.preview(delimiter); header == nil && len(p.rows) > 1 && len(p.rows[0]) > 1 {
			header, rows = p.rows[0], splitter{dialect: p.dialect, text: string(text), line: 1}
		}
	}
	var records []map[string]string
	for header != nil {
		cells, line, err := rows.next()
		switch {
		case err != nil:
			return nil, fault.New(fault.Malformed, "%s, line %d: %v", path, line, err)
		case cells == nil:
			return records[1:], nil
		case len(withoutEmptyEnd(cells)) > len(header):
			return nil, fault.New(fault.Malformed, "%s, line %d: the row has %d cells, but there are %d columns", path, line, len(cells), len(header))
		}
		record := map[string]string{}
		for column, cell := range cells {
			if cell != "" && header[column] != "" {
				record[header[column]] = cell
			}
		}
		records = append(records, record)
	}
	return nil, fault.New(fault.Malformed, "%s is not a table with a header and rows", path)
}
