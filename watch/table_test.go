package watch

import (
	"errors"
	"strings"
	"testing"

	"equivocal/fault"
)

func TestAReplicaIdentityMustPlaceABoxAndBePublishable(t *testing.T) {
	full, keyed := leaf{Name: "f", Full: true}, leaf{Name: "k", Identity: []string{"id", "frame", "x"}}
	serial := leaf{Name: "s", Identity: []string{"id"}}
	stored, virtual := column{Name: "area", Generated: true}, column{Name: "area", Generated: true, Virtual: true}
	const useKey = `make ("frame", "id") its primary key`
	for _, c := range []struct {
		column column
		leaves []leaf
		hint   string
	}{
		{stored, []leaf{full, keyed}, ""},
		{stored, []leaf{keyed, serial}, "run: ALTER TABLE s REPLICA IDENTITY FULL;"},
		{virtual, []leaf{keyed}, ""},
		{virtual, []leaf{keyed, full}, useKey},
		{virtual, []leaf{serial}, useKey},
	} {
		d := definition{Columns: []column{c.column}, Leaves: c.leaves}
		err := d.checkIdentity([]string{"frame", "id"})
		refusal, refused := errors.AsType[*fault.Error](err)
		if refused != (c.hint != "") || refused && !strings.HasPrefix(refusal.Hint, c.hint) {
			t.Errorf("%+v: got %v", d, err)
		}
	}
}
