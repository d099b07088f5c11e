package engine

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/sqlpredicate"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
	"equivocal/tracks"
)

// definition is a row of equivocal.defined_predicates.
type definition struct {
	sqlpredicate.Predicate
	searchPath []string
	owner      string
	ownerID    uint32 // 0 if that role is gone, or may no longer read the boxes
	// digest stands for the expression and the functions that it calls, as they are now.
	// A segment's column defined lists the digests of the answers that it holds.
	digest string
}

func indexOfDefinition(definitions []definition, name string) int {
	return slices.IndexFunc(definitions, func(def definition) bool { return tracks.SameName(def.Name, name) })
}

// definitions reads the dataset's user-defined predicates, in order of name.
func (d *dataset) definitions() ([]definition, error) {
	var all []definition
	for row, err := range d.call.Query(`select name, objects, expression, search_path, owner::text, coalesce(r.oid::bigint, 0), defined_at
		from equivocal.defined_predicates p left join pg_roles r on (r.oid, r.rolname) = (p.owner_id, p.owner)
			and has_table_privilege(r.oid, 'equivocal.segments'::regclass, 'select')
		where dataset = $1 order by name`, d.name) {
		var def definition
		var definedAt time.Time
		if err == nil {
			err = row.Scan(&def.Name, &def.Objects, &def.Expression, &def.searchPath, &def.owner, &def.ownerID, &definedAt)
		}
		if err != nil {
			return nil, err
		}
		functions, err := def.functions(d.call)
		if err != nil {
			return nil, err
		}
		// Segments store the digest, so this text is part of the format.
		digest := sha256.Sum256(fmt.Appendf(nil, "defined.Predicate{Name:%q, Objects:%d, Expression:%q} %q %d %q",
			def.Name, def.Objects, def.Expression, def.searchPath, definedAt.UnixMicro(), functions))
		def.digest = base64.RawURLEncoding.EncodeToString(digest[:8])
		all = append(all, def)
	}
	return all, nil
}

// functions returns the source of every function that the expression may call, directly or through another.
func (def definition) functions(c *pgcall.Call) (sources []string, err error) {
	for found := -1; len(sources) > found && err == nil; {
		found = len(sources)
		words := slices.Concat(def.searchPath, sqlpredicate.Words(def.Expression+"\n"+strings.Join(sources, "\n")))
		slices.Sort(words)
		err = c.QueryRow("select array(select equivocal_internal.function_sources($1))", slices.Compact(words)).Scan(&sources)
	}
	return sources, err
}

// runner runs statements with the rights and search path of the definition's owner.
func (def definition) runner(c *pgcall.Call) sqlpredicate.Run {
	path := "pg_catalog"
	for _, schema := range def.searchPath {
		path += ", " + sqlgen.Identifier(schema)
	}
	return func(p sqlpredicate.Predicate, arguments []any) (tuples []byte, err error) {
		if def.ownerID == 0 {
			return nil, fault.New(fault.Denied, "its owner, role %q, is gone or may no longer read the dataset", def.owner)
		}
		err = c.QueryAs(def.ownerID, path+", pg_temp", p.Statement(), arguments...).Scan(&tuples)
		return tuples, err
	}
}

// withDefinitions returns a copy of a catalog that has the user-defined predicates. That
// copy is never kept, since a function can be replaced without a new version of the dataset.
func (d *dataset) withDefinitions(catalog *predicate.Catalog) (*predicate.Catalog, error) {
	if none, _ := kept[bool](d, "no definitions"); none {
		return catalog, nil
	}
	definitions, err := d.definitions()
	if err != nil {
		return nil, err
	}
	if len(definitions) == 0 {
		keep(d, "no definitions", true, 0)
		return catalog, nil
	}
	lists, ok := kept[[]string](d, "digest lists")
	if !ok {
		if lists, err = d.digestLists(); err != nil {
			return nil, err
		}
		keep(d, "digest lists", lists, 0)
	}
	extended := *catalog
	extended.Defined = map[string]int{}
	for _, def := range definitions {
		if slices.ContainsFunc(lists, def.missingFrom) {
			extended.Outdated = append(extended.Outdated, def.Name)
		} else {
			extended.Defined[def.Name] = def.Objects
		}
	}
	return &extended, nil
}

// digestLists returns the values of segments.defined.
func (d *dataset) digestLists() (lists []string, err error) {
	if d.parts != nil {
		each, err := askDigests.ofShards(d, struct{}{})
		return slices.Concat(each...), err
	}
	err = d.call.QueryRow("select array(select distinct defined from "+d.rows()+")", d.name).Scan(&lists)
	return lists, err
}

func (def definition) missingFrom(digests string) bool { return !strings.Contains(digests, def.digest) }
