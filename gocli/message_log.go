package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"

	"equivocal/client"
	"equivocal/fault"
)

// longestMessage is well above what ids and names of the greatest length come to.
const longestMessage = 128 << 10

// openMessageLog opens a file of a dataset's messages to add to it, and returns the number of the last, or 0.
func openMessageLog(path, dataset string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, 0, err
	}
	last, err := resumeMessageLog(file, dataset)
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, last, nil
}

// resumeMessageLog also removes a last line that a crash cut short.
func resumeMessageLog(file *os.File, dataset string) (int64, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	tail := make([]byte, min(size, 2*longestMessage))
	if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil {
		return 0, err
	}
	lines := bytes.Split(tail, []byte("\n"))
	unfinished, start := lines[len(lines)-1], []byte(`{"dataset":`)
	last := client.Message{Dataset: dataset}
	if len(lines) > 1 {
		last = client.Message{}
		_ = json.Unmarshal(lines[len(lines)-2], &last) // any other line names no dataset
	}
	if last.Dataset != dataset || !bytes.HasPrefix(unfinished, start) && !bytes.HasPrefix(start, unfinished) {
		return 0, fault.New(fault.BadValue, "%s does not end with a message of dataset %q", file.Name(), dataset).WithHint("append to a file of its own")
	}
	return last.Number, file.Truncate(size - int64(len(unfinished)))
}
