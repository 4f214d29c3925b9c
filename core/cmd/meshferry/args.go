package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/base/version"
	"github.com/meshferry/meshferry/core/internal/optionspec"
)

const usage = `Usage: meshferry [flags] [INPUT...]

Reads %s.
Writes %s.
An input is a model, a side file, a folder or a zip; none means the current folder.

  meshferry model.fbx                         writes model.glb beside it
  meshferry assets -o out                     converts a folder, keeping its tree
  meshferry hero.fbx walk.fbx -o hero.glb     makes one model of all inputs

Exit status: 0 all converted, 1 some input failed, 2 wrong usage.
No flag is needed: the report names the one that overrides each guess.
`

const helpWidth = 110

// errShown ends a run that had only to print something.
var errShown = errors.New("help or the version was shown")

// A request is a parsed command line. At most one of file and folder is set.
type request struct {
	inputs       []string
	options      core.Options
	file, folder string
	json         bool
}

// extension returns that of the output format.
func (r *request) extension() string { return outputNamed(r.options.Format).Extensions[0] }

func parseArgs(args []string, help io.Writer) (*request, error) {
	r := &request{}
	flags := pflag.NewFlagSet("meshferry", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	specs := optionspec.Describe(&r.options, outputNames())
	groups := []*pflag.FlagSet{newGroup(specs[0].Group)}
	output := groups[0].StringP("output", "o", "", "A folder, or a "+inWords(outputExtensions(), "or")+" `FILE` that gets one model of all inputs")
	groups[0].BoolVar(&r.json, "json", false, "Print the reports as JSON on standard output")
	showsVersion := groups[0].Bool("version", false, "Print the version")
	for _, spec := range specs {
		if spec.Group != groups[len(groups)-1].Name() {
			groups = append(groups, newGroup(spec.Group))
		}
		addFlag(groups[len(groups)-1], spec)
	}
	for _, group := range groups {
		flags.AddFlagSet(group)
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		printHelp(help, groups)
		return nil, errShown
	case err != nil:
		return nil, err
	case *showsVersion:
		fmt.Fprintln(help, version.Generator)
		return nil, errShown
	}
	for _, spec := range specs {
		// In Options a zero means the default, but one that was typed is a mistake.
		if flag := flags.Lookup(spec.Flag); flag.Changed && flag.Value.String() == "0" {
			return nil, spec.CheckNumber(0)
		}
	}
	if err := r.options.Validate(); err != nil {
		return nil, err
	}
	for _, input := range flags.Args() {
		r.inputs = append(r.inputs, filepath.ToSlash(input))
	}
	if flags.Changed("output") {
		return r, r.setOutput(*output)
	}
	return r, nil
}

func newGroup(heading string) *pflag.FlagSet {
	group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	group.SortFlags = false
	return group
}

func printHelp(w io.Writer, groups []*pflag.FlagSet) {
	fmt.Fprintf(w, usage, inWords(inputLabels(), "and"), inWords(outputExtensions(), "and"))
	for _, group := range groups {
		// Hiding that a flag is a switch spares the reader a "[=true|false]" on each.
		group.VisitAll(func(flag *pflag.Flag) { flag.Value, flag.DefValue = named{flag.Value, flag.Value.Type()}, "" })
		fmt.Fprintf(w, "\n%s:\n%s", group.Name(), group.FlagUsagesWrapped(helpWidth))
	}
}

func (r *request) setOutput(output string) error {
	if output == "" {
		return errors.New("-o needs a file or a folder")
	}
	info, err := os.Stat(output)
	extension := strings.ToLower(filepath.Ext(output))
	format := outputWith(extension).Name
	switch {
	case err == nil && info.IsDir(), os.IsPathSeparator(output[len(output)-1]), extension == "" && err != nil:
		r.folder = output
	case format == "":
		return fmt.Errorf("-o %s: an output file must end in %s, and a new folder with a dot in its name in a slash",
			output, inWords(outputExtensions(), "or"))
	default:
		r.file, r.options.Combine, r.options.Format = output, true, cmp.Or(r.options.Format, format)
		if r.extension() != extension {
			return fmt.Errorf("-o %s does not go with --format %s, whose files end in %s", output, r.options.Format, r.extension())
		}
	}
	return nil
}

func addFlag(flags *pflag.FlagSet, spec optionspec.Spec) {
	helpWith := func(words []string) string {
		return strings.TrimSuffix(spec.Help+": "+strings.Join(words, ", "), ": ")
	}
	switch field := spec.Field.(type) {
	case *bool:
		flags.BoolVar(field, spec.Flag, false, spec.Help)
	case *float64:
		flags.Float64Var(field, spec.Flag, 0, spec.Help)
	case *int:
		flags.IntVar(field, spec.Flag, 0, spec.Help)
	case *string:
		flags.StringVar(field, spec.Flag, "", helpWith(spec.NamedChoices()))
	case *[]string:
		flags.StringArrayVar(field, spec.Flag, nil, spec.Help)
	case *map[string]string:
		flags.Var(pairs{field, spec.Value}, spec.Flag, helpWith(spec.Keys))
	}
	if flag := flags.Lookup(spec.Flag); spec.Kind != "boolean" {
		flag.Value = named{flag.Value, cmp.Or(spec.Value, map[string]string{"choice": "WORD"}[spec.Kind], "N")}
	}
}

// named shows a word of ours for a flag's value, where pflag would show its Go type.
type named struct {
	pflag.Value
	word string
}

func (n named) Type() string { return n.word }

// pairs is a repeatable KEY=VALUE flag. Unlike pflag's own it does not split at commas, which file names have.
type pairs struct {
	values *map[string]string
	form   string
}

func (p pairs) Set(text string) error {
	key, value, found := strings.Cut(text, "=")
	if !found {
		return fmt.Errorf("it takes %s", p.form)
	}
	if *p.values == nil {
		*p.values = map[string]string{}
	}
	(*p.values)[key] = value
	return nil
}

func (p pairs) String() string { return "" }
func (p pairs) Type() string   { return p.form }
