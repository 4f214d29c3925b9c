// Package document parses a glTF file and checks that every index and offset in it can be followed.
package document

import "encoding/json"

// The component types of accessors.
const (
	TypeInt8    = 5120
	TypeUint8   = 5121
	TypeInt16   = 5122
	TypeUint16  = 5123
	TypeUint32  = 5125
	TypeFloat32 = 5126
)

// The targets of buffer views.
const (
	TargetVertices = 34962
	TargetIndices  = 34963
)

// The primitive modes.
const (
	ModePoints = iota
	ModeLines
	ModeLineLoop
	ModeLineStrip
	ModeTriangles
	ModeTriangleStrip
	ModeTriangleFan
)

const (
	ExtensionLights           = "KHR_lights_punctual"
	ExtensionTransform        = "KHR_texture_transform"
	ExtensionEmissiveStrength = "KHR_materials_emissive_strength"
	ExtensionGlossiness       = "KHR_materials_pbrSpecularGlossiness"
	ExtensionInstancing       = "EXT_mesh_gpu_instancing"
	ExtensionQuantization     = "KHR_mesh_quantization"
	ExtensionDraco            = "KHR_draco_mesh_compression"
	ExtensionMeshoptEXT       = "EXT_meshopt_compression"
	ExtensionMeshoptKHR       = "KHR_meshopt_compression"
)

// Root is the part of glTF's schema that meshferry reads. Keys match the fields' names.
type Root struct {
	Asset struct {
		Version   json.RawMessage
		Copyright string
		Extras    Present
	}
	ExtensionsUsed, ExtensionsRequired []string
	Scene                              Ref
	Scenes                             []Scene
	Nodes                              []Node
	Meshes                             []Mesh
	Skins                              []Skin
	Cameras                            []Camera
	Animations                         []Animation
	Materials                          []Material
	Textures                           []Texture
	Samplers                           []Sampler
	Images                             []Image
	Accessors                          []Accessor
	BufferViews                        []View
	Buffers                            []Buffer
	Extensions                         struct {
		Lights struct{ Lights []Light } `json:"KHR_lights_punctual"`
	}
	Extras Present
}

type Scene struct {
	Name   string
	Nodes  []Ref
	Extras json.RawMessage
}

type Node struct {
	Name                                 string
	Children                             []Ref
	Matrix, Translation, Rotation, Scale []float64
	Mesh, Skin, Camera                   Ref
	Weights                              []float32
	Extensions                           struct {
		Light      struct{ Light Ref }                 `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]Ref } `json:"EXT_mesh_gpu_instancing"`
	}
	Extras json.RawMessage
}

type Mesh struct {
	Name       string
	Primitives []Primitive
	Weights    []float32
	Extras     json.RawMessage
}

type Primitive struct {
	Attributes        map[string]Ref
	Indices, Material Ref
	Mode              *Whole
	Targets           []map[string]Ref
	Extensions        struct {
		Draco *struct{ BufferView Ref } `json:"KHR_draco_mesh_compression"`
	}
	Extras Present
}

type Skin struct {
	Name                          string
	Joints                        []Ref
	InverseBindMatrices, Skeleton Ref
	Extras                        Present
}

type Camera struct {
	Name                      string
	Perspective, Orthographic *struct{ YFov, AspectRatio, XMag, YMag, ZNear, ZFar float64 }
	Extras                    json.RawMessage
}

type Light struct {
	Name, Type string
	Color      *[3]float64
	Intensity  *float64
	Range      float64
	Spot       struct {
		InnerConeAngle float64
		OuterConeAngle *float64
	}
	Extras json.RawMessage
}

type Animation struct {
	Name     string
	Channels []struct {
		Sampler Ref
		Target  Target
	}
	Samplers []struct {
		Input, Output Ref
		Interpolation string
	}
	Extras json.RawMessage
}

type Target struct {
	Node       Ref
	Path       string
	Extensions struct {
		Pointer struct{ Pointer string } `json:"KHR_animation_pointer"`
	}
}

type Material struct {
	Name                                             string
	PBR                                              *PBR `json:"pbrMetallicRoughness"`
	NormalTexture, OcclusionTexture, EmissiveTexture *TextureUse
	EmissiveFactor                                   [3]float64
	AlphaMode                                        string
	AlphaCutoff                                      *float64
	DoubleSided                                      bool
	Extensions                                       map[string]map[string]json.RawMessage
	Extras                                           json.RawMessage
}

type PBR struct {
	BaseColorFactor                            *[4]float64
	MetallicFactor, RoughnessFactor            *float64
	BaseColorTexture, MetallicRoughnessTexture *TextureUse
}

type TextureUse struct {
	Index           Ref
	TexCoord        Whole
	Scale, Strength *float64
	Extensions      struct {
		Transform *struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
			TexCoord *Whole
		} `json:"KHR_texture_transform"`
	}
}

type Texture struct {
	Source, Sampler Ref
	Extensions      map[string]extensionSource
	Extras          Present
}

type Sampler struct {
	WrapS, WrapT, MinFilter, MagFilter Whole
	Extras                             Present
}

type Image struct {
	Name, URI, MimeType string
	BufferView          Ref
	Extras              Present
}

type Accessor struct {
	BufferView                       Ref
	ByteOffset, ComponentType, Count Whole
	Type                             string
	Normalized                       bool
	Min, Max                         []float64
	Sparse                           *struct {
		Count           Whole
		Indices, Values struct {
			BufferView                Ref
			ByteOffset, ComponentType Whole
		}
	}
	Extras Present
}

// Span is a stretch of a buffer.
type Span struct {
	Buffer                 Ref
	ByteOffset, ByteLength Whole
}

type View struct {
	Span
	ByteStride Whole
	Extensions struct {
		EXT *Span `json:"EXT_meshopt_compression"`
		KHR *Span `json:"KHR_meshopt_compression"`
	}
	Extras json.RawMessage
}

type Buffer struct {
	URI        string
	ByteLength Whole
	Extensions struct {
		EXT struct{ Fallback bool } `json:"EXT_meshopt_compression"`
		KHR struct{ Fallback bool } `json:"KHR_meshopt_compression"`
	}
}
