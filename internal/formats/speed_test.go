package formats

import (
	"bytes"
	"fmt"
	"testing"

	"equivocal/internal/ingest"
)

// BenchmarkTable reads and sorts a million rows of CSV.
func BenchmarkTable(b *testing.B) {
	table := bytes.NewBufferString("oid,vid,fid,shape,color,material,x1,y1,x2,y2\n")
	const rows = 1_000_000
	for i := range rows {
		fmt.Fprintf(table, "%d,%d,%d,cylinder,red,rubber,%d,%d,%d,%d\n", i/128%5, i/640, i%128, i%400, i%300, i%400+40, i%300+30)
	}
	b.SetBytes(int64(table.Len()))
	b.ReportAllocs()
	for b.Loop() {
		collector := ingest.New(ingest.Options{})
		if err := Read(b.Context(), collector, []string{"-"}, Options{Stdin: bytes.NewReader(table.Bytes())}); err != nil {
			b.Fatal(err)
		}
		for _, err := range collector.Videos(b.Context()) {
			if err != nil {
				b.Fatal(err)
			}
		}
		collector.Close()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/row")
}
