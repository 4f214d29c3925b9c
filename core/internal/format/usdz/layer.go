package usdz

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/decimal"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
)

const rootName = "Model"

// A layer is USD text. It is not indented, which would cost a deep hierarchy the square of its depth.
type layer struct{ text []byte }

func (l *layer) isFull() bool { return int64(len(l.text)) > diag.MaxFileBytes }

func (l *layer) put(words ...string) *layer {
	for _, word := range words {
		l.text = append(l.text, word...)
	}
	return l
}

func (l *layer) number(value float64) *layer {
	l.text = decimal.AppendFloat32(l.text, value)
	return l
}

func (l *layer) tuple(values ...float64) *layer {
	for i, value := range values {
		l.put([]string{"(", ", "}[min(i, 1)]).number(value)
	}
	return l.put(")")
}

// rotation writes the real part first.
func (l *layer) rotation(q vmath.Quat) {
	l.text = appendTuples(l.text, []float32{float32(q[3]), float32(q[0]), float32(q[1]), float32(q[2])}, 4, 4, 7, false)
	l.text = l.text[:len(l.text)-1]
}

func (l *layer) matrix(m vmath.Mat4) *layer {
	return l.put("(").tuple(m[:4]...).put(", ").tuple(m[4:8]...).put(", ").tuple(m[8:12]...).put(", ").tuple(m[12:]...).put(")")
}

// list writes the items in brackets.
func (l *layer) list(count int, item func(i int)) *layer {
	l.put("[")
	for i := range count {
		if i > 0 {
			l.put(",")
		}
		item(i)
	}
	return l.put("]")
}

// blocks is list for many items, each of which `appendItems` follows with a comma.
func (l *layer) blocks(count int, appendItems func(text []byte, from, to int) []byte) *layer {
	l.put("[")
	flatten.InBlocks(count, func(from, to int) { l.text = appendItems(l.text, from, to) })
	l.text = l.text[:len(l.text)-min(count, 1)]
	return l.put("]")
}

// tuples writes the first `width` of every `stride` values.
func (l *layer) tuples(values []float32, stride, width, places int, flipsV bool) *layer {
	return l.blocks(len(values)/stride, func(text []byte, from, to int) []byte {
		return appendTuples(text, values[from*stride:to*stride], stride, width, places, flipsV)
	})
}

func appendTuples(text []byte, values []float32, stride, width, places int, flipsV bool) []byte {
	for ; len(values) >= stride; values = values[stride:] {
		before := byte('(')
		for i, value := range values[:width] {
			number := float64(value)
			if flipsV && i == 1 {
				number = 1 - number
			}
			text, before = decimal.Append(append(text, before), number, places), ','
		}
		text = append(text, ')', ',')
	}
	return text
}

// scalars writes one of every `stride` values.
func (l *layer) scalars(values []float32, stride, places int) *layer {
	return l.blocks((len(values)+stride-1)/stride, func(text []byte, from, to int) []byte {
		for i := from; i < to; i++ {
			text = append(decimal.Append(text, float64(values[i*stride]), places), ',')
		}
		return text
	})
}

func (l *layer) indices(values []uint32) *layer {
	return l.blocks(len(values), func(text []byte, from, to int) []byte {
		for _, value := range values[from:to] {
			text = append(decimal.AppendUint(text, uint64(value)), ',')
		}
		return text
	})
}

func (l *layer) tokens(tokens []string) *layer {
	return l.list(len(tokens), func(i int) { l.put(`"`, tokens[i], `"`) })
}

func quoted(text string) string {
	return `"` + strings.ReplaceAll(flatten.OneLine(text), `"`, `\"`) + `"`
}

// identifier keeps the ASCII letters and digits of a name. Older readers, Apple's among them, allow no others.
func identifier(name string) string {
	legal := strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '_'
	}, name)
	switch {
	case strings.Trim(legal, "_") == "":
		return ""
	case legal[0] <= '9':
		return "_" + legal
	}
	return legal
}

// A prim is a place in the stage.
type prim struct {
	parent   *prim
	name     string
	children flatten.Names
}

func newPrim(parent *prim, name string) *prim {
	return &prim{parent: parent, name: name, children: flatten.Names{Legal: identifier}}
}

func (p *prim) path() string {
	var names []string
	for ; p != nil; p = p.parent {
		names = append(names, p.name)
	}
	slices.Reverse(names)
	return "/" + strings.Join(names, "/")
}

// open starts a prim, which "}" ends. A name that had to change is kept as the one to display.
func (l *layer) open(parent *prim, kind, name string, metadata ...string) *prim {
	p := newPrim(parent, parent.children.Claim(name, kind))
	if name != "" && name != p.name {
		metadata = append(metadata, "displayName = "+quoted(name))
	}
	if l.put("def ", kind, ` "`, p.name, `"`); len(metadata) > 0 {
		l.put(" (\n", strings.Join(metadata, "\n"), "\n)")
	}
	l.put("\n{\n")
	return p
}
