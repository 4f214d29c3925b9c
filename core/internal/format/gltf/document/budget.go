package document

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// An item takes up to a kilobyte of memory on its way to the output, however few bytes it has in the file.
const (
	maxItems = 2_000_000
	maxNodes = 1_000_000
)

// Budget counts the items of all glTF files in one conversion. The zero value is ready for use.
type Budget struct{ items, nodes int }

func (b *Budget) check() error {
	switch {
	case b.nodes > maxNodes:
		return diag.OverLimit("it brings the model to %d nodes, past the limit of %d; split it into several models", b.nodes, maxNodes)
	case b.items > maxItems:
		return diag.OverLimit("it brings the model to %d nodes, accessors and other items, past the limit of %d; split it into several models",
			b.items, maxItems)
	}
	return nil
}

// SpendNodes counts nodes that are about to be made.
func (a *File) SpendNodes(count int) error {
	a.budget.nodes, a.budget.items = a.budget.nodes+count, a.budget.items+count
	return a.budget.check()
}

// Below the top level, these arrays become lists of structs.
var listsOfItems = []string{"primitives", "targets", "channels", "samplers", "lights", "variants", "mappings"}

// isListOfItems ignores letter case, as the JSON decoder does.
func isListOfItems(key []byte) bool {
	return len(key) >= len("lights") && slices.ContainsFunc(listsOfItems, func(name string) bool { return strings.EqualFold(name, string(key)) })
}
