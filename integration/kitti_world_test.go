package integration

import (
	"fmt"
	"maps"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// The worked events of docs/world.md.
const (
	kittiVehicle  = "Or(Car(a), Van(a), Truck(a), Tram(a))"
	kittiNearMiss = kittiVehicle + ", Cyclist(b), GapBelow(a, b, 3m)"
	kittiCutIn    = kittiVehicle + ", AlongPath(a), UpPath(a, 50m), OffPath(a, 2m); AlongPath(a), UpPath(a, 50m), OnPath(a, 1m)"
)

// kittiLabel is a labelled box, read here without the product's help. Places are x + z i, in the camera's frame.
type kittiLabel struct {
	video, id, class string
	frame            int
	centre, facing   complex128
	length, breadth  float64
}

func numberRows(t *testing.T, path, separator string) (cells [][]string, numbers [][]float64) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		row := strings.Split(strings.TrimSpace(line), separator)
		values := make([]float64, len(row))
		for i, cell := range row {
			values[i], _ = strconv.ParseFloat(cell, 64) // a word is 0
		}
		cells, numbers = append(cells, row), append(numbers, values)
	}
	return cells, numbers
}

func kittiLabels(t *testing.T, folder string) (labels []kittiLabel) {
	t.Helper()
	files, err := os.ReadDir(filepath.Join(folder, "label_02"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		video := strings.TrimSuffix(file.Name(), ".txt")
		cells, numbers := numberRows(t, filepath.Join(folder, "label_02", file.Name()), " ")
		for i, n := range numbers {
			labels = append(labels, kittiLabel{video, cells[i][1], cells[i][2], int(n[0]), complex(n[13], n[15]), cmplx.Rect(1, -n[16]), n[12], n[11]})
		}
	}
	return labels
}

func (l kittiLabel) vehicle() bool {
	return slices.Contains([]string{"Car", "Van", "Truck", "Tram"}, l.class)
}

// gapTo walks round the other's edge in steps of about a centimetre.
func (l kittiLabel) gapTo(other kittiLabel) float64 {
	least := math.Inf(1)
	for step := -1.0; step < 1.005; step += 0.01 {
		for _, p := range [][2]float64{{step, 1}, {step, -1}, {1, step}, {-1, step}} {
			local := (other.centre + other.facing*complex(p[0]*other.length/2, p[1]*other.breadth/2) - l.centre) / l.facing
			least = min(least, math.Hypot(max(0, math.Abs(real(local))-l.length/2), max(0, math.Abs(imag(local))-l.breadth/2)))
		}
	}
	return least
}

func TestKITTIInMetres(t *testing.T) { checkKITTI(t, pgtest.SharedFile(t, "data/kitti")) }

// checkKITTI takes a folder in KITTI's layout, in which two vehicles cut in.
func checkKITTI(t *testing.T, folder string) {
	labels := kittiLabels(t, folder)
	db := pgtest.NewDatabase(t)
	db.CLI("import", "kitti", folder).OK()
	unposed := t.TempDir()
	if err := os.CopyFS(filepath.Join(unposed, "label_02"), os.DirFS(filepath.Join(folder, "label_02"))); err != nil {
		t.Fatal(err)
	}
	db.CLI("import", "unposed", unposed).OK()

	t.Run("near-misses", func(t *testing.T) { checkNearMisses(t, db.For(t), labels) })
	t.Run("cut-ins", func(t *testing.T) { checkCutIns(t, db.For(t), labels, folder) })
	t.Run("without poses", func(t *testing.T) {
		db := db.For(t)
		const nearEgo = "select (video, objects, steps)::text from equivocal.find($1, 'Cyclist(a), GapBelow(a, ego, 3m)')"
		if got, want := pgtest.Column[string](db, nearEgo, "unposed"), pgtest.Column[string](db, nearEgo, "kitti"); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("near ego: %q, but with poses %q", got, want)
		}
		for _, query := range []string{"Stopped(a)", "Moving(ego)", "TTC(a, b)", kittiCutIn} {
			db.CLI("find", "unposed", query).Fails("oxts or poses")
		}
	})
}

