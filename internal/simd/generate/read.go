package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

type kind int

const (
	operation kind = iota
	number
	column
	fixed
	array // a pointer to one, or with an offset its element
)

type parameter struct {
	name, goType string
	kind         kind
}

// value is a node of a kernel's graph. Equal ones are one pointer.
type value struct {
	kind     kind
	op       string
	operands [3]*value
	argument int    // which parameter it is
	bits     uint64 // of a number, or the offset of an element
	isTruth  bool
}

type kernel struct {
	name       string
	parameters []parameter
	results    []*value
}

func (k *kernel) isTest() bool { return k.results[0].isTruth }

// reader follows a function's statements, with the functions that it calls put in place.
type reader struct {
	files     *token.FileSet
	info      types.Info
	functions map[string]*ast.FuncDecl
	values    map[value]*value
	err       error
}

type scope map[string]*value

// Import stands in for every package, since only constants are asked of the type checker.
func (r *reader) Import(importPath string) (*types.Package, error) {
	imported := types.NewPackage(importPath, path.Base(importPath))
	pi := constant.MakeFromLiteral("3.14159265358979323846264338327950288419716939937510582097494459", token.FLOAT, 0)
	imported.Scope().Insert(types.NewConst(0, imported, "Pi", types.Typ[types.UntypedFloat], pi))
	imported.Scope().Insert(types.NewTypeName(0, imported, "Fixed", types.Typ[types.Float64]))
	imported.MarkComplete()
	return imported, nil
}

func readKernels(folder string) (packageName string, kernels []*kernel, err error) {
	r := reader{
		files: token.NewFileSet(), info: types.Info{Types: map[ast.Expr]types.TypeAndValue{}},
		functions: map[string]*ast.FuncDecl{}, values: map[value]*value{},
	}
	names, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return "", nil, err
	}
	var files []*ast.File
	isTest := func(name string) bool { return strings.HasSuffix(name, "_test.go") }
	for _, name := range slices.DeleteFunc(names, isTest) {
		file, err := parser.ParseFile(r.files, name, nil, parser.ParseComments)
		if err != nil {
			return "", nil, err
		}
		files, packageName = append(files, file), file.Name.Name
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil {
				r.functions[f.Name.Name] = f
			}
		}
	}
	_, _ = (&types.Config{Importer: &r, Error: func(error) {}}).Check(packageName, r.files, files, &r.info)
	isMark := func(c *ast.Comment) bool { return c.Text == "//simd:kernel" }
	for _, name := range slices.Sorted(maps.Keys(r.functions)) {
		if f := r.functions[name]; f.Doc != nil && slices.ContainsFunc(f.Doc.List, isMark) {
			kernels = append(kernels, r.kernel(f))
		}
	}
	return packageName, kernels, r.err
}

func (r *reader) kernel(f *ast.FuncDecl) *kernel {
	k := &kernel{name: f.Name.Name}
	var arguments []*value
	for _, field := range f.Type.Params.List {
		p := parameter{goType: types.ExprString(field.Type), kind: array}
		switch p.goType {
		case "float64":
			p.kind = column
		case "simd.Fixed":
			p.kind, p.goType = fixed, "float64"
		}
		for _, name := range field.Names {
			p.name = name.Name
			arguments = append(arguments, r.intern(value{kind: p.kind, argument: len(arguments)}))
			k.parameters = append(k.parameters, p)
		}
	}
	k.results = r.call(f, arguments)
	return k
}

func (r *reader) call(f *ast.FuncDecl, arguments []*value) []*value {
	names := scope{}
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			names[name.Name], arguments = arguments[0], arguments[1:]
		}
	}
	return r.run(f.Body.List, names)
}

