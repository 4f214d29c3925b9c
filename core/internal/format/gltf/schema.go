// Package gltf reads, writes and repacks glTF 2.0.
package gltf

import "encoding/json"

// The component types of accessors.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

// The targets of buffer views.
const (
	targetVertices = 34962
	targetIndices  = 34963
)

// The primitive modes.
const (
	modePoints = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

const (
	extensionLights           = "KHR_lights_punctual"
	extensionTransform        = "KHR_texture_transform"
	extensionEmissiveStrength = "KHR_materials_emissive_strength"
	extensionGlossiness       = "KHR_materials_pbrSpecularGlossiness"
	extensionInstancing       = "EXT_mesh_gpu_instancing"
	extensionDraco            = "KHR_draco_mesh_compression"
	extensionMeshoptEXT       = "EXT_meshopt_compression"
	extensionMeshoptKHR       = "KHR_meshopt_compression"
)

// A document is the part of glTF's schema that meshferry reads. Keys match the fields' names.
type document struct {
	Asset struct {
		Version   json.RawMessage
		Copyright string
		Extras    present
	}
	ExtensionsUsed, ExtensionsRequired []string
	Scene                              ref
	Scenes                             []sceneDef
	Nodes                              []nodeDef
	Meshes                             []meshDef
	Skins                              []skinDef
	Cameras                            []cameraDef
	Animations                         []animationDef
	Materials                          []materialDef
	Textures                           []textureDef
	Samplers                           []samplerDef
	Images                             []imageDef
	Accessors                          []accessorDef
	BufferViews                        []viewDef
	Buffers                            []bufferDef
	Extensions                         struct {
		Lights struct{ Lights []lightDef } `json:"KHR_lights_punctual"`
	}
	Extras present
}

type sceneDef struct {
	Name   string
	Nodes  []ref
	Extras json.RawMessage
}

type nodeDef struct {
	Name                                 string
	Children                             []ref
	Matrix, Translation, Rotation, Scale []float64
	Mesh, Skin, Camera                   ref
	Weights                              []float32
	Extensions                           struct {
		Light      struct{ Light ref }                 `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]ref } `json:"EXT_mesh_gpu_instancing"`
	}
	Extras json.RawMessage
}

type meshDef struct {
	Name       string
	Primitives []primitiveDef
	Weights    []float32
	Extras     json.RawMessage
}

type primitiveDef struct {
	Attributes        map[string]ref
	Indices, Material ref
	Mode              *whole
	Targets           []map[string]ref
	Extensions        struct {
		Draco *struct{ BufferView ref } `json:"KHR_draco_mesh_compression"`
	}
	Extras present
}

type skinDef struct {
	Name                          string
	Joints                        []ref
	InverseBindMatrices, Skeleton ref
	Extras                        present
}

type cameraDef struct {
	Name                      string
	Perspective, Orthographic *struct{ YFov, AspectRatio, XMag, YMag, ZNear, ZFar float64 }
	Extras                    json.RawMessage
}

type lightDef struct {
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

type animationDef struct {
	Name     string
	Channels []struct {
		Sampler ref
		Target  targetDef
	}
	Samplers []struct {
		Input, Output ref
		Interpolation string
	}
	Extras json.RawMessage
}

type targetDef struct {
	Node       ref
	Path       string
	Extensions struct {
		Pointer struct{ Pointer string } `json:"KHR_animation_pointer"`
	}
}

type materialDef struct {
	Name                                             string
	PBR                                              *pbrDef `json:"pbrMetallicRoughness"`
	NormalTexture, OcclusionTexture, EmissiveTexture *textureUseDef
	EmissiveFactor                                   [3]float64
	AlphaMode                                        string
	AlphaCutoff                                      *float64
	DoubleSided                                      bool
	Extensions                                       map[string]map[string]json.RawMessage
	Extras                                           json.RawMessage
}

type pbrDef struct {
	BaseColorFactor                            *[4]float64
	MetallicFactor, RoughnessFactor            *float64
	BaseColorTexture, MetallicRoughnessTexture *textureUseDef
}

type textureUseDef struct {
	Index           ref
	TexCoord        whole
	Scale, Strength *float64
	Extensions      struct {
		Transform *struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
			TexCoord *whole
		} `json:"KHR_texture_transform"`
	}
}

type textureDef struct {
	Source, Sampler ref
	Extensions      map[string]extensionSource
	Extras          present
}

type samplerDef struct {
	WrapS, WrapT, MinFilter, MagFilter whole
	Extras                             present
}

type imageDef struct {
	Name, URI, MimeType string
	BufferView          ref
	Extras              present
}

type accessorDef struct {
	BufferView                       ref
	ByteOffset, ComponentType, Count whole
	Type                             string
	Normalized                       bool
	Min, Max                         []float64
	Sparse                           *struct {
		Count           whole
		Indices, Values struct {
			BufferView                ref
			ByteOffset, ComponentType whole
		}
	}
	Extras present
}

// A spanDef is a stretch of a buffer.
type spanDef struct {
	Buffer                 ref
	ByteOffset, ByteLength whole
}

type viewDef struct {
	spanDef
	ByteStride whole
	Extensions struct {
		EXT *spanDef `json:"EXT_meshopt_compression"`
		KHR *spanDef `json:"KHR_meshopt_compression"`
	}
	Extras json.RawMessage
}

type bufferDef struct {
	URI        string
	ByteLength whole
	Extensions struct {
		EXT struct{ Fallback bool } `json:"EXT_meshopt_compression"`
		KHR struct{ Fallback bool } `json:"KHR_meshopt_compression"`
	}
}
