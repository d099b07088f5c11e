package speed

import (
	"equivocal/client"
	"equivocal/internal/bench/speed/sample"
)

// relations times what works on one row for each box, beside the same on a plain table.
func (t *trial) relations() {
	for _, view := range []string{"objects", "attributes", "relationships"} {
		t.once(t.statement("create table public." + view + " as select * from equivocal." + view))
		t.compare("view "+view, t.baseline("plain table", t.count("select max(frame) from public."+view+" group by segment, object")),
			way{viaSQL, t.count("select max(frame) from equivocal." + view + " group by segment, object")})
	}
	t.once(t.statement(`create table public.boxes as select video, frame, object as id, class, value as color, x1, y1, x2, y2
		from public.objects join public.attributes using (video, frame, object) where key = 'color';
		create index on public.boxes (video, frame); analyze public.boxes`))
	t.compare("duration_window", t.baseline("min", t.count("select from public.boxes group by video, id having min(frame) >= 0")),
		way{viaSQL, t.count("select from public.boxes group by video, id having equivocal.duration_window(frame, 25) >= 0")})

	table := client.Table{Rows: "public.boxes", Width: sample.Info.Width, Height: sample.Info.Height}
	relational := t.baseline("relational SQL on a table", t.statement(t.generate(func() (string, error) { return t.driver.TableSQL(t.ctx, table, t.masked) })))
	t.compare("find_segments", relational, t.bySQL(findSegmentsSQL, dataset, t.masked))
	t.compare("relational SQL on the views", relational,
		t.bySQL(t.generate(func() (string, error) { return t.driver.SQL(t.ctx, dataset, t.masked, client.Relational) })))
}