// run returns what the statements do, or nil if they reach their end. Both ways of an if are worked out.
func (r *reader) run(statements []ast.Stmt, names scope) []*value {
	for i, statement := range statements {
		switch s := statement.(type) {
		case *ast.DeclStmt: // of constants
		case *ast.ReturnStmt:
			return r.all(s.Results, names)
		case *ast.AssignStmt:
			if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
				return r.refuse(s)
			}
			for i, assigned := range r.all(s.Rhs, names) {
				names[types.ExprString(s.Lhs[i])] = assigned
			}
		case *ast.IfStmt:
			if s.Init != nil || s.Else != nil {
				return r.refuse(s)
			}
			condition, inner := r.read(s.Cond, names)[0], maps.Clone(names)
			if early := r.run(s.Body.List, inner); early != nil {
				late := r.run(statements[i+1:], names)
				for j := range late {
					late[j] = r.choose(condition, early[j], late[j])
				}
				return late
			}
			for name := range names {
				names[name] = r.choose(condition, inner[name], names[name])
			}
		default:
			return r.refuse(s)
		}
	}
	return nil
}

func (r *reader) all(expressions []ast.Expr, names scope) (values []*value) {
	for _, e := range expressions {
		values = append(values, r.read(e, names)...)
	}
	return values
}

func (r *reader) read(expression ast.Expr, names scope) []*value {
	if known := r.info.Types[expression].Value; known != nil {
		nearest, _ := constant.Float64Val(known)
		return []*value{r.number(math.Float64bits(nearest))}
	}
	switch e := expression.(type) {
	case *ast.ParenExpr:
		return r.read(e.X, names)
	case *ast.Ident:
		if names[e.Name] != nil {
			return []*value{names[e.Name]}
		}
	case *ast.IndexExpr:
		element := *r.read(e.X, names)[0]
		element.bits = 8 * uint64(math.Float64frombits(r.read(e.Index, names)[0].bits))
		return []*value{r.intern(element)}
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return []*value{r.apply("^", r.read(e.X, names)[0], r.number(1<<63))}
		}
		return []*value{r.apply(e.Op.String(), r.read(e.X, names)...)}
	case *ast.BinaryExpr:
		return []*value{r.apply(e.Op.String(), r.all([]ast.Expr{e.X, e.Y}, names)...)}
	case *ast.CallExpr:
		name, arguments := types.ExprString(e.Fun), r.all(e.Args, names)
		if f := r.functions[name]; f != nil {
			return r.call(f, arguments)
		}
		return []*value{r.builtin(name, arguments)}
	}
	return r.refuse(expression)
}

func (r *reader) builtin(name string, arguments []*value) *value {
	switch name {
	case "float64":
		return arguments[0]
	case "math.NaN":
		return r.number(math.Float64bits(math.NaN()))
	case "math.Inf":
		return r.number(math.Float64bits(math.Inf(int(math.Float64frombits(arguments[0].bits)))))
	case "math.IsNaN":
		return r.apply("!=", arguments[0], arguments[0])
	case "math.Abs":
		return r.apply("&", arguments[0], r.number(1<<63-1))
	}
	return r.apply(name, arguments...)
}

func (r *reader) choose(condition, yes, no *value) *value {
	switch {
	case yes == no:
		return yes
	case yes.isTruth:
		return r.apply("||", r.apply("&&", condition, yes), r.apply("&&", r.apply("!", condition), no))
	}
	return r.apply("if", no, yes, condition)
}

func (r *reader) apply(op string, operands ...*value) *value {
	in, known := instructions[op]
	if !known {
		r.err = errors.Join(r.err, fmt.Errorf("a kernel cannot use %s", op))
	}
	v := value{op: op, isTruth: in.isTruth}
	copy(v.operands[:], operands)
	return r.intern(v)
}

func (r *reader) number(bits uint64) *value { return r.intern(value{kind: number, bits: bits}) }

func (r *reader) intern(v value) *value {
	if r.values[v] == nil {
		r.values[v] = &v
	}
	return r.values[v]
}

func (r *reader) refuse(node ast.Node) []*value {
	r.err = errors.Join(r.err, fmt.Errorf("%s: a kernel cannot have this", r.files.Position(node.Pos())))
	return []*value{r.number(0)}
}
