package private

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

func TestUpgradedSchemaEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	fresh := installWithReleased(t).main()
	old := fresh.releasedSibling("old")
	// The table of a part is made by the extension, but is no member of it.
	const addPart = "INSERT INTO parts VALUES ('d000000000000_one', 'theirs', 'elsewhere')"
	fresh.sql(addPart).OK()
	old.sql(addPart).OK()
	script := filepath.Join(pgtest.Root(), "integration/private/testdata/schema.sql")
	describe := func(d database) string { return d.psql("-f", script).OK() }
	want := describe(fresh)
	if describe(old) == want {
		t.Fatal("the description does not tell the versions apart")
	}
	old.sql(update).OK()
	wantSameLines(t, "a change to sql/parts is missing from the upgrade script", describe(old), want)
}

func TestUpgradeLeadsToTheVersionThatIsPublished(t *testing.T) {
	meta, err := os.ReadFile(filepath.Join(pgtest.Root(), "META.json"))
	must(t, err)
	if n := strings.Count(string(meta), `"version": "`+client.Version+`"`); n != 2 {
		t.Errorf("META.json names %s %d times, want it for the distribution and the extension", client.Version, n)
	}
}
