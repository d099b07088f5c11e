package ingest

import (
	"fmt"
	"testing"

	"equivocal/tracks"
)

func TestAPropertyReplacesOnlyTheStatesOfItsKey(t *testing.T) {
	o := tracks.Object{States: []tracks.State{
		{Attribute: tracks.Attribute{Key: "Color", Value: "red"}},
		{Attribute: tracks.Attribute{Key: "light", Value: "on"}},
	}}
	SetProperty(&o, "color", "blue")
	same(t, "attributes", fmt.Sprint(o.Properties, o.States), "[{color blue}] [{{light on} []}]")
}
