package engine

import (
	"equivocal/fault"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// orZero reads an argument that may be NULL.
func orZero[T any](argument *T) (value T) {
	if argument != nil {
		value = *argument
	}
	return value
}

// footageArgs are the optional arguments width, height and fps.
type footageArgs struct {
	width, height *int
	fps           *float64
}

// info checks them, and gives zero for those left out.
func (a footageArgs) info() (tracks.Info, error) {
	info := tracks.Info{Width: orZero(a.width), Height: orZero(a.height), FPS: orZero(a.fps)}
	switch {
	case (a.width == nil) != (a.height == nil):
		return info, fault.New(fault.BadValue, "a frame size needs both width and height")
	case a.width != nil && (info.Width < 1 || info.Height < 1):
		return info, fault.New(fault.BadValue, "invalid frame size %dx%d", info.Width, info.Height)
	case a.fps != nil && !(info.FPS > 0 && info.FPS <= scene.MaxFPS):
		return info, fault.New(fault.BadValue, "invalid frame rate %v", info.FPS).WithHint("give one above 0, up to %d", scene.MaxFPS)
	}
	return info, nil
}

// orNull returns the zero value as NULL.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// datasetFromArgs opens the dataset that the first argument names, and reads those that follow.
func datasetFromArgs(c *pgcall.Call, others ...any) (*dataset, error) {
	var name string
	if err := c.Args(append([]any{&name}, others...)...); err != nil {
		return nil, err
	}
	return openDataset(c, name)
}