func checkNearMisses(t *testing.T, db *pgtest.Database, labels []kittiLabel) {
	for query, distance := range map[string]func(a, b kittiLabel) float64{
		kittiVehicle + ", Cyclist(b), Near(a, b, 3m)": func(a, b kittiLabel) float64 { return cmplx.Abs(a.centre - b.centre) },
		kittiNearMiss: kittiLabel.gapTo,
	} {
		var want []string
		for _, b := range labels {
			if b.class != "Cyclist" {
				continue
			}
			for _, a := range labels {
				if a.frame == b.frame && a.video == b.video && a.vehicle() && distance(a, b) < 3 {
					want = append(want, fmt.Sprint(a.video, " ", a.id, " ", b.id, " ", a.frame))
				}
			}
		}
		slices.Sort(want)
		for _, dataset := range []string{"kitti", "unposed"} {
			got := pgtest.Column[string](db, `select concat_ws(' ', video, objects ->> 'a', objects ->> 'b', frame)
				from equivocal.find($1, $2), generate_series(first_frame, last_frame) frame`, dataset, query)
			if slices.Sort(got); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s in %s: got %q, want %q", query, dataset, got, want)
			}
		}
		t.Logf("%s: all %d frames, and no others", query, len(want))
	}
}

func checkCutIns(t *testing.T, db *pgtest.Database, labels []kittiLabel, folder string) {
	tracks := map[string][]kittiLabel{}
	for _, l := range labels {
		if l.vehicle() {
			tracks[l.video+" "+l.id] = append(tracks[l.video+" "+l.id], l)
		}
	}
	kinds, poses := map[string]string{}, map[string][][]float64{}
	for name, track := range tracks {
		first, last := track[0], track[len(track)-1]
		if poses[first.video] == nil {
			_, poses[first.video] = numberRows(t, filepath.Join(folder, "poses", first.video+".txt"), " ")
		}
		world := func(l kittiLabel) complex128 {
			m, x, z := poses[l.video][l.frame], real(l.centre), imag(l.centre)
			return complex(m[0]*x+m[2]*z+m[3], m[8]*x+m[10]*z+m[11])
		}
		switch {
		case cmplx.Abs(world(last)-world(first)) <= 0.1*float64(last.frame-first.frame): // a metre a second
			kinds[name] = "parked"
		case imag(last.facing) < 0:
			kinds[name] = "oncoming"
		default:
			kinds[name] = "same way"
		}
	}
	kindsFound := func(query string) map[string]int {
		counts := map[string]int{}
		for _, name := range pgtest.Column[string](db, "select distinct video || ' ' || (objects ->> 'a') from equivocal.find('kitti', $1)", query) {
			counts[kinds[name]]++
		}
		return counts
	}
	cutIns := kindsFound(kittiCutIn)
	t.Logf("cut-ins: %v; by plain lateral offset: %v", cutIns,
		kindsFound(kittiVehicle+", Or(ToLeftOf(a, ego, 2m), ToRightOf(a, ego, 2m)); InLine(a, ego, 1m)"))
	if !maps.Equal(cutIns, map[string]int{"same way": 2}) {
		t.Errorf("cut-ins: %v", cutIns)
	}

	var seen, stopped int
	for _, row := range pgtest.Column[string](db, `select video || ' ' || (objects ->> 'a') || '=' || last_frame - first_frame + 1
		from equivocal.find('kitti', 'Stopped(a)')`) {
		if name, frames, _ := strings.Cut(row, "="); kinds[name] == "parked" {
			n, _ := strconv.Atoi(frames)
			stopped += n
		}
	}
	for name, kind := range kinds {
		if kind == "parked" {
			seen += len(tracks[name])
		}
	}
	if t.Logf("parked vehicles are Stopped in %d of their %d frames", stopped, seen); float64(stopped) < 0.95*float64(seen) {
		t.Error("that is under 95%")
	}
}
