package formats

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/internal/parallel"
)

const mostDecimals = 76 // as many as the widest decimal type has

func isParquet(f *file) bool { return bytes.HasPrefix(f.head, []byte("PAR1")) }

func eachParquetRecord(ctx context.Context, f *file, visit recordFunc) error {
	f.Counts = "row"
	handle := f.handle
	if f.size == 0 || f.zipped { // Parquet is read from its end, so a stream needs a copy
		copied, err := os.CreateTemp("", "equivocal-import-")
		if err != nil {
			return err
		}
		defer copied.Close()
		if err := os.Remove(copied.Name()); err != nil {
			return err
		}
		if _, err := io.Copy(copied, f.content); err != nil {
			return err
		}
		handle = copied
	}
	err := parallel.Guard(func() error { return readParquet(ctx, f, handle, visit) })
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code == fault.Internal {
		return fault.New(fault.Malformed, "the Parquet file is damaged") // the library panics on some
	}
	return err
}

func readParquet(ctx context.Context, f *file, handle *os.File, visit recordFunc) error {
	info, err := handle.Stat()
	if err != nil {
		return err
	}
	table, err := parquet.OpenFile(handle, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	header, columns := parquetColumns(f, table.Schema())
	cells, line := make([]string, len(header)), 0
	batch := make([]parquet.Row, 256)
	readGroup := func(rows parquet.Rows) error {
		defer rows.Close()
		for ctx.Err() == nil {
			n, err := rows.ReadRows(batch)
			for _, row := range batch[:n] {
				line++
				parquetCells(cells, row, columns)
				if err := visit(line, header, cells); err != nil {
					return err
				}
			}
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if report := f.options.Progress; report != nil && table.NumRows() > 0 {
				report(int64(float64(info.Size())*float64(line)/float64(table.NumRows())), info.Size())
			}
		}
		return ctx.Err()
	}
	for _, group := range table.RowGroups() {
		if err := readGroup(group.Rows()); err != nil {
			return err
		}
	}
	return nil
}

func parquetCells(cells []string, row parquet.Row, columns []parquetColumn) {
	clear(cells)
	for _, value := range row {
		switch column := columns[value.Column()]; {
		case column.text == nil || value.IsNull():
		case value.RepetitionLevel() > 0:
			cells[column.cell] += "," + column.text(value)
		default:
			cells[column.cell] = column.text(value)
		}
	}
}

// parquetColumn says where a leaf of the schema goes in a row of cells, and how.
type parquetColumn struct {
	cell int
	text func(parquet.Value) string // nil if it is not kept
}

func parquetColumns(f *file, schema *parquet.Schema) (header []string, columns []parquetColumn) {
	for _, path := range schema.Columns() {
		leaf, _ := schema.Lookup(path...)
		name, text := strings.Join(path, "_"), parquetText(leaf.Node.Type())
		if leaf.MaxRepetitionLevel > 0 {
			if name = path[0]; f.options.Table.Columns.RoleOf(name) != ingest.RoleBox && name != f.wholeColumn {
				text = nil
			}
		}
		switch {
		case strings.HasPrefix(name, "__index_level_"): // a data frame's row numbers
			text = nil
		case text == nil:
			f.skipColumn(name)
		default:
			header = append(header, name)
		}
		columns = append(columns, parquetColumn{len(header) - 1, text})
	}
	return header, columns
}

func parquetText(kind parquet.Type) func(parquet.Value) string {
	if annotation := kind.LogicalType(); annotation != nil {
		switch logical := annotation.Value.(type) {
		case *format.DecimalType:
			places := min(int(logical.Scale), mostDecimals)
			divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
			return func(v parquet.Value) string { return new(big.Rat).SetFrac(unscaled(v), divisor).FloatString(places) }
		case *format.TimestampType:
			unit, layout := time.Nanosecond, "2006-01-02T15:04:05.999999999"
			switch logical.Unit.Value.(type) {
			case *format.MilliSeconds:
				unit = time.Millisecond
			case *format.MicroSeconds:
				unit = time.Microsecond
			}
			if logical.IsAdjustedToUTC {
				layout = time.RFC3339Nano
			}
			return func(v parquet.Value) string { return time.Unix(0, v.Int64()*int64(unit)).UTC().Format(layout) }
		case *format.DateType:
			return func(v parquet.Value) string {
				return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)
			}
		case *format.UUIDType:
			return func(v parquet.Value) string {
				b := v.ByteArray()
				return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
			}
		}
	}
	switch kind.Kind() {
	case parquet.Boolean:
		return func(v parquet.Value) string { return strconv.FormatBool(v.Boolean()) }
	case parquet.Int32:
		return func(v parquet.Value) string { return strconv.Itoa(int(v.Int32())) }
	case parquet.Int64:
		return func(v parquet.Value) string { return strconv.FormatInt(v.Int64(), 10) }
	case parquet.Float:
		return func(v parquet.Value) string { return strconv.FormatFloat(float64(v.Float()), 'f', -1, 32) }
	case parquet.Double:
		return func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'f', -1, 64) }
	case parquet.ByteArray:
		return func(v parquet.Value) string { return strings.TrimSpace(string(v.ByteArray())) }
	}
	return nil
}

// unscaled returns the digits of a decimal.
func unscaled(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	twosComplement := v.ByteArray()
	digits := new(big.Int).SetBytes(twosComplement)
	if len(twosComplement) > 0 && twosComplement[0] >= 0x80 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
	}
	return digits
}
