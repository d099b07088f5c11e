package watch

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// definition is all that decides which rows a table gives, and how they are spelled.
type definition struct {
	OID      uint32   `json:"oid,string"`
	Name     string   `json:"name"` // quoted, with its schema
	Kind     string   `json:"kind"`
	Inherits bool     `json:"inherits"` // tables that are not partitions inherit from it
	Columns  []column `json:"columns"`
	Leaves   []leaf   `json:"leaves"` // the table itself, or its partitions
	Spelling []string `json:"spelling"`
	Revision string   `json:"revision"`
}

type column struct {
	Name      string `json:"name"`
	Type      uint32 `json:"type,string"`
	Modifier  int32  `json:"modifier"`
	Generated bool   `json:"generated"`
	Virtual   bool   `json:"virtual,omitzero"` // generated, and not stored
}

type leaf struct {
	OID      uint32   `json:"oid,string"`
	Name     string   `json:"name"`
	Logged   bool     `json:"logged"`
	Full     bool     `json:"full"`     // the replica identity is the whole row
	Identity []string `json:"identity"` // or else these columns
}

// marksSQL lists the catalog rows of a table t that change with any statement that alters its values without
// logging them as rows. A row's xmin tells even of a change that was undone, and no VACUUM or ANALYZE alters it.
const marksSQL = `(
	with recursive types (oid) as (
		select t.reltype
		union
		select part from types join pg_type y using (oid), unnest(array[y.typbasetype, y.typelem]
			|| array(select atttypid from pg_attribute where attrelid = y.typrelid and attnum > 0)
			|| array(select rngsubtype from pg_range where y.oid in (rngtypid, rngmultitypid))) part)
	-- The columns, and the fields of their types.
	select concat_ws(' ', attrelid, attnum, a.xmin), age(a.xmin) from types join pg_type y using (oid)
	join pg_attribute a on attrelid = y.typrelid and attnum > 0
	union all
	select concat_ws(' ', e.oid, e.xmin), age(e.xmin) from types join pg_enum e on enumtypid = types.oid
	union all
	-- A partition may be detached or unlogged for a while. The latter gives it a new file and a new TOAST table,
	-- where VACUUM FULL and CLUSTER give it only the file.
	select concat_ws(' ', c.oid, i.xmin, coalesce(nullif(reltoastrelid, 0), relfilenode)),
		least(age(i.xmin), age(c.xmin))
	from pg_partition_tree(t.oid) p join pg_class c on c.oid = p.relid join pg_inherits i on inhrelid = c.oid
	where p.level > 0) marks (mark, age)`

const definitionSQL = `
select jsonb_build_object(
	'oid', t.oid::text, 'name', t.relnamespace::regnamespace || '.' || quote_ident(t.relname), 'kind', t.relkind,
	'inherits', t.relkind = 'r' and exists (select from pg_inherits where inhparent = t.oid),
	'columns', (select jsonb_agg(jsonb_build_object(
			'name', attname, 'type', atttypid::text, 'modifier', atttypmod,
			'generated', attgenerated <> '', 'virtual', attgenerated = 'v') order by attnum)
		from pg_attribute where attrelid = t.oid and attnum > 0 and not attisdropped),
	'leaves', (select jsonb_agg(jsonb_build_object(
			'oid', l.oid::text, 'name', l.relnamespace::regnamespace || '.' || quote_ident(l.relname),
			'logged', l.relkind = 'r' and l.relpersistence = 'p', 'full', l.relreplident = 'f',
			'identity', (select jsonb_agg(attname order by attnum) from pg_index i join pg_attribute on attrelid = indrelid
				where i.indexrelid = pg_get_replica_identity_index(l.oid) and attnum = any (i.indkey[:i.indnkeyatts - 1]))) order by l.oid)
		from pg_class l where l.relkind <> 'p' and l.oid = any (t.oid || array(select relid::oid from pg_partition_tree(t.oid)))),
	'revision', (select encode(sha256(convert_to(string_agg(mark, ',' order by mark collate "C"), 'UTF8')), 'hex')
		from ` + marksSQL + `),
	'spelling', array(select current_setting(name) from unnest('{TimeZone,DateStyle,IntervalStyle,extra_float_digits,bytea_output,lc_monetary}'::text[]) name))
from pg_class t where t.oid = $1::text::regclass`

func readDefinition(ctx context.Context, conn *pgx.Conn, name string) (d definition, err error) {
	err = conn.QueryRow(ctx, definitionSQL, name).Scan(&d)
	return d, err
}

// adoptRevisions fills in the revisions of a table that 0.1.0 copied, if nothing has changed since it was published.
func (s *session) adoptRevisions(ctx context.Context, now definition, publication string) error {
	var unchanged bool
	err := s.conn.QueryRow(ctx, `select exists (
		select from pg_publication pub join pg_publication_rel r on r.prpubid = pub.oid
		join pg_class t on t.oid = r.prrelid
		where pub.pubname = $1 and t.oid = $2 and pub.xmin = r.xmin
			and age(pub.xmin) <= all (select age from `+marksSQL+`))`, s.slot, now.OID).Scan(&unchanged)
	if err != nil || !unchanged {
		return err
	}
	s.table.Definition.Revision, s.table.Publication = now.Revision, publication
	_, err = s.conn.Exec(ctx, "update equivocal.watches set copied = $2 where dataset = $1", s.Dataset, s.table)
	return err
}
