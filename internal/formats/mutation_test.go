package formats

import (
	"math/rand/v2"
	"strings"
	"testing"

	"equivocal/internal/ingest"
	"equivocal/internal/segment"
)

// A damaged table is refused, or else gives videos that can be stored. It never causes a panic.
func TestDamagedLayouts(t *testing.T) {
	tables := []string{
		"scorer,n,n,n,n,n,n\nindividuals,a,a,a,b,b,b\nbodyparts,nose,nose,nose,nose,nose,nose\n" +
			"coords,x,y,likelihood,x,y,likelihood\n0,10,20,0.9,30,40,0.9\n1,11,21,0.9,31,41,0.1\n",
		"seconds,x1,y1,x2,y2,x3,y3\n0,1,2,3,4,5,6\n0.04,1,2,nan,nan,5,6\n0.11,1,2,3,4,5,6\n",
		"# made\n# time id x_m y_m yaw length width\n0 1 1 2 0.1 4 2\n0.1 1 3 2 0.1 4 2\n0.1 av 9 9 3 4 2\n",
		"timestamp,id,lat,lon,course\n2026-05-04T08:00:00Z,1,50,8,90\n2026-05-04T08:00:01Z,1,50,8.001,90\n",
		"camera,frame,id,polygon,keypoints\n,,,(px),\na,0,1,1 2 9 2 5 8,3 4 0.9\nb,0,1,1 2 9 2 5 8,3 4 0.9\n",
		"2 0.2 0.4 0.1 0.2 0.21 0.42 0.9 7\n2 0.6 0.4 0.1 0.2 0.61 0.42 0.9 8\n",
		"car 4 0.0 0 0.0 100.0 200.0 180.0 250.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.9\n",
	}
	pieces := []string{"", ",", "\n", " ", "#", "# ", "\"", "nan", "-1", "1e300", "x", "y", "0", ":", "inf", "é", "[", "_"}
	random := rand.New(rand.NewPCG(7, 17))
	units := []ingest.Units{"", "", ingest.Pixels, ingest.Feet, ingest.Degrees}
	for range 400 {
		table := tables[random.IntN(len(tables))]
		for range 1 + random.IntN(3) {
			from := random.IntN(len(table))
			to := min(len(table), from+random.IntN(4)*random.IntN(4))
			table = table[:from] + pieces[random.IntN(len(pieces))] + table[to:]
		}
		j := job{ingest: ingest.Options{Width: 640, Height: 480, Units: units[random.IntN(len(units))]}}
		r := j.paths(t, folder(t, "a_1.txt", table, "a_2.txt", table))
		if r.err != nil && strings.Contains(r.err.Error(), "runtime error") {
			t.Fatalf("%q: %v", table, r.err)
		}
		for _, video := range r.videos {
			if err := segment.Check(video); err != nil {
				t.Fatalf("%q: %v", table, err)
			}
		}
	}
}
