package main

import (
	"bytes"
	"encoding/csv"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"equivocal/fault"
)

// readText reads a small file, or standard input for "-", as UTF-8.
func (a *app) readText(path string) ([]byte, error) {
	const largest = 64 << 20
	from := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), largest+1))
	if len(text) > largest {
		return nil, fault.New(fault.OverLimit, "%s is larger than %d MB", path, largest>>20)
	}
	return text, err
}

// readRecords reads a small CSV file with a header. Each record has the cells that are not empty, by column.
func (a *app) readRecords(path string) ([]map[string]string, error) {
	text, err := a.readText(path)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) < 2 || len(rows[0]) < 2 {
		return nil, fault.New(fault.Malformed, "%s is not a table with a header and commas between its columns", path)
	}
	records := make([]map[string]string, len(rows)-1)
	for i, row := range rows[1:] {
		records[i] = map[string]string{}
		for column, value := range row {
			if value = strings.TrimSpace(value); value != "" {
				records[i][strings.TrimSpace(rows[0][column])] = value
			}
		}
	}
	return records, nil
}
