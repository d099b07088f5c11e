package speed

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"equivocal/client"
	"equivocal/internal/bench/speed/sample"
)

// importing runs the command on a path, and counts the boxes that it stored.
func (t *trial) importing(into, path string, flags ...string) way {
	return way{viaCLI, func() (boxes int, err error) {
		if _, err := t.byCLI(slices.Concat([]string{"import"}, flags, []string{"--", into, path})...).do(); err != nil {
			return 0, err
		}
		err = t.conn.QueryRow(t.ctx, "select sum(box_count) from equivocal.videos where dataset = $1", into).Scan(&boxes)
		return boxes, err
	}}
}

// copyOfSegments is the time that the server takes to store the rows alone, with no index.
func (t *trial) copyOfSegments() Baseline {
	took, _ := t.once(t.statement("create table public.copied (like equivocal.segments including storage) with (toast_tuple_target = 8160);" +
		"insert into public.copied select * from equivocal.segments; drop table public.copied"))
	return Baseline{"copy of the stored rows", took}
}

// imports writes one recording in every format, and imports each file. Only the small input does so.
func (t *trial) imports() {
	if t.name != small {
		return
	}
	boxes := boxesOf(sample.Recording(t.options.Seed, t.options.Segments/10, t.options.Segments/5))
	var copied Baseline
	for _, f := range fileFormats {
		path := filepath.Join(t.folder, f.name+f.extension)
		t.once(func() (int, error) {
			return 0, writeFile(path, func(out io.Writer) error { return f.write(out, boxes) })
		})
		if f.name == "csv" {
			copied = t.copyFrom(path)
			t.compareBy(t.once, "load of a table", copied, way{viaSQL, func() (int, error) {
				summary, err := t.driver.Load(t.ctx, "loaded", client.Table{Rows: "public.csv"}, client.ImportOptions{})
				return summary.Boxes, err
			}})
		}
		t.compareBy(t.once, f.name, copied, t.importing(f.name, path, fmt.Sprintf("--size=%dx%d", sample.Info.Width, sample.Info.Height)))
		if t.err == nil && t.rows[len(t.rows)-1].Count != len(boxes) {
			t.err = fmt.Errorf("the %s file has %d boxes, but %d were imported", f.name, len(boxes), t.rows[len(t.rows)-1].Count)
		}
		t.once(func() (int, error) { return 0, t.driver.Drop(t.ctx, f.name, false) })
	}
	t.once(func() (int, error) { return 0, t.driver.Drop(t.ctx, "loaded", false) })
}

func (t *trial) copyFrom(path string) Baseline {
	t.once(t.statement("create table public.csv (frame integer, id integer, class text, x1 float8, y1 float8, x2 float8, y2 float8)"))
	took, _ := t.once(func() (int, error) {
		file, err := os.Open(path)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		if _, err := t.conn.PgConn().CopyFrom(t.ctx, file, "copy public.csv from stdin (format csv, header)"); err != nil {
			return 0, err
		}
		return t.statement("create index on public.csv (frame)")()
	})
	return Baseline{"COPY and index", took}
}

func (t *trial) exports() {
	took, _ := t.once(func() (int, error) {
		_, err := t.conn.PgConn().CopyTo(t.ctx, io.Discard, "copy (select * from equivocal.segments) to stdout")
		return 0, err
	})
	path, copied := filepath.Join(t.folder, "export.jsonl"), Baseline{"COPY of the stored rows", took}
	t.compareBy(t.once, "export", copied,
		way{viaDriver, func() (int, error) { return 0, t.driver.Export(t.ctx, dataset, io.Discard) }}, t.byCLI("export", dataset, path))
	t.compareBy(t.once, "import of the export", copied, t.importing("restored", path))
	t.once(func() (int, error) { return 0, t.driver.Drop(t.ctx, "restored", true) })
}

func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(write(buffered), buffered.Flush(), file.Close())
}
