package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	module       = "github.com/meshferry/meshferry/"
	templateType = module + "core/internal/diag.Template"
	codeType     = module + "core/internal/diag.Code"
)

var spelledFlag = regexp.MustCompile(`(^|\W)--[a-z]`)

type catalogue struct {
	Templates []template `json:"templates"`
	Codes     []*code    `json:"codes"`
	faults    []string
}

type template struct {
	Key     string `json:"key"`
	Package string `json:"package"`
	file    string
}

type code struct {
	Code string `json:"code"`
	// Kinds holds "warning", "guess" or "note", and Keys the templates that were seen beside the code.
	Kinds []string `json:"kinds"`
	Keys  []string `json:"keys"`
	file  string
}

// A source is one file that is being searched.
type source struct {
	*catalogue
	pkg  *packages.Package
	file string
}

// collect finds the constant templates and codes of everything that the page's core is made of.
func collect(root string) (*catalogue, error) {
	mode := packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: root}, "./core/...")
	if err != nil {
		return nil, err
	}
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return cmp.Compare(a.PkgPath, b.PkgPath) })
	c := &catalogue{}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return nil, pkg.Errors[0]
		}
		if pkg.Name == "main" || pkg.Name == "testkit" {
			continue
		}
		for _, file := range pkg.Syntax {
			name := path.Join(strings.TrimPrefix(pkg.PkgPath, module), filepath.Base(pkg.Fset.File(file.Pos()).Name()))
			ast.Inspect(file, source{c, pkg, name}.visit)
		}
	}
	slices.SortFunc(c.Codes, func(a, b *code) int { return cmp.Compare(a.Code, b.Code) })
	return c, nil
}

func (s source) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.CallExpr:
		s.checkCall(node)
		s.pair(kindOf(node), node.Args)
	case *ast.CompositeLit:
		s.pair("warning", node.Elts)
	}
	if expression, ok := node.(ast.Expr); ok {
		if text := s.constant(expression, templateType); text != "" {
			s.addTemplate(expression, diag.Template(text))
			return false
		}
		if text := s.constant(expression, codeType); text != "" {
			s.codeNamed(text)
		}
	}
	return true
}

// constant returns the text of an expression that is a constant of the type, and otherwise nothing.
func (s source) constant(expression ast.Expr, typeName string) string {
	if field, ok := expression.(*ast.KeyValueExpr); ok {
		expression = field.Value
	}
	if known := s.pkg.TypesInfo.Types[expression]; known.Value != nil && known.Type.String() == typeName {
		return constant.StringVal(known.Value)
	}
	return ""
}

func (s source) addTemplate(at ast.Node, text diag.Template) {
	key, _ := text.Key()
	if spelledFlag.MatchString(key) {
		s.fault(at, "the template spells out a flag; pass diag.Flag")
	}
	if found := (template{key, path.Dir(s.file), s.file}); !slices.Contains(s.Templates, found) {
		s.Templates = append(s.Templates, found)
	}
}

func (s source) codeNamed(name string) *code {
	at := slices.IndexFunc(s.Codes, func(c *code) bool { return c.Code == name })
	if at < 0 {
		at, s.Codes = len(s.Codes), append(s.Codes, &code{Code: name, file: s.file})
	}
	return s.Codes[at]
}

func kindOf(call *ast.CallExpr) string {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		if name := strings.ToLower(method.Sel.Name); name == "guess" || name == "note" {
			return name
		}
	}
	return "warning"
}

// pair gives a code the first template among the same arguments or fields.
func (s source) pair(kind string, siblings []ast.Expr) {
	var name, text string
	for _, sibling := range siblings {
		name, text = cmp.Or(name, s.constant(sibling, codeType)), cmp.Or(text, s.constant(sibling, templateType))
	}
	if name == "" {
		return
	}
	c := s.codeNamed(name)
	if !slices.Contains(c.Kinds, kind) {
		c.Kinds = append(c.Kinds, kind)
	}
	if key, _ := diag.Template(text).Key(); key != "" && !slices.Contains(c.Keys, key) {
		c.Keys = append(c.Keys, key)
	}
}

// checkCall finds templates that are made at run time, and arguments that do not fit their template.
func (s source) checkCall(call *ast.CallExpr) {
	callee := s.pkg.TypesInfo.Types[call.Fun]
	if callee.IsType() && callee.Type.String() == templateType && s.constant(call, templateType) == "" {
		s.fault(call, "the template is no constant, so it cannot be translated")
	}
	signature, ok := callee.Type.(*types.Signature)
	if !ok || !signature.Variadic() || signature.Params().Len() < 2 || call.Ellipsis.IsValid() {
		return
	}
	first := signature.Params().Len() - 1
	if first > len(call.Args) || signature.Params().At(first).Type().String() != "[]any" {
		return
	}
	text := s.constant(call.Args[first-1], templateType)
	if text == "" {
		return
	}
	if _, wanted := diag.Template(text).Key(); wanted != len(call.Args)-first {
		s.fault(call, fmt.Sprintf("the template takes %d arguments, and gets %d", wanted, len(call.Args)-first))
	}
	for _, argument := range call.Args[first:] {
		if strings.Contains(s.constant(argument, "string"), " ") {
			s.fault(argument, "English in a string argument is not translated; pass a diag.Template")
		}
	}
}

func (s source) fault(at ast.Node, text string) {
	s.faults = append(s.faults, fmt.Sprintf("%s:%d: %s", s.file, s.pkg.Fset.Position(at.Pos()).Line, text))
}
