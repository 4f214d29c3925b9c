package testkit

import "github.com/meshferry/meshferry/core/internal/build/curve"

// FBX builds a 7.4 file. It is in metres with Y up, unless Settings say otherwise.
type FBX struct {
	*Record
	Header, Settings     *Record
	objects, connections *Record
}

// FBXObject is an object of an FBX.
type FBXObject struct {
	*Record
	id         int64
	file       *FBX
	properties *Record
}

// NewFBX starts a file.
func NewFBX() *FBX {
	f := &FBX{
		Header: R("FBXHeaderExtension", R("FBXVersion", 7400)),
		Settings: R("Properties70", P("UnitScaleFactor", 100), P("CoordAxis", 0), P("UpAxis", 1), P("FrontAxis", 2),
			P("TimeMode", 6)),
		objects: R("Objects"), connections: R("Connections"),
	}
	f.Record = R("", f.Header, R("GlobalSettings", f.Settings), f.objects, f.connections)
	return f
}

// P makes a property.
func P(name string, values ...any) *Record {
	return R("P", append([]any{name, "", "", "A"}, values...)...)
}

// Object adds an object with some properties and other records.
func (f *FBX) Object(class, name, kind string, content ...*Record) *FBXObject {
	o := &FBXObject{id: int64(len(f.objects.Children) + 1), file: f, properties: R("Properties70")}
	o.Record = R(class, o.id, FBXName{class, name}, kind, o.properties)
	f.objects.Add(o.Record)
	return o.With(content...)
}

// With adds properties and other records.
func (o *FBXObject) With(content ...*Record) *FBXObject {
	for _, r := range content {
		if r.Name == "P" {
			o.properties.Add(r)
		} else {
			o.Add(r)
		}
	}
	return o
}

// In connects the object to an owner.
func (o *FBXObject) In(owner *FBXObject) *FBXObject {
	o.file.connections.Add(R("C", "OO", o.id, owner.id))
	return o
}

// On connects the object to a property.
func (o *FBXObject) On(owner *FBXObject, property string) *FBXObject {
	o.file.connections.Add(R("C", "OP", o.id, owner.id, property))
	return o
}

// Model adds a model that inherits its parent's whole scale, unless its properties say otherwise.
func (f *FBX) Model(name string, content ...*Record) *FBXObject {
	return f.Object("Model", name, "Null", P("InheritType", 1)).With(content...)
}

// Mesh adds a geometry. The last corner of each polygon is given as its complement.
func (f *FBX) Mesh(points []float64, corners []int32, content ...*Record) *FBXObject {
	return f.Object("Geometry", "", "Mesh", R("Vertices", points), R("PolygonVertexIndex", corners)).With(content...)
}

// Triangle adds a geometry with its corners at 1 on the x, y and z axes.
func (f *FBX) Triangle(content ...*Record) *FBXObject {
	return f.Mesh([]float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, []int32{0, 1, ^2}, content...)
}

// LayerElement makes a layer element, such as "UV". It is indexed if it has more than one array.
func LayerElement(kind, mapping string, arrays ...*Record) *Record {
	reference := "Direct"
	if len(arrays) > 1 {
		reference = "IndexToDirect"
	}
	return R("LayerElement"+kind, 0, R("MappingInformationType", mapping), R("ReferenceInformationType", reference)).Add(arrays...)
}

// Ticks converts seconds.
func Ticks(seconds float64) int64 { return int64(seconds * float64(curve.Second)) }

// Take adds a take and returns it with its first layer.
func (f *FBX) Take(name string, start, stop float64) (take, layer *FBXObject) {
	take = f.Object("AnimationStack", name, "", P("LocalStart", Ticks(start)), P("LocalStop", Ticks(stop)))
	return take, f.Object("AnimationLayer", "Base", "").In(take)
}

// Curve adds a curve from pairs of seconds and values, whose keys all have the same flags and zero slopes.
func (f *FBX) Curve(flags int32, keys ...float64) *FBXObject {
	var times []int64
	var values []float32
	for i := 0; i < len(keys); i += 2 {
		times, values = append(times, Ticks(keys[i])), append(values, float32(keys[i+1]))
	}
	return f.Object("AnimationCurve", "", "", R("KeyTime", times), R("KeyValueFloat", values),
		R("KeyAttrFlags", []int32{flags}), R("KeyAttrDataFloat", KeyData{0, 0, 0, 0}), R("KeyAttrRefCount", []int32{int32(len(times))}))
}

// Animate drives the x, y and z of an object's property by curves, which may be nil.
func (o *FBXObject) Animate(layer *FBXObject, property string, curves ...*FBXObject) *FBXObject {
	node := o.file.Object("AnimationCurveNode", "", "").In(layer).On(o, property)
	for i, c := range curves {
		if c != nil {
			c.On(node, "d|"+"XYZ"[i:i+1])
		}
	}
	return o
}
