package watch

import (
	"cmp"
	"strings"

	"equivocal/internal/hint"
	"equivocal/internal/ingest/manifest"
	"equivocal/internal/store"
	"equivocal/internal/walltime"
)

// forgetNamedCamera clears a camera that came from a video's rows, before those change.
func forgetNamedCamera(row *store.Video) {
	if camera, _ := cameraOf(row); camera == row.Camera {
		row.Camera = ""
	}
}

// giveCameras settles the camera of each video that a round has changed and that has none yet.
func (b *batch) giveCameras(videos []*video) error {
	given, err := b.settings.manifest()
	if err != nil {
		return err
	}
	for _, v := range videos {
		camera, named := cameraOf(&v.row)
		if !named && v.row.Camera == "" {
			fields, _ := given.Of(v.row.Name) // a name that does not fit the pattern says nothing
			camera = cmp.Or(fields[manifest.Camera], b.settings.Camera)
		}
		v.row.Camera = cmp.Or(v.row.Camera, camera)
		b.rebind = b.rebind || v.row.Camera != v.lastCamera
	}
	return nil
}

// manifest reads the names of videos.
func (s *Settings) manifest() (*manifest.Manifest, error) {
	if s.NamePattern == "" {
		return &manifest.Manifest{}, nil
	}
	pattern, err := walltime.ParsePattern(s.NamePattern)
	return &manifest.Manifest{Pattern: pattern}, err
}

// cameraOf returns, as an import does, the camera that all of a video's objects name, and whether any names one.
func cameraOf(row *store.Video) (camera string, named bool) {
	for key, values := range row.Facts[store.Property] {
		if !strings.EqualFold(key, "camera") {
			continue
		}
		for value, objects := range values {
			named = true
			if objects == row.Objects {
				camera = cmp.Or(camera, value)
			}
		}
	}
	return camera, named
}

// noteLackOfCameras tells of new videos that have no camera, where others of the watch do.
func (b *batch) noteLackOfCameras() error {
	var lacking []string
	for _, name := range b.added {
		if v := b.videos[name]; v != nil && v.row.Camera == "" {
			lacking = append(lacking, name)
		}
	}
	if lacking == nil {
		return nil
	}
	var other string
	return b.query(func() error {
		b.notes.say("warning: video %q has no camera, and so not the zones or calibration of camera %q; "+
			"give the watch one with %s, or the table a column named camera",
			lacking[0], other, hint.Either("Settings.Camera", "--camera"))
		return nil
	}, []any{&other},
		"select camera from equivocal.videos where dataset = $1 and growing and camera is not null limit 1", b.Dataset)
}
