package main

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/optionspec"
)

// idleFlags speaks of the flags that applied to no model of a run. A report cannot, as a flag may be meant for another model.
func idleFlags(options core.Options, outcomes []outcome) (remarks []string) {
	isRead := map[string]bool{}
	for _, o := range outcomes {
		for _, source := range o.Report.Sources {
			isRead[source.Format] = true
		}
	}
	for _, spec := range optionspec.Describe(&options, outputNames()) {
		switch {
		case len(isRead) == 0 || reflect.ValueOf(spec.Field).Elem().IsZero():
		case spec.Inputs != nil && !slices.ContainsFunc(spec.Inputs, func(format string) bool { return isRead[format] }):
			remarks = append(remarks, fmt.Sprintf("--%s did nothing, as it is for %s input", spec.Flag, inWords(spec.Inputs, "or")))
		case spec.Outputs != nil && !slices.Contains(spec.Outputs, cmp.Or(options.Format, outputNames()[0])):
			remarks = append(remarks, fmt.Sprintf("--%s did nothing, as it is for %s output", spec.Flag, inWords(spec.Outputs, "or")))
		}
	}
	if options.Compression != "" && !options.Optimize {
		remarks = append(remarks, "--compression did nothing without --optimize")
	}
	if options.Decompress && options.Optimize && options.Compression != "none" {
		remarks = append(remarks, "--optimize compressed again what --decompress had decoded; add --compression none for a plain file")
	}
	return remarks
}
