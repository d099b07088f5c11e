package web_test

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

func TestAQueryIsCompletedCheckedChartedAndSaved(t *testing.T) {
	db := street(t)
	s, b := serve(t, db), newTab(t)
	b.open(s, "ask", "dataset", "street")
	b.see(".reference", "Near")
	b.press("bu\t, Colo\tre\t, Far(a, b); Naer(a, b)")
	b.see(".verdict .problem", `Did you mean "Near"?`)
	b.see(".mirror mark", "Naer")
	b.press(strings.Repeat(kb.Backspace, len("Naer(a, b)")) + "nea\t" + kb.Enter)

	const query = "Bus(a), Color(a, 'red'), Far(a, b); Near(a, b)"
	byHour := pgtest.Column[string](db, "select events::text from equivocal.count_events('street', $1, '15min')", query)
	b.see("h2", fmt.Sprint(pgtest.Value[int](db, "select count(*) from equivocal.find('street', $1)", query), " events"))
	b.see(".chart", "Events by 15 minutes")
	if got := b.texts(".column .count"); len(got) != 3 || !slices.Equal(got, byHour) {
		t.Errorf("the chart has %q, want %q", got, byHour)
	}
	b.see(".lane", "2. a is within")
	b.press("j")
	b.see(".card:nth-child(2)[aria-current=true]", "street")

	b.click("button", "Save")
	b.press("red bus" + kb.Enter)
	b.see(".toast", "Saved")
	if got := pgtest.Value[string](db, "select query from equivocal.saved_queries where name = 'red bus'"); got != query {
		t.Errorf("saved %s", got)
	}
	b.open(s, "ask", "dataset", "street", "q", "red bus")
	b.see(".diagram", "Color 'red'")
}

func TestAUnionsEventIsLabelledByItsOwnForm(t *testing.T) {
	s, b := serve(t, street(t)), newTab(t)
	const union = "Union(Within((Width(a) < 0px; Near(a, b)), 2s), Nearest(a, b, Bus(a)))"
	b.open(s, "ask", "dataset", "street", "q", union)
	b.see(".diagram", "this form within 2s")
	b.see(".lane", "3. ")
}

func TestZonesAreDrawnAndTheCameraCalibrated(t *testing.T) {
	db := street(t)
	s, b := serve(t, db), newTab(t)
	corners := [][2]float64{{0.25, 0.25}, {0.75, 0.25}, {0.75, 0.75}, {0.25, 0.75}}
	clickCorners := func() {
		for _, corner := range corners {
			b.clickAt("canvas.sketching", "", corner[0], corner[1])
		}
	}

	b.open(s, "zones", "dataset", "street")
	b.click(".new-zone", "")
	clickCorners()
	b.press(kb.Enter + "middle" + kb.Enter)
	b.see(".zones", "middle")
	ring := pgtest.Value[[][2]float64](db, "select geometry->'coordinates'->0 from equivocal.list_zones('street') where camera = 'mast'")
	for i, corner := range corners {
		if math.Hypot(ring[i][0]-1280*corner[0], ring[i][1]-720*corner[1]) > 3 {
			t.Errorf("the corners are %v", ring)
		}
	}

	b.click(".new-line", "")
	b.press(strings.Repeat(kb.ArrowUp, 8) + " " + strings.Repeat(kb.ArrowDown, 16) + " " + kb.Enter + "gate" + kb.Enter)
	b.see(".zones", "gate")

	b.click(".calibrate", "")
	clickCorners()
	b.press(kb.Enter + "0\t10\t\t20\t10\t\t20\t0\t\t0\t0" + kb.Enter)
	b.see("aside", "from 4 points")

	b.do(chromedp.Reload())
	b.see(".zones", "middle")
	b.open(s, "ask", "dataset", "street", "q", "Inside(a, 'middle'), Moving(a, 1m/s); Crosses(a, 'gate')")
	b.see(".lane", "crosses")
}

