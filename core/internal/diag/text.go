package diag

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
)

const maxNamesListed = 8

// Template is an English sentence or phrase with fmt's verbs. Each must be a constant, so that the
// catalogue finds it and the page can translate it: what varies is an argument, and words that vary are a Text.
type Template string

// Text is a template with its arguments filled in.
type Text struct {
	// Key is the template with {0}, {1} and so on for its arguments. Translations are filed under it.
	Key  string `json:"template"`
	Args []Arg  `json:"args,omitempty"`

	english string
}

// Arg is one argument of a Text.
type Arg struct {
	// Kind is "text", "number", "file", "option", "names" or "phrase".
	Kind string `json:"kind"`
	// English is the argument as the English message has it.
	English string `json:"text"`

	Option string   `json:"option,omitempty"`
	Value  string   `json:"value,omitempty"` // of an option, or the path of a file
	Names  []string `json:"names,omitempty"`
	More   int      `json:"more,omitempty"` // names that are not listed
	Phrase *Text    `json:"phrase,omitempty"`
}

// File is an argument that is the path or name of a file.
type File string

// Option is an argument that names an option, as JSON does, and perhaps a value. It prints as a flag.
type Option struct{ Name, Value string }

// Flag returns the option of that name, with a value if one is given.
func Flag(name string, value ...any) Option { return Option{name, fmt.Sprint(value...)} }

func (o Option) String() string {
	flag := []byte("--")
	for _, r := range o.Name {
		if unicode.IsUpper(r) {
			flag = append(flag, '-')
		}
		flag = append(flag, string(unicode.ToLower(r))...)
	}
	if o.Value != "" {
		return string(flag) + " " + o.Value
	}
	return string(flag)
}

// Names is an argument that prints the first few names in quotes and counts the rest.
type Names []string

func (n Names) listed() []string { return n[:min(len(n), maxNamesListed)] }

func (n Names) String() string {
	var quoted []string
	for _, name := range n.listed() {
		if name == "" {
			quoted = append(quoted, "(unnamed)")
		} else {
			quoted = append(quoted, `"`+name+`"`)
		}
	}
	list := strings.Join(quoted, ", ")
	if rest := len(n) - len(quoted); rest > 0 {
		list += fmt.Sprintf(" and %d more", rest)
	}
	return list
}

// Say fills in a template. An argument that is a Text, a Template or an *Error is translated with it;
// a string is the user's text, and never is.
func Say(template Template, args ...any) Text { return fill(template, nil, args) }

func (t Text) String() string { return t.english }

// fill puts the subjects where the template has "{}".
func fill(template Template, subjects Names, args []any) Text {
	var text Text
	var english strings.Builder
	text.Key = template.scan(func(literal, verb string) {
		english.WriteString(literal)
		var arg Arg
		switch {
		case verb == "":
			return
		case verb == subjectsVerb:
			arg = argOf("%v", subjects)
		case len(args) > 0:
			arg, args = argOf(verb, args[0]), args[1:]
		}
		text.Args = append(text.Args, arg)
		english.WriteString(arg.English)
	})
	text.english = english.String()
	return text
}

const subjectsVerb = "{}"

// Key returns what translations of the template are filed under, and how many arguments a call must give.
func (t Template) Key() (key string, arguments int) {
	key = t.scan(func(_, verb string) {
		if verb != "" && verb != subjectsVerb {
			arguments++
		}
	})
	return key, arguments
}

// scan visits each stretch of literal text with the verb after it, if any, and returns the key.
func (t Template) scan(visit func(literal, verb string)) string {
	var key strings.Builder
	start, slot := 0, 0
	for at := 0; at < len(t); at++ {
		end := at + 2
		if t[at] == '%' {
			end += strings.IndexFunc(string(t[at+1:]), func(r rune) bool { return r == '%' || unicode.IsLetter(r) })
		} else if !strings.HasPrefix(string(t[at:]), subjectsVerb) {
			continue
		}
		literal, verb := string(t[start:at]), string(t[at:end])
		if verb == "%%" || verb == "%" {
			literal, verb = literal+"%", ""
		}
		visit(literal, verb)
		if key.WriteString(literal); verb != "" {
			key.WriteString("{" + strconv.Itoa(slot) + "}")
			slot++
		}
		start, at = end, end-1
	}
	visit(string(t[start:]), "")
	return key.String() + string(t[start:])
}

func argOf(verb string, value any) Arg {
	if template, ok := value.(Template); ok {
		value = Say(template)
	}
	arg := Arg{Kind: "text", English: fmt.Sprintf(verb, value)}
	switch v := value.(type) {
	case File:
		arg.Kind, arg.Value = "file", string(v)
	case Option:
		arg.Kind, arg.Option, arg.Value = "option", v.Name, v.Value
	case Names:
		arg.Kind, arg.Names, arg.More = "names", v.listed(), len(v)-len(v.listed())
	case Text:
		arg.Kind, arg.Phrase = "phrase", &v
	case error:
		if known, ok := errors.AsType[*Error](v); ok {
			whole := known.Whole()
			arg.Kind, arg.Phrase = "phrase", &whole
		}
	default:
		if number := reflect.ValueOf(value); number.CanInt() || number.CanUint() || number.CanFloat() {
			arg.Kind = "number"
		}
	}
	return arg
}

// Join makes one text of several, with a template of two verbs between each and the next, such as "%v or %v".
func Join(between Template, texts ...Text) Text {
	if len(texts) == 0 {
		return Text{}
	}
	if len(texts) == 1 {
		return texts[0]
	}
	// By halves, so that a long list is neither deep nor copied again for each item.
	half := (len(texts) + 1) / 2
	return fill(between, nil, []any{Join(between, texts[:half]...), Join(between, texts[half:]...)})
}
