package web_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"equivocal/integration/pgtest"
)

const nearBus = "Bus(a), Car(b), Near(a, b)"

// marks lists labels as "true {objects} {frames}".
func marks(db *pgtest.Database) []string {
	return pgtest.Column[string](db, `select concat_ws(' ', positive::text, objects, frames)
		from equivocal.labels order by ordinal`)
}

func (b *tab) awaitMarks(db *pgtest.Database, want ...string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); !slices.Equal(marks(db), want); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("stored %q, want %q", marks(db), want)
		}
	}
}

func TestOneKeyConfirmsWhoAndWhenAndADragCorrectsIt(t *testing.T) {
	db := street(t)
	db.Exec("select equivocal.create_task('street', 't', effort => 0.1, starter => $1)", nearBus)
	s, b := serve(t, db), newTab(t)
	b.open(s, "teach", "dataset", "street", "task", "t")
	asked := b.question("")
	b.see(".proposal", "Proposed")
	proposed := pgtest.Value[string](db, `select concat_ws(' ', 'true', objects, frames)
		from equivocal.propose_marks('street', 't', $1) limit 1`, asked)
	b.press("y")
	b.question(asked)
	b.awaitMarks(db, proposed)

	b.see(".asking-about[data-state=ready]", "")
	b.click(".history .mark", "")
	b.see(".asking-about h2", "You said yes")
	b.press("x")
	b.see(".stretches", "Drag here")
	object := pgtest.Value[string](db, `select substring($1 from '\d+$')`, b.text(".picker button"))
	b.click(".picker button", "")
	b.drag(".stretches", 0.25, 0.5)
	b.drag(".stretches", 0.5, 0.75) // by its end
	ends := pgtest.Value[[]int](db, `select array[first_frame + (last_frame - first_frame) * 0.25,
		first_frame + (last_frame - first_frame) * 0.75]::int[] from equivocal.segments where segment = $1`, asked)
	b.see(".stretches", fmt.Sprintf("Frames %d–%d", ends[0], ends[1]))
	b.hit("ArrowLeft")
	b.press("o")
	b.press("y")
	b.awaitMarks(db, fmt.Sprintf("true {%s} {[%d,%d)}", object, ends[0], ends[1]))

	b.press("u")
	b.see(".segment", asked)
	b.until("document.querySelector('.stretches').textContent !== 'Frames %d–%d'", ends[0], ends[1]-1)
	b.awaitMarks(db, proposed)
}

func TestASentencesResultIsLabelledOnlyForTheTaskThatWasMeant(t *testing.T) {
	db := street(t)
	db.Exec("select equivocal.create_task('street', 't')")
	s, b := serve(t, db), newTab(t)
	b.open(s, "teach", "dataset", "street", "task", "t")
	b.see(".empty", "Start with one example")
	b.click("a.button", "Ask")
	b.see(".reference", "Near")
	b.press("a bus" + kb.Enter)
	b.see(".inspector[data-state=playing] .label-bar", "Teach (0)")
	b.hit("y")
	b.see(".card:nth-child(1) .badge[data-answer=yes]", "")
	b.awaitMarks(db, "true")

	b.hit("/")
	b.press(" is near a car" + kb.Enter)
	b.see(".phrase", "a car")
	b.see(".inspector[data-state=playing] .label-bar:not(:has(a))", "Label for")
}

// drag moves the mouse, with its button held, between shares of an element's width.
func (b *tab) drag(selector string, from, to float64) {
	b.t.Helper()
	box := evaluate[[3]float64](b, `(r => [r.x, r.width, r.y + r.height / 2])(
		document.querySelector(%q).getBoundingClientRect())`, selector)
	held := chromedp.ButtonLeft
	b.do(chromedp.MouseEvent("mousePressed", box[0]+from*box[1], box[2], held, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", box[0]+to*box[1], box[2], held),
		chromedp.MouseEvent("mouseReleased", box[0]+to*box[1], box[2], held, chromedp.ClickCount(1)))
}
