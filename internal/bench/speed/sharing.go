package speed

import (
	"fmt"
	"slices"
	"time"
)

// loadSQL adds $3 videos of one mauve object, whose names start with $2.
const loadSQL = `select equivocal.load($1, format($$select %L || v as video, frame, 1 as id, 'mauve' as color,
	frame as x1, 5 as y1, frame + 9 as x2, 9 as y2 from generate_series(1, %s) v, generate_series(0, 9) frame$$,
	$2::text, $3::integer), fps => 25, width => 480, height => 320)`

// sharing times what a server that is in use meets, beside a query on an open connection and unchanged data.
// It changes the dataset, so it comes last.
func (t *trial) sharing() {
	query := t.statement(findSegmentsSQL, dataset, t.masked)
	kept := t.baseline("open connection", query)
	t.compare("first query of a new connection", kept, t.byNewConnection(findSegmentsSQL, dataset, t.masked))
	t.compare("find", kept, t.bySQL(findSQL, dataset, t.masked))
	t.compare("find, new connection", kept, t.byNewConnection(findSQL, dataset, t.masked))

	added := 0
	afterOneMore := func(do work) (took time.Duration, count int) {
		times := make([]time.Duration, mostRepeats)
		for i := range times {
			added++
			t.once(t.statement(loadSQL, dataset, fmt.Sprint("more ", added, " "), 1))
			times[i], count = t.once(do)
		}
		slices.Sort(times)
		return times[len(times)/2], count
	}
	t.compareBy(afterOneMore, "first query after one more video", kept, way{viaSQL, query})
	t.compare("a value that few videos have", kept,
		t.bySQL(findSegmentsSQL, dataset, "Color(a, 'mauve'), Moving(a)"))

	const ofOneVideo = "select * from equivocal.find($1, 'Left(a)', '{more 1 1}')"
	t.once(t.statement(loadSQL, "hundred", "more 1 ", 100))
	t.compare("find in one video, new connection", t.baseline("among 100", t.byNewConnection(ofOneVideo, "hundred").do),
		t.byNewConnection(ofOneVideo, dataset))
	t.compare("find in one video", t.baseline("among 100", t.statement(ofOneVideo, "hundred")),
		t.bySQL(ofOneVideo, dataset))
	t.compare("find in one video", t.baseline("new connection", t.byNewConnection(ofOneVideo, dataset).do),
		t.byCLI("find", dataset, "Left(a)", "--video", "more 1 1"))
	t.changes()
}

// changes times two whose cost should follow their own size.
func (t *trial) changes() {
	t.once(t.statement(`create table public.one as select video, object, 'team' as key, 'home' as value
		from equivocal.objects where dataset = '` + dataset + `' limit 1`))
	t.compare("add_attributes, of one object", t.scan,
		t.bySQL("select equivocal.add_attributes($1, 'public.one')", dataset))
	if t.name != usual {
		return
	}
	videos := t.options.Segments
	tenth, _ := t.once(t.statement(loadSQL, "few", "", videos))
	t.compareBy(t.once, fmt.Sprintf("load, of %d small videos", 10*videos), Baseline{"a tenth of them", tenth},
		t.bySQL(loadSQL, "many", "", 10*videos))
}
