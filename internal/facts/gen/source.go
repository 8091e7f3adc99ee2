package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
)

// source is what reflection cannot tell about a package.
type source struct {
	// descriptions are by "Type" and by "Type.Field".
	descriptions map[string]string
	// constants are the values of each named string type.
	constants map[string][]any
}

func readSource(folder string) (source, error) {
	found := source{descriptions: map[string]string{}, constants: map[string][]any{}}
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return source{}, err
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return source{}, err
		}
		for _, declaration := range file.Decls {
			if group, isGroup := declaration.(*ast.GenDecl); isGroup {
				found.addGroup(group)
			}
		}
	}
	return found, nil
}

func (s source) addGroup(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			s.addType(spec, group.Doc)
		case *ast.ValueSpec:
			if group.Tok == token.CONST {
				s.addConstants(spec)
			}
		}
	}
}

func (s source) addType(spec *ast.TypeSpec, comment *ast.CommentGroup) {
	typeName := spec.Name.Name
	s.descriptions[typeName] = toDescription(typeName, comment.Text())
	structure, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			s.descriptions[typeName+"."+name.Name] = toDescription(name.Name, field.Doc.Text())
		}
	}
}

func (s source) addConstants(spec *ast.ValueSpec) {
	named, isNamed := spec.Type.(*ast.Ident)
	if !isNamed {
		return
	}
	for _, value := range spec.Values {
		literal, isLiteral := value.(*ast.BasicLit)
		if !isLiteral {
			continue
		}
		if text, err := strconv.Unquote(literal.Value); err == nil {
			s.constants[named.Name] = append(s.constants[named.Name], text)
		}
	}
}
