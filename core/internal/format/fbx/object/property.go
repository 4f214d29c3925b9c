package object

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
)

// Property is a named value of an object: up to four numbers, a text, or both.
type Property struct {
	Name, Type string
	// IsCustom marks a property that a user added.
	IsCustom bool
	Count    int // of the numbers
	Numbers  [4]float64
	text     string
}

// Text returns the property's text.
func (p *Property) Text() string { return strings.Clone(p.text) }

// Properties are sorted for look-up. Of two with one name, the later counts.
type Properties []Property

// Properties returns those that the object itself states.
func (o *Object) Properties() Properties {
	if !o.hasRead {
		o.hasRead = true
		o.properties = readProperties(o.Record)
	}
	return o.properties
}

func readProperties(owner record.Record) Properties {
	list, hasLabel := owner.Child("Properties70"), true
	if !list.Exists() {
		list, hasLabel = owner.Child("Properties60"), false
	}
	count := 0
	for range list.Children() {
		count++
	}
	properties := make(Properties, 0, count)
	for r := range list.Children() {
		values := r.Values()
		p := Property{Name: values.Next().Text, Type: values.Next().Text}
		if hasLabel {
			values.Next()
		}
		p.IsCustom = strings.Contains(values.Next().Text, "U")
		p.read(&values)
		properties = append(properties, p)
	}
	properties.sort()
	return properties
}

func (p *Property) read(values *record.Values) {
	for value := values.Next(); value.Kind != record.None; value = values.Next() {
		if value.Kind == record.Text {
			p.text = value.Text
		} else if p.Count < len(p.Numbers) {
			p.Numbers[p.Count] = value.Float
			p.Count++
		}
	}
}

func (p Properties) sort() {
	slices.SortStableFunc(p, func(a, b Property) int { return compareNames(a.Name, b.Name) })
}

// compareNames ignores letter case, in which versions of one exporter differ. Most names differ in length.
func compareNames(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	for i := range len(a) {
		if x, y := a[i]|0x20, b[i]|0x20; x != y {
			return int(x) - int(y)
		}
	}
	return 0
}

// Find returns the property of a name, or nil.
func (p Properties) Find(name string) *Property {
	low, high := 0, len(p)
	for low < high {
		if middle := (low + high) / 2; compareNames(p[middle].Name, name) <= 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low > 0 && compareNames(p[low-1].Name, name) == 0 {
		return &p[low-1]
	}
	return nil
}

// Property returns the object's own property of a name, else the file's default for its class, else nil.
func (o *Object) Property(name string) *Property {
	p := o.Properties().Find(name)
	if p == nil && o.template != nil {
		return o.template.Properties().Find(name)
	}
	return p
}

// Number returns a property's first number, or the fallback if it has no finite one.
func (o *Object) Number(name string, fallback float64) float64 {
	if p := o.Property(name); p != nil && p.Count > 0 && vmath.Finite(p.Numbers[0]) {
		return p.Numbers[0]
	}
	return fallback
}

// Is tells whether a switch is on. One that is missing is off.
func (o *Object) Is(name string) bool { return o.Number(name, 0) != 0 }

// Vector returns a property's first three numbers, or one number three times, or else the fallback.
func (o *Object) Vector(name string, fallback vmath.Vec3) vmath.Vec3 {
	switch p := o.Property(name); {
	case p == nil || p.Count == 0:
		return fallback
	case p.Count < 3:
		return vmath.One.Scale(p.Numbers[0])
	default:
		return vmath.Vec3(p.Numbers[:3])
	}
}

// Text returns a property's text, which is empty if it is missing.
func (o *Object) Text(name string) string {
	if p := o.Property(name); p != nil {
		return p.Text()
	}
	return ""
}

// Field returns the text of a record inside the object's.
func (o *Object) Field(name string) string { return strings.Clone(o.Record.Child(name).Text()) }

// define gives the object a property that later versions would have stored.
func (o *Object) define(name string, numbers ...float64) {
	p := Property{Name: name}
	p.Count = copy(p.Numbers[:], numbers)
	o.properties = append(o.Properties(), p)
	o.properties.sort()
}
