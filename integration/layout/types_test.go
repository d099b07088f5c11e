package layout_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"
)

func TestCallersCanNameEveryExposedType(t *testing.T) {
	c := exposure{t: t, aliased: map[*types.TypeName]bool{}, seen: map[*types.Named]bool{}}
	var exported []types.Object
	for _, p := range publicPackages(t) {
		for _, name := range p.Scope().Names() {
			if token.IsExported(name) {
				exported = append(exported, p.Scope().Lookup(name))
			}
		}
	}
	for _, object := range exported {
		named, isNamed := types.Unalias(object.Type()).(*types.Named)
		if _, isType := object.(*types.TypeName); isType && isNamed {
			c.aliased[named.Obj()] = true
		}
	}
	for _, object := range exported {
		c.check(object.Pkg().Name()+"."+object.Name(), object.Type())
	}
}

// publicPackages loads those that another module can import.
func publicPackages(t *testing.T) []*types.Package {
	var paths []string
	for _, p := range list(t, module+"...") {
		if p.Name != "main" && len(p.GoFiles) > 0 && !isInternal(p.ImportPath) {
			paths = append(paths, p.ImportPath)
		}
	}
	exports := map[string]string{}
	for _, p := range list(t, append([]string{"-export", "-deps"}, paths...)...) {
		exports[p.ImportPath] = p.Export
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	var packages []*types.Package
	for _, path := range paths {
		p, err := loader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// exposure follows all that a caller can reach from a public name: parameters, results, fields and methods.
type exposure struct {
	t       *testing.T
	aliased map[*types.TypeName]bool // has a public name, its own or an alias
	seen    map[*types.Named]bool
}

func (c exposure) check(route string, exposed types.Type) {
	switch exposed := types.Unalias(exposed).(type) {
	case *types.Named:
		c.checkNamed(route, exposed)
	case *types.Map:
		c.check(route, exposed.Key())
		c.check(route, exposed.Elem())
	case interface{ Elem() types.Type }: // pointers, slices, arrays and channels
		c.check(route, exposed.Elem())
	case *types.Signature:
		c.check(route, exposed.Params())
		c.check(route, exposed.Results())
	case *types.Tuple:
		for variable := range exposed.Variables() {
			c.check(route, variable.Type())
		}
	case *types.Interface:
		c.checkMethods(route, exposed)
	case *types.Struct:
		for field := range exposed.Fields() {
			if field.Exported() {
				c.check(route+"."+field.Name(), field.Type())
			} else if field.Embedded() { // only for the fields that it promotes
				c.check(route, withoutPointer(field.Type()).Underlying())
			}
		}
	}
}

func (c exposure) checkNamed(route string, named *types.Named) {
	for argument := range named.TypeArgs().Types() {
		c.check(route, argument)
	}
	name := named.Obj()
	if c.seen[named] || name.Pkg() == nil || !strings.HasPrefix(name.Pkg().Path(), module) {
		return
	}
	c.seen[named] = true
	if !c.aliased[name] {
		c.t.Errorf("%s exposes %s, which callers cannot name", route, named)
		return
	}
	c.check(route, named.Underlying())
	c.checkMethods(route, types.NewPointer(named))
}

func (c exposure) checkMethods(route string, receiver types.Type) {
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			c.check(route+"."+method.Obj().Name(), method.Type())
		}
	}
}

func withoutPointer(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
