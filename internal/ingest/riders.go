package ingest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"equivocal/tracks"
)

var (
	riderClasses = strings.Fields("person pedestrian people rider person_on_vehicle")
	// riddenClasses gives what a rider becomes, by the class of what is ridden.
	riddenClasses = map[string]string{"bicycle": "cyclist", "bike": "cyclist", "motorcycle": "motorcyclist", "motorbike": "motorcyclist", "motor": "motorcyclist"}
)

// shortestRide is in frames.
const shortestRide = 3

type pairing struct{ person, bike int }

// mergeRiders gives each rider the box around both, and takes the ridden frames from the bicycle. It returns the number of riders.
func mergeRiders(video *tracks.Video) int {
	rides := findRides(video)
	under := map[int]map[int32]boxAt{} // by person and frame
	taken := map[int]map[int32]bool{}  // by bike and frame
	heirs := map[int]int{}
	for _, pair := range slices.SortedFunc(maps.Keys(rides), func(a, b pairing) int { return cmp.Or(a.person-b.person, a.bike-b.bike) }) {
		ride := rides[pair]
		if !isRide(&video.Objects[pair.person], ride) {
			continue
		}
		if under[pair.person] == nil {
			under[pair.person] = map[int32]boxAt{}
		}
		if taken[pair.bike] == nil {
			taken[pair.bike], heirs[pair.bike] = map[int32]bool{}, pair.person
		}
		for i := ride[0].i; i <= ride[len(ride)-1].i; i++ {
			bike := boxAt{ride[0].Object, i}
			under[pair.person][bike.frame()], taken[pair.bike][bike.frame()] = bike, true
		}
	}
	var walkers []tracks.Object
	ids := video.ObjectsByID()
	for _, person := range slices.Sorted(maps.Keys(under)) {
		rider, walker := mount(&video.Objects[person], under[person])
		if video.Objects[person] = rider; len(walker.Frames) > 0 {
			for _, used := ids[walker.ID]; used; _, used = ids[walker.ID] {
				walker.ID += "-on-foot"
			}
			walkers, ids[walker.ID] = append(walkers, walker), -1
		}
	}
	for bike, frames := range taken {
		rest := part(&video.Objects[bike], func(frame int32) bool { return !frames[frame] })
		if video.Objects[bike] = rest; len(rest.Frames) >= shortestRide {
			delete(heirs, bike)
		} else {
			video.Objects[bike] = tracks.Object{}
		}
	}
	video.Objects = append(video.Objects, walkers...)
	dropEmptied(video, heirs)
	return len(under)
}

// findRides lists the boxes of each bike on which each person sits, in order of frame.
func findRides(video *tracks.Video) map[pairing][]boxAt {
	type placed struct{ object, i int }
	people := map[int32][]placed{}
	for object, o := range video.Objects {
		if slices.Contains(riderClasses, strings.ToLower(o.Property(tracks.Class))) {
			for i, frame := range o.Frames {
				people[frame] = append(people[frame], placed{object, i})
			}
		}
	}
	rides := map[pairing][]boxAt{}
	for object := range video.Objects {
		if becomes(&video.Objects[object]) == "" {
			continue
		}
		for _, bike := range boxesOf(&video.Objects[object]) {
			nearest, least := -1, 1.0
			for _, person := range people[bike.frame()] {
				if offset := seatOffset(boxAt{&video.Objects[person.object], person.i}, bike); offset < least {
					nearest, least = person.object, offset
				}
			}
			if pair := (pairing{nearest, object}); nearest >= 0 {
				rides[pair] = append(rides[pair], bike)
			}
		}
	}
	return rides
}

func becomes(bike *tracks.Object) string {
	return riddenClasses[strings.ToLower(bike.Property(tracks.Class))]
}

// seatOffset is how far a person is from the middle of a bike: below 1 if they could be sitting on it.
func seatOffset(person, bike boxAt) float64 {
	const slack = 0.15 // of the bike's height, by which a foot may reach below it
	feet, top, bottom := person.Y2[person.i], bike.Y1[bike.i], bike.Y2[bike.i]
	if person.Y1[person.i] >= top || feet <= top || feet > bottom+slack*bike.height() || person.height() > 3*bike.height() {
		return 1
	}
	x, _ := person.centre()
	middle, _ := bike.centre()
	return max(x-middle, middle-x) / (bike.width() / 2)
}

// isRide is true if the person stays on the bike for most of the time that both are seen, or while it goes twice its own size.
func isRide(person *tracks.Object, ride []boxAt) bool {
	first, last := ride[0], ride[len(ride)-1]
	both := overlap(lifetime(person), lifetime(first.Object))
	start, _ := slices.BinarySearch(first.Frames, both.First)
	end, _ := slices.BinarySearch(first.Frames, both.Last+1)
	if len(ride) >= min(shortestRide, len(first.Frames)) && 4*len(ride) >= 3*(end-start) {
		return true
	}
	x1, y1 := first.centre()
	x2, y2 := last.centre()
	return len(ride) >= shortestRide && 2*len(ride) > last.i-first.i && math.Hypot(x2-x1, y2-y1) > 2*max(first.width(), first.height())
}

// mount returns a person as a rider, and what is left of them on foot where that is more than a detector's missing the bike.
func mount(person *tracks.Object, bikes map[int32]boxAt) (rider, walker tracks.Object) {
	frames := slices.Sorted(maps.Keys(bikes))
	riding := func(frame int32) bool { return frames[0] <= frame && frame <= frames[len(frames)-1] }
	rider, walker = part(person, riding), part(person, func(frame int32) bool { return !riding(frame) })
	if len(walker.Frames) <= len(rider.Frames)/2 {
		rider, walker = part(person, func(int32) bool { return true }), tracks.Object{}
	}
	SetProperty(&rider, tracks.Class, becomes(bikes[frames[0]].Object))
	for i, frame := range rider.Frames {
		if bike, ridden := bikes[frame]; ridden {
			rider.X1[i], rider.Y1[i] = min(rider.X1[i], bike.X1[bike.i]), min(rider.Y1[i], bike.Y1[bike.i])
			rider.X2[i], rider.Y2[i] = max(rider.X2[i], bike.X2[bike.i]), max(rider.Y2[i], bike.Y2[bike.i])
		}
	}
	return rider, walker
}
