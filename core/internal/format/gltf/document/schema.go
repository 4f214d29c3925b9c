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

// The extensions that are known by name.
const (
	ExtensionVariants         = "KHR_materials_variants"
	ExtensionVisibility       = "KHR_node_visibility"
	ExtensionPointer          = "KHR_animation_pointer"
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
		Extras    json.RawMessage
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
		Lights   struct{ Lights []Light }     `json:"KHR_lights_punctual"`
		Variants struct{ Variants []Variant } `json:"KHR_materials_variants"`
	}
	Extras json.RawMessage
}

// Scene is a set of root nodes.
type Scene struct {
	Name   string
	Nodes  []Ref
	Extras json.RawMessage
}

// Node is a place in the hierarchy.
type Node struct {
	Name                                 string
	Children                             []Ref
	Matrix, Translation, Rotation, Scale []float64
	Mesh, Skin, Camera                   Ref
	Weights                              []float32
	Extensions                           struct {
		Light      struct{ Light Ref }                 `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]Ref } `json:"EXT_mesh_gpu_instancing"`
		Visibility struct{ Visible *bool }             `json:"KHR_node_visibility"`
	}
	Extras json.RawMessage
}

// Mesh is what a node draws.
type Mesh struct {
	Name       string
	Primitives []Primitive
	Weights    []float32
	Extras     json.RawMessage
}

// Primitive is one draw.
type Primitive struct {
	Attributes        map[string]Ref
	Indices, Material Ref
	Mode              *Whole
	Targets           []map[string]Ref
	Extensions        struct {
		Draco    *Draco                       `json:"KHR_draco_mesh_compression"`
		Variants struct{ Mappings []Mapping } `json:"KHR_materials_variants"`
	}
	Extras json.RawMessage
}

// Draco says where a primitive's compressed data lies, and which of its attributes is which.
type Draco struct {
	BufferView Ref
	Attributes map[string]Whole
}

// Variant is a named look of the model.
type Variant struct {
	Name   string
	Extras json.RawMessage
}

// Mapping is the material of a primitive in some variants.
type Mapping struct {
	Material Ref
	Variants []Ref
}

// Skin is the joints of a skinned mesh.
type Skin struct {
	Name                          string
	Joints                        []Ref
	InverseBindMatrices, Skeleton Ref
	Extras                        Present
}

// Camera has one of its two projections.
type Camera struct {
	Name                      string
	Perspective, Orthographic *struct{ YFov, AspectRatio, XMag, YMag, ZNear, ZFar float64 }
	Extras                    json.RawMessage
}

// Light is one of KHR_lights_punctual.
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

// Animation is a clip.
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

// Target is what a channel drives.
type Target struct {
	Node       Ref
	Path       string
	Extensions struct {
		Pointer struct{ Pointer string } `json:"KHR_animation_pointer"`
	}
}

// Material keeps its extensions as text.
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

// PBR is the metallic-roughness part of a material.
type PBR struct {
	BaseColorFactor                            *[4]float64
	MetallicFactor, RoughnessFactor            *float64
	BaseColorTexture, MetallicRoughnessTexture *TextureUse
}

// TextureUse is a material's reference to a texture.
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

// Texture is an image, perhaps in several formats, with a sampler.
type Texture struct {
	Source, Sampler Ref
	Extensions      map[string]extensionSource
	Extras          Present
}

// Sampler has OpenGL's constants.
type Sampler struct {
	WrapS, WrapT, MinFilter, MagFilter Whole
	Extras                             Present
}

// Image lies in a file, a data URI or a view.
type Image struct {
	Name, URI, MimeType string
	BufferView          Ref
	Extras              Present

	decoded []byte // of its data URI
}

// Accessor is a typed array in a view.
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

// View is a buffer view.
type View struct {
	Span
	ByteStride Whole
	Extensions struct {
		EXT *Meshopt `json:"EXT_meshopt_compression"`
		KHR *Meshopt `json:"KHR_meshopt_compression"`
	}
	Extras json.RawMessage
	// Decoded, once the file is decompressed, is the view's data instead of its span.
	Decoded []byte `json:"-"`
}

// Meshopt is the compressed form of a view.
type Meshopt struct {
	Span
	ByteStride, Count Whole
	Mode, Filter      string
}

// Buffer lies in a file, a data URI or the GLB, or only stands in for compressed data.
type Buffer struct {
	URI        string
	ByteLength Whole
	Extensions struct {
		EXT struct{ Fallback bool } `json:"EXT_meshopt_compression"`
		KHR struct{ Fallback bool } `json:"KHR_meshopt_compression"`
	}
}
