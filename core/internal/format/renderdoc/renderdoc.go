// Package renderdoc gathers what core calls of the packages below it.
package renderdoc

import (
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/table"
)

// Attribute says what became of a group of columns.
type Attribute = infer.Attribute

// See package table.
var Sniff, Pair = table.Sniff, table.Pair
