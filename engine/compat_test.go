package engine_test

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/internal/shared"
)

// lockdownMode matches the symbols that the pinned digests leave out. They change no module's fate and no code.
var lockdownMode = regexp.MustCompile(`CONFIG_LOCK_DOWN_\w+=y\n`)

// Links name presets, so a newer build needs a new name.
func TestPresetsNeverChange(t *testing.T) {
	var facts []string
	for _, p := range engine.Choices().Presets {
		r := evaluate(t, engine.Scenario{Preset: p.Name})
		config := lockdownMode.ReplaceAllString(r.Kernel.Config, "")
		facts = append(facts,
			fmt.Sprintf("%s: %s, %s, starts %s", p.Name, r.Kernel.Version, r.Dispatch, strings.Join(r.Active, ",")),
			fmt.Sprintf("%s: config %.8x", p.Name, sha256.Sum256([]byte(config))))
	}
	shared.Pinned(t, "testdata/presets.txt", facts)
}

func TestAPI(t *testing.T) {
	facts := exported(t, "*.go")
	for _, fact := range exported(t, "kernelimage/*.go") {
		facts = append(facts, "kernelimage: "+fact)
	}
	for _, fact := range exported(t, "internal/cases/*.go") {
		if regexp.MustCompile(`^type (Param|Result|Curve) `).MatchString(fact) {
			facts = append(facts, "cases: "+fact)
		}
	}
	// engine.Image is an alias, so its fields are declared elsewhere.
	for _, fact := range exported(t, "internal/vmlinux/extract/extract.go") {
		if strings.HasPrefix(fact, "type ") {
			facts = append(facts, "Image: "+fact)
		}
	}
	shared.Promised(t, "testdata/api.txt", facts)
}

// exported describes each exported name in the files that match.
func exported(t *testing.T, pattern string) (facts []string) {
	add := func(name *ast.Ident, format string, args ...any) {
		if name.IsExported() {
			facts = append(facts, strings.TrimSpace(fmt.Sprintf(format, args...)))
		}
	}
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.FuncDecl:
				if n.Recv == nil {
					add(n.Name, "func %s%s", n.Name, signature(n.Type))
				} else if receiver := types.ExprString(n.Recv.List[0].Type); token.IsExported(strings.TrimPrefix(receiver, "*")) {
					add(n.Name, "method (%s) %s%s", receiver, n.Name, signature(n.Type))
				}
				return false
			case *ast.ValueSpec:
				for i, name := range n.Names {
					if name.IsExported() {
						add(name, "value %s = %s", name, types.ExprString(n.Values[i]))
					}
				}
				return false
			case *ast.TypeSpec:
				for _, member := range members(n.Type) {
					add(n.Name, "type %s %s", n.Name, member)
				}
				return false
			}
			return true
		})
	}
	return facts
}

// signature leaves out parameters' names, which may change.
func signature(f *ast.FuncType) (s string) {
	for _, list := range []*ast.FieldList{f.Params, f.Results} {
		if list == nil {
			continue
		}
		var all []string
		for _, field := range list.List {
			for range max(1, len(field.Names)) {
				all = append(all, types.ExprString(field.Type))
			}
		}
		s += "(" + strings.Join(all, ", ") + ") "
	}
	return s
}

// members describes a struct's exported fields, an interface's methods, or any other type whole.
func members(e ast.Expr) (all []string) {
	switch e := e.(type) {
	case *ast.InterfaceType:
		for _, m := range e.Methods.List {
			all = append(all, m.Names[0].Name+signature(m.Type.(*ast.FuncType)))
		}
	case *ast.StructType:
		for _, f := range e.Fields.List {
			text := types.ExprString(f.Type)
			if f.Tag != nil {
				text += " " + f.Tag.Value
			}
			if f.Names == nil {
				all = append(all, "embeds "+text)
			}
			for _, name := range f.Names {
				if name.IsExported() {
					all = append(all, name.Name+" "+text)
				}
			}
		}
	default:
		all = append(all, types.ExprString(e))
	}
	return all
}
