package fbxtest

import "github.com/meshferry/meshferry/core/internal/fbx/curve"

// File builds a 7.4 file. It is in metres with Y up, unless Settings say otherwise.
type File struct {
	*Record
	Header, Settings     *Record
	objects, connections *Record
}

// Object is an object of a File.
type Object struct {
	*Record
	id         int64
	file       *File
	properties *Record
}

// NewFile starts a file.
func NewFile() *File {
	f := &File{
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
func (f *File) Object(class, name, kind string, content ...*Record) *Object {
	o := &Object{id: int64(len(f.objects.Children) + 1), file: f, properties: R("Properties70")}
	o.Record = R(class, o.id, Name{class, name}, kind, o.properties)
	f.objects.Add(o.Record)
	return o.With(content...)
}

// With adds properties and other records.
func (o *Object) With(content ...*Record) *Object {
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
func (o *Object) In(owner *Object) *Object {
	o.file.connections.Add(R("C", "OO", o.id, owner.id))
	return o
}

// On connects the object to a property.
func (o *Object) On(owner *Object, property string) *Object {
	o.file.connections.Add(R("C", "OP", o.id, owner.id, property))
	return o
}

// Model adds a model that inherits its parent's whole scale, unless its properties say otherwise.
func (f *File) Model(name string, content ...*Record) *Object {
	return f.Object("Model", name, "Null", P("InheritType", 1)).With(content...)
}

// Mesh adds a geometry. The last corner of each polygon is given as its complement.
func (f *File) Mesh(points []float64, corners []int32, content ...*Record) *Object {
	return f.Object("Geometry", "", "Mesh", R("Vertices", points), R("PolygonVertexIndex", corners)).With(content...)
}

// Triangle adds a geometry with its corners at 1 on the x, y and z axes.
func (f *File) Triangle(content ...*Record) *Object {
	return f.Mesh([]float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, []int32{0, 1, ^2}, content...)
}

// Element makes a layer element, such as "UV". It is indexed if it has more than one array.
func Element(kind, mapping string, arrays ...*Record) *Record {
	reference := "Direct"
	if len(arrays) > 1 {
		reference = "IndexToDirect"
	}
	return R("LayerElement"+kind, 0, R("MappingInformationType", mapping), R("ReferenceInformationType", reference)).Add(arrays...)
}

// Ticks converts seconds.
func Ticks(seconds float64) int64 { return int64(seconds * float64(curve.Second)) }

// Take adds a take and returns it with its first layer.
func (f *File) Take(name string, start, stop float64) (take, layer *Object) {
	take = f.Object("AnimationStack", name, "", P("LocalStart", Ticks(start)), P("LocalStop", Ticks(stop)))
	return take, f.Object("AnimationLayer", "Base", "").In(take)
}

// Curve adds a curve from pairs of seconds and values, whose keys all have the same flags and zero slopes.
func (f *File) Curve(flags int32, keys ...float64) *Object {
	var times []int64
	var values []float32
	for i := 0; i < len(keys); i += 2 {
		times, values = append(times, Ticks(keys[i])), append(values, float32(keys[i+1]))
	}
	return f.Object("AnimationCurve", "", "", R("KeyTime", times), R("KeyValueFloat", values),
		R("KeyAttrFlags", []int32{flags}), R("KeyAttrDataFloat", KeyData{0, 0, 0, 0}), R("KeyAttrRefCount", []int32{int32(len(times))}))
}

// Animate drives the x, y and z of an object's property by curves, which may be nil.
func (o *Object) Animate(layer *Object, property string, curves ...*Object) *Object {
	node := o.file.Object("AnimationCurveNode", "", "").In(layer).On(o, property)
	for i, c := range curves {
		if c != nil {
			c.On(node, "d|"+"XYZ"[i:i+1])
		}
	}
	return o
}