func TestFootageKeepsStepWithTheTracks(t *testing.T) {
	video := still("filmed", "1", "car", 20)
	video.Footage = film(t)
	s, b := serve(t, databaseWith(t, "d", video)), newTab(t)
	const red, blue = 0, 2
	shows := func(channel int) {
		t.Helper()
		b.until("(c => c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data[%d] > 200)(document.querySelector('.screen canvas'))", channel)
	}
	frame := func(n int) {
		t.Helper()
		b.until("document.querySelector('.readout').textContent.endsWith('frame %d')", n)
	}

	b.open(s, "browse", "dataset", "d")
	b.see(".readout", "frame")
	shows(blue)
	shows(red) // it has looped
	b.press(strings.Repeat(kb.ArrowLeft, 20) + strings.Repeat(kb.ArrowRight, 9))
	frame(10)
	shows(red)
	b.press(kb.ArrowRight)
	frame(11)
	shows(blue)

	b.clickAt(".screen canvas", "", 25.0/160, 35.0/90)
	b.see(".picker [aria-pressed=true]", "car 1")
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `<b id="made">it's</b> & ?#/`
	video := still(markup, markup, markup, 20)
	video.Objects[0].Properties = append(video.Objects[0].Properties, tracks.Attribute{Key: markup, Value: markup})
	db := databaseWith(t, markup, video)
	db.Exec("select equivocal.label($1, $1, $1, true), equivocal.set_zone($1, $1, '[[0,0],[90,0],[90,80],[0,80]]')", markup)
	s, b := serve(t, db), newTab(t)
	shows := func(selector string) {
		t.Helper()
		b.see(selector, markup)
		if evaluate[bool](b, "document.getElementById('made') !== null") {
			t.Errorf("markup was made beside %s", selector)
		}
	}

	b.open(s, "")
	b.click(".card", markup)
	shows(".picker")
	b.click(".attributes a", markup)
	shows(".lane")
	b.click("nav a", "Zones")
	shows(".zones")
	b.click("nav a", "Teach")
	b.click(".list a", markup)
	shows("h1")
	b.see(".empty", "No questions are left")

	db.Exec("select equivocal.drop_dataset($1, true)", markup)
	b.click(".brand", "")
	b.see(".empty", "equivocal demo")
}

// The film has ten pictures a second and then far fewer, and the tracks were made on every fifth of a second.
func TestFootageAtAnotherOrUnevenRateShowsTheTrackersPicture(t *testing.T) {
	const pictures = "color=red:s=160x90:r=10:d=1.1[a];color=blue:s=160x90:r=10:d=1[b];[a][b]concat," +
		"setpts='if(lt(N,15),N,15+(N-15)*6)*round(0.1/TB)'"
	for _, name := range []string{"plays.mp4", "converted.mkv"} {
		video := still("filmed", "1", "car", 20)
		video.FPS, video.Footage = 5, filepath.Join(t.TempDir(), name)
		pgtest.Run(t, exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-filter_complex", pictures,
			"-fps_mode", "passthrough", "-pix_fmt", "yuv420p", video.Footage)).OK()
		s, b := serve(t, databaseWith(t, "d", video)), newTab(t)
		shows := func(frame, channel int) {
			t.Helper()
			b.until("document.querySelector('.readout').textContent.endsWith('frame %d')", frame)
			b.until("(c => c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data[%d] > 200)"+
				"(document.querySelector('.screen canvas'))", channel)
		}
		const red, blue = 0, 2
		b.open(s, "browse", "dataset", "d")
		b.see(".readout", "frame")
		b.press(strings.Repeat(kb.ArrowLeft, 20) + strings.Repeat(kb.ArrowRight, 6))
		shows(7, blue)
		b.press(kb.ArrowLeft)
		shows(6, red) // at 1 s, a tenth of a second before the change
	}
}
