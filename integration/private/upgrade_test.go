package private

import (
	"os"
	"path/filepath"
	"testing"

	"equivocal/integration/pgtest"
)

// laterVersion does each thing that docs/operations.md asks of an upgrade script.
const laterVersion = `
	SET LOCAL search_path = pg_catalog, pg_temp;
	ALTER TABLE equivocal.labels ADD note text NOT NULL DEFAULT 'old';
	CREATE TABLE equivocal.remarks (dataset text REFERENCES equivocal.datasets ON DELETE CASCADE);
	SELECT pg_extension_config_dump('equivocal.remarks', '');
	CALL equivocal_internal.prepare_for_restore();
	INSERT INTO equivocal.remarks SELECT dataset FROM equivocal.datasets;
	CREATE OR REPLACE FUNCTION equivocal.bind(dataset text, query text) RETURNS text
	AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c STABLE COST 7;
	UPDATE equivocal.datasets SET version = DEFAULT;`

func TestAnUpgradeKeepsDataAnswersAndAccess(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "home")
	scripts, err := filepath.Glob(in.extension + "/equivocal--?.?.?.sql")
	must(t, err)
	from := scripts[0][:len(scripts[0])-len(".sql")]
	must(t, os.WriteFile(from+"--99.sql", []byte(laterVersion), 0o644))
	must(t, os.WriteFile(from+"--broken.sql", []byte("DELETE FROM equivocal.labels; SELECT 1 / 0;"), 0o644))
	in.sql(`SELECT load('d', 'SELECT f AS frame, id, CASE id WHEN 1 THEN 10 * f ELSE 45 END AS left, 0 AS top, 5 AS w, 5 AS h
			FROM generate_series(0, 9) f, generate_series(1, 2) id'), label('d', 't', 'd', true);
		CREATE ROLE ann; SELECT set_access('ann', 'label')`).OK()
	const find, found = "SELECT steps FROM find('d', 'LeftOf(a, b); RightOf(a, b)') LIMIT 1;", "[[0, 4], [5, 9]]"

	in.sql("ALTER EXTENSION equivocal UPDATE TO broken").Fails("division by zero")
	// The session that upgrades has plans, segments and a cached answer from before.
	in.expect(find+"ALTER EXTENSION equivocal UPDATE TO '99'; SELECT count(*) FROM cached_results JOIN datasets USING (version);"+find, found+"\n0\n"+found)
	in.sql("SELECT set_access(role, level) FROM access_levels").OK()
	const asAnn = "SET ROLE ann; SELECT label('d', 't', 'd', true); SELECT positive, note, dataset FROM labels JOIN remarks USING (dataset);" + find
	const annSees = "\nt|old|d\n" + found
	in.expect(asAnn, annSees)
	in.sql("DROP EXTENSION equivocal").Fails("would delete its datasets")

	dump, url := filepath.Join(in.Folder, "dump"), in.cli("db", "url").OK()
	in.Run(pgtest.Program(t, "pg_dump"), "--format=custom", "--file", dump, url).OK()
	in.sql("SET equivocal.allow_drop = on; DROP SCHEMA equivocal CASCADE; CREATE SCHEMA equivocal; CREATE EXTENSION equivocal VERSION '99'").OK()
	in.Run(pgtest.Program(t, "pg_restore"), "--dbname", url, "--exit-on-error", "--data-only", "--jobs=3", dump).OK()
	in.sql("SELECT set_access('ann', 'label')").OK()
	in.expect(asAnn, annSees)
}
