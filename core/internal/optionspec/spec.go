// Package optionspec reads the tags of core.Options, so that validation, flags and the page's controls
// all come from that one definition.
package optionspec

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Spec describes one option.
type Spec struct {
	Name  string `json:"name"`
	Flag  string `json:"flag"`
	Kind  string `json:"kind"` // boolean, number, integer, choice, text, list or pairs
	Label string `json:"label"`
	Help  string `json:"help"`
	Group string `json:"group"` // the heading that it stands under
	// Inputs and Outputs name the formats that the option applies to. None means all.
	Inputs  []string `json:"inputs,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
	Needs   string   `json:"needs,omitempty"`   // the count of the report that must not be zero
	Value   string   `json:"value,omitempty"`   // stands for the value in help texts
	Choices []string `json:"choices,omitempty"` // the first is the default
	Keys    []string `json:"keys,omitempty"`    // none means any
	Above   *float64 `json:"above,omitempty"`
	Below   *float64 `json:"below,omitempty"`
	Most    *float64 `json:"most,omitempty"`

	// Field points at the option in the struct that was described.
	Field any `json:"-"`
}

var kinds = map[reflect.Kind]string{
	reflect.Bool: "boolean", reflect.Float64: "number", reflect.Int: "integer", reflect.String: "text", reflect.Slice: "list", reflect.Map: "pairs",
}

func kindOf(field reflect.StructField) string {
	if field.Tag.Get("choices") != "" {
		return "choice"
	}
	return kinds[field.Type.Kind()]
}

// Describe lists the options of the struct that `options` points to. The choices "FORMATS" stand for `formats`.
func Describe(options any, formats []string) []Spec {
	var specs []Spec
	var group string
	for field, value := range reflect.ValueOf(options).Elem().Fields() {
		tag := field.Tag.Get
		group = cmp.Or(tag("group"), group)
		if name, _, _ := strings.Cut(tag("json"), ","); name != "-" {
			specs = append(specs, Spec{
				Name: name, Flag: Flag(name), Kind: kindOf(field), Group: group,
				Label: tag("label"), Help: tag("help"), Value: tag("value"),
				Inputs: list(tag("inputs")), Outputs: list(tag("outputs")), Needs: tag("needs"),
				Choices: list(strings.Replace(tag("choices"), "FORMATS", strings.Join(formats, ","), 1)), Keys: list(tag("keys")),
				Above: number(tag("above")), Below: number(tag("below")), Most: number(tag("most")),
				Field: value.Addr().Interface(),
			})
		}
	}
	return specs
}

// Flag turns an option's name into its flag's, without the dashes: "flipV" gives "flip-v".
func Flag(name string) string { return strings.TrimPrefix(diag.Flag(name).String(), "--") }

func list(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ",")
}

func number(text string) *float64 {
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		return &value
	}
	return nil
}

// NamedChoices returns the choices without the empty one, which stands for leaving the option out.
func (s *Spec) NamedChoices() []string {
	return slices.DeleteFunc(slices.Clone(s.Choices), func(choice string) bool { return choice == "" })
}

// Check says what is wrong with the option's value. A zero value is always right.
func (s *Spec) Check() error {
	switch field := s.Field.(type) {
	case *float64:
		if *field != 0 {
			return s.CheckNumber(*field)
		}
	case *int:
		if *field != 0 {
			return s.CheckNumber(float64(*field))
		}
	case *string:
		if *field != "" && s.Choices != nil && !slices.Contains(s.Choices, *field) {
			return diag.Errorf(diag.CodeBadOption, "%v must be one of %s, not %q", diag.Flag(s.Name), strings.Join(s.NamedChoices(), ", "), *field)
		}
	case *map[string]string:
		for _, key := range slices.Sorted(maps.Keys(*field)) {
			if s.Keys == nil && (key == "" || (*field)[key] == "") {
				return diag.Errorf(diag.CodeBadOption, "%v takes %s, not %q", diag.Flag(s.Name), s.Value, key+"="+(*field)[key])
			}
			if !s.allowsKey(key) || (*field)[key] == "" {
				return diag.Errorf(diag.CodeBadOption, "%v takes %s with one of %s, not %q", diag.Flag(s.Name), s.Value, strings.Join(s.Keys, ", "), key+"="+(*field)[key])
			}
		}
	}
	return nil
}

// CheckNumber says what is wrong with a number for this option.
func (s *Spec) CheckNumber(value float64) error {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return diag.Errorf(diag.CodeBadOption, "%v must be a finite number", diag.Flag(s.Name))
	case s.Above != nil && value <= *s.Above:
		return diag.Errorf(diag.CodeBadOption, "%v must be above %g, not %g", diag.Flag(s.Name), *s.Above, value)
	case s.Below != nil && value >= *s.Below:
		return diag.Errorf(diag.CodeBadOption, "%v must be below %g, not %g", diag.Flag(s.Name), *s.Below, value)
	case s.Most != nil && value > *s.Most:
		return diag.Errorf(diag.CodeBadOption, "%v must be at most %g, not %g", diag.Flag(s.Name), *s.Most, value)
	}
	return nil
}

// allowsKey lets a key have an "OWNER:" in front where the option's Value shows one.
func (s *Spec) allowsKey(key string) bool {
	if strings.Contains(s.Value, ":") {
		key = key[strings.LastIndex(key, ":")+1:]
	}
	return s.Keys == nil || slices.Contains(s.Keys, key)
}
