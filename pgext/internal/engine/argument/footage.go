// Package argument reads the arguments that several SQL functions share.
package argument

import (
	"equivocal/fault"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// Footage is the optional arguments width, height and fps.
type Footage struct {
	Width, Height *int
	FPS           *float64
}

// Info checks them, and gives zero for those left out.
func (a Footage) Info() (tracks.Info, error) {
	info := tracks.Info{Width: pgcall.OrZero(a.Width), Height: pgcall.OrZero(a.Height), FPS: pgcall.OrZero(a.FPS)}
	switch {
	case (a.Width == nil) != (a.Height == nil):
		return info, fault.New(fault.BadValue, "a frame size needs both width and height")
	case a.Width != nil && (info.Width < 1 || info.Height < 1):
		return info, fault.New(fault.BadValue, "invalid frame size %dx%d", info.Width, info.Height)
	case a.FPS != nil && !(info.FPS > 0 && info.FPS <= scene.MaxFPS):
		return info, fault.New(fault.BadValue, "invalid frame rate %v", info.FPS).
			WithHint("give one above 0, up to %d", scene.MaxFPS)
	}
	return info, nil
}
