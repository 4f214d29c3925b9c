// Package optionspec reads the tags of core.Options, so that validation, flags and the page's controls
// all come from that one definition.
package optionspec

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Spec describes one option.
type Spec struct {
	Name    string   `json:"name"`
	Flag    string   `json:"flag"`
	Kind    string   `json:"kind"` // boolean, number, integer, choice or pairs
	Label   string   `json:"label"`
	Help    string   `json:"help"`
	For     string   `json:"for,omitempty"`
	Value   string   `json:"value,omitempty"`   // stands for the value in help texts
	Choices []string `json:"choices,omitempty"` // the first is the default
	Keys    []string `json:"keys,omitempty"`
	Above   *float64 `json:"above,omitempty"`
	Below   *float64 `json:"below,omitempty"`

	// Field points at the option in the struct that was described.
	Field any `json:"-"`
}

var kinds = map[reflect.Kind]string{
	reflect.Bool: "boolean", reflect.Float64: "number", reflect.Int: "integer", reflect.String: "choice", reflect.Map: "pairs",
}

// Describe lists the options of the struct that `options` points to.
func Describe(options any) []Spec {
	var specs []Spec
	for field, value := range reflect.ValueOf(options).Elem().Fields() {
		tag := field.Tag.Get
		if name, _, _ := strings.Cut(tag("json"), ","); name != "-" {
			specs = append(specs, Spec{
				Name: name, Flag: Flag(name), Kind: kinds[field.Type.Kind()],
				Label: tag("label"), Help: tag("help"), For: tag("for"), Value: tag("value"),
				Choices: list(tag("choices")), Keys: list(tag("keys")),
				Above: number(tag("above")), Below: number(tag("below")),
				Field: value.Addr().Interface(),
			})
		}
	}
	return specs
}

// Flag turns an option's name into its flag's, without the dashes: "flipV" gives "flip-v".
func Flag(name string) string {
	var flag strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			flag.WriteByte('-')
		}
		flag.WriteRune(unicode.ToLower(r))
	}
	return flag.String()
}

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
		if *field != "" && !slices.Contains(s.Choices, *field) {
			return fmt.Errorf("--%s must be one of %s, not %q", s.Flag, strings.Join(s.NamedChoices(), ", "), *field)
		}
	case *map[string]string:
		for _, key := range slices.Sorted(maps.Keys(*field)) {
			if !s.allowsKey(key) || (*field)[key] == "" {
				return fmt.Errorf("--%s takes %s with one of %s, not %q", s.Flag, s.Value, strings.Join(s.Keys, ", "), key+"="+(*field)[key])
			}
		}
	}
	return nil
}

// CheckNumber says what is wrong with a number for this option.
func (s *Spec) CheckNumber(value float64) error {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return fmt.Errorf("--%s must be a finite number", s.Flag)
	case s.Above != nil && value <= *s.Above:
		return fmt.Errorf("--%s must be above %g, not %g", s.Flag, *s.Above, value)
	case s.Below != nil && value >= *s.Below:
		return fmt.Errorf("--%s must be below %g, not %g", s.Flag, *s.Below, value)
	}
	return nil
}

// allowsKey lets a key have an "OWNER:" in front where the option's Value shows one.
func (s *Spec) allowsKey(key string) bool {
	if strings.Contains(s.Value, ":") {
		key = key[strings.LastIndex(key, ":")+1:]
	}
	return slices.Contains(s.Keys, key)
}
