package write

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
)

// A property has a name, a type, the type's label, flags and its values. Readers insist on the usual spellings.

func (e *encoder) integer(name string, value int) { e.leaf("P", name, "int", "Integer", "", value) }
func (e *encoder) enum(name string, value int)    { e.leaf("P", name, "enum", "", "", value) }
func (e *encoder) number(name string, value float64) {
	e.leaf("P", name, "double", "Number", "", value)
}
func (e *encoder) text(name, value string)       { e.leaf("P", name, "KString", "", "", value) }
func (e *encoder) time(name string, ticks int64) { e.leaf("P", name, "KTime", "Time", "", ticks) }
func (e *encoder) enable(name string)            { e.leaf("P", name, "bool", "", "", 1) }

// factor and triple write properties that can be animated.
func (e *encoder) factor(name string, value float64) { e.leaf("P", name, "Number", "", "A", value) }

func (e *encoder) triple(name, kind string, v vmath.Vec3) {
	e.leaf("P", name, kind, "", "A", v[0], v[1], v[2])
}

// A user's property of one of these names would be taken for the object's own.
var reservedNames = strings.Split("Lcl Translation,Lcl Rotation,Lcl Scaling,Visibility,Visibility Inheritance,Show,"+
	"InheritType,DefaultAttributeIndex,RotationOrder,RotationActive,PreRotation,PostRotation,RotationOffset,RotationPivot,"+
	"ScalingOffset,ScalingPivot,GeometricTranslation,GeometricRotation,GeometricScaling,Color,Intensity,Opacity,Diffuse,"+
	"DiffuseColor,DiffuseFactor,Emissive,EmissiveColor,EmissiveFactor,SpecularColor,SpecularFactor,Shininess,ShininessExponent,"+
	"ReflectionFactor,TransparentColor,TransparencyFactor,BumpFactor,FieldOfView,FocalLength,LocalStart,LocalStop", ",")

// userProperties writes the members of JSON objects. What FBX has no type for stays JSON text.
func (w *writer) userProperties(extras ...any) {
	names := flatten.Names{Log: w.log, Legal: func(name string) string {
		// A bar parts the members of a compound property.
		if name = strings.ReplaceAll(legalName(name), "|", "_"); slices.Contains(reservedNames, name) {
			return name + "_"
		}
		return name
	}}
	for _, data := range extras {
		if data == nil {
			continue
		}
		// Extras are of any type that encodes as JSON, and a repaired scene has no others.
		var plain any
		text, _ := json.Marshal(data)
		_ = json.Unmarshal(text, &plain)
		members, isObject := plain.(map[string]any)
		if !isObject {
			members = map[string]any{"extras": plain}
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			w.userProperty(names.Claim(name, "property"), members[name])
		}
	}
}

func (w *writer) userProperty(name string, value any) {
	switch v := value.(type) {
	case bool:
		w.leaf("P", name, "Bool", "", "A+U", map[bool]int{true: 1}[v])
		return
	case float64:
		if v == math.Trunc(v) && math.Abs(v) <= math.MaxInt32 {
			w.leaf("P", name, "int", "Integer", "U", int(v))
		} else {
			w.leaf("P", name, "Number", "", "A+U", v)
		}
		return
	case string:
		w.leaf("P", name, "KString", "", "U", strings.ReplaceAll(v, "\x00", " "))
		return
	case []any:
		if len(v) == 3 && !slices.ContainsFunc(v, isNoNumber) {
			w.leaf("P", name, "Vector", "", "A+U", v[0], v[1], v[2])
			return
		}
	}
	text, _ := json.Marshal(value) // It came from JSON.
	w.leaf("P", name, "KString", "", "U", string(text))
}

func isNoNumber(value any) bool {
	_, is := value.(float64)
	return !is
}
