package engine

import "testing"

func TestAnotherBuildSharesNoCachedAnswer(t *testing.T) {
	d := &dataset{name: "d"}
	before := d.digest("find")
	defer func(was string) { build = was }(build)
	if build += "1"; d.digest("find") == before {
		t.Error("the key does not depend on the build")
	}
}
