package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// The values of labels, annotations and reasons are among them, as constants of api/v1.
func TestExportedGoNamesAreKept(t *testing.T) {
	listing, err := testbed.Go("list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./api/...", "./pkg/...")
	require.NoError(t, err)
	var offered []string
	for entry := range strings.Lines(listing) {
		path, file, _ := strings.Cut(strings.TrimSpace(entry), " ")
		if strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(file) }).Import(path)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				offered = append(offered, describe(pkg.Name()+"."+name, pkg.Scope().Lookup(name))...)
			}
		}
	}
	keep(t, "go", offered)
}

func describe(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{line(name, "const", text(object.Type()), "=", object.Val().ExactString())}
	case *types.TypeName:
		return describeType(name, object.Type())
	}
	return []string{line(name, text(object.Type()))}
}

func describeType(name string, t types.Type) (lines []string) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok { // an interface is one line, since a further method would break those who implement it
		lines = append(lines, line(name, "type", text(t.Underlying())))
	} else {
		lines = append(lines, line(name, "type struct"))
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				lines = append(lines, line(name+"."+field.Name(), text(field.Type())))
			}
		}
	}
	if named, ok := t.(*types.Named); ok {
		for method := range named.Methods() {
			if method.Exported() {
				lines = append(lines, line(name+"."+method.Name(), "of", text(method.Signature().Recv().Type()), text(method.Type())))
			}
		}
	}
	return lines
}

// text leaves out the names of a function's parameters, on which no caller depends.
func text(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range tuple.Variables() {
		variables = append(variables, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	return types.NewTuple(variables...)
}
