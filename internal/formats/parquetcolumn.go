package formats

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// columnValues goes through the values of one column in one row group.
type columnValues struct {
	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	batch  []parquet.Value
	next   int
}

func openColumn(stored *parquet.File, group, column int) (*columnValues, error) {
	const batchSize = 512
	chunk := stored.RowGroups()[group].ColumnChunks()[column]
	meta := &stored.Metadata().RowGroups[group].Columns[column].MetaData
	c := &columnValues{batch: make([]parquet.Value, 0, batchSize)}
	inFile, ok := chunk.(*parquet.FileColumnChunk)
	padded := strings.HasPrefix(stored.Metadata().CreatedBy, "fastparquet") && meta.Type == format.ByteArray
	if !ok || !padded || meta.DictionaryPageOffset != 0 {
		c.pages = chunk.Pages()
		return c, nil
	}
	pages, err := withoutPadding(io.NewSectionReader(stored, meta.DataPageOffset, meta.TotalCompressedSize),
		meta.Codec)
	if err != nil {
		return nil, err
	}
	meta.DataPageOffset, meta.TotalCompressedSize = 0, int64(len(pages))
	c.pages = inFile.PagesFrom(bytes.NewReader(pages))
	return c, nil
}

// peek returns the next value, which is valid until the one after it is asked for, or nil at the end.
func (c *columnValues) peek() (*parquet.Value, error) {
	for c.next == len(c.batch) {
		if c.reader == nil {
			parquet.Release(c.page)
			page, err := c.pages.ReadPage()
			if c.page = page; errors.Is(err, io.EOF) {
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			c.reader = page.Values()
		}
		n, err := c.reader.ReadValues(c.batch[:cap(c.batch)])
		if c.batch, c.next = c.batch[:n], 0; errors.Is(err, io.EOF) {
			c.reader = nil
		} else if err != nil {
			return nil, err
		}
	}
	return &c.batch[c.next], nil
}

func (c *columnValues) close() {
	parquet.Release(c.page)
	_ = c.pages.Close() // it was only read
}

// withoutPadding rewrites pages of text from fastparquet. It ends each with eight zero bytes, which the library
// would take for further values, and warn of on standard error.
func withoutPadding(chunk io.Reader, codec format.CompressionCodec) (pages []byte, err error) {
	var protocol thrift.CompactProtocol
	stream, compression := bufio.NewReader(chunk), parquet.LookupCompressionCodec(codec)
	for {
		if _, err := stream.Peek(1); errors.Is(err, io.EOF) {
			return pages, nil
		}
		var header format.PageHeader
		if err := thrift.NewDecoder(protocol.NewReader(stream)).Decode(&header); err != nil {
			return nil, err
		}
		page, err := io.ReadAll(io.LimitReader(stream, int64(header.CompressedPageSize)))
		if err != nil {
			return nil, err
		}
		if header.Type == format.DataPage && header.DataPageHeader.V.Encoding == format.Plain {
			plain, err := compression.Decode(nil, page)
			if err != nil {
				return nil, err
			}
			plain = bytes.TrimSuffix(plain, make([]byte, 8))
			page, err = compression.Encode(nil, plain)
			if err != nil {
				return nil, err
			}
			header.UncompressedPageSize, header.CompressedPageSize = int32(len(plain)), int32(len(page))
		}
		encoded, err := thrift.Marshal(&protocol, &header)
		if err != nil {
			return nil, err
		}
		pages = append(append(pages, encoded...), page...)
	}
}
