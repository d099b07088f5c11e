package streetsim

import (
	"math"
	"math/rand/v2"

	"equivocal/internal/calibration"
	"equivocal/tracks"
)

// recorder turns poses into tracks.
type recorder struct {
	options Options
	noise   *rand.Rand
	video   tracks.Video
	index   map[*Actor]int
	driven  []calibration.Pose
}

func newRecorder(options Options, number int) *recorder {
	r := &recorder{options: options, noise: rand.New(rand.NewPCG(^options.Seed, uint64(number))), index: map[*Actor]int{}}
	r.video.Info = tracks.Info{FPS: options.FPS, Width: Width, Height: Height, Moving: options.Moving}
	return r
}

// ride records the pose of the car that carries the camera, and returns the camera.
func (r *recorder) ride(pose calibration.Pose) Camera {
	r.driven = append(r.driven, pose)
	return dashboard(pose)
}

func (r *recorder) shoot(frame int32, camera Camera, actor *Actor, pose calibration.Pose) {
	box, visible := camera.box(pose, actor.Size)
	if !visible {
		return
	}
	for i := range box {
		if r.options.Jitter > 0 {
			box[i] += r.options.Jitter * r.noise.NormFloat64()
		}
		box[i] = math.Round(box[i]*100) / 100 // as trackers write them
	}
	o := r.object(actor)
	o.Frames = append(o.Frames, frame)
	o.X1, o.X2 = append(o.X1, min(box[0], box[2])), append(o.X2, max(box[0], box[2]))
	o.Y1, o.Y2 = append(o.Y1, min(box[1], box[3])), append(o.Y2, max(box[1], box[3]))
	if r.options.Metres {
		calibration.Record(o, pose, actor.Length, actor.Breadth)
	}
}

func (r *recorder) object(actor *Actor) *tracks.Object {
	i, seen := r.index[actor]
	if !seen {
		i = len(r.video.Objects)
		r.index[actor] = i
		properties := []tracks.Attribute{{Key: tracks.Class, Value: actor.Class}}
		if actor.Color != "" {
			properties = append(properties, tracks.Attribute{Key: "color", Value: actor.Color})
		}
		r.video.Objects = append(r.video.Objects, tracks.Object{ID: actor.ID, Properties: properties})
	}
	return &r.video.Objects[i]
}

func (r *recorder) finish(name string) *tracks.Video {
	r.video.Name = name
	if r.options.Moving {
		r.video.Ego = calibration.NewEgo(r.driven)
		calibration.TracePath(&r.video)
	}
	return &r.video
}
