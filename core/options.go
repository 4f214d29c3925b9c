package core

import (
	"cmp"

	"github.com/meshferry/meshferry/core/internal/optionspec"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
)

// Options says how to convert. The zero value of every field is its default.
//
// The tags are the one definition of each option: the command makes its flags from them, and the page
// its controls. `json` is the name in JavaScript, and in kebab case the flag. `inputs` and `outputs`
// limit an option to some formats, and `needs` to models that have some of what the report counts.
// `group` starts a heading, which holds until the next.
type Options struct {
	// Format is the name of one of [OutputFormats]. The default is "glb".
	Format string `json:"format,omitempty" group:"Output" label:"Format" choices:"FORMATS" help:"Output format; gltf is one file with data URIs"`
	// Combine makes one model of all inputs.
	Combine bool `json:"combine,omitempty" label:"Combine" help:"Make one model of all inputs"`
	// MeshLayout is the layout of .mesh output: "basic", "named" or "normals".
	MeshLayout string `json:"meshLayout,omitempty" label:"Layout" outputs:"mesh" choices:"basic,named,normals" help:"Layout of .mesh output"`

	// Optimize makes glTF output as small as it can be without a visible change.
	Optimize bool `json:"optimize,omitempty" group:"Size" label:"Optimize" help:"Share, reorder, quantize and compress, for the smallest file"`
	// Compression is "meshopt", or "none" to have Optimize stop before anything that needs a glTF extension.
	Compression string `json:"compression,omitempty" label:"Compression" choices:"meshopt,none" help:"How optimizing compresses; none is for engines without the extensions"`
	// Simplify is the share of the triangles to keep.
	Simplify float64 `json:"simplify,omitempty" label:"Simplify" value:"RATIO" above:"0" most:"1" help:"Keep this share of the triangles"`
	// Decompress turns the Draco and meshopt data of a glTF file into plain data.
	Decompress bool `json:"decompress,omitempty" label:"Decompress" inputs:"gltf" help:"Turn Draco and meshopt data into plain data"`

	// Scale multiplies all lengths, after the file's own unit.
	Scale float64 `json:"scale,omitempty" group:"Corrections" label:"Scale" above:"0" help:"Multiply all lengths, after the file's own unit"`
	// Up is the axis that points up in the model as read: "y" or "z".
	Up string `json:"up,omitempty" label:"Up axis" choices:"y,z" help:"The axis that points up in the model as read"`
	// Mirror negates "x", "y" or "z" and keeps faces outward.
	Mirror string `json:"mirror,omitempty" label:"Mirror" choices:",x,y,z" help:"Negate one axis, keeping faces outward"`
	// FlipWinding reverses the order of every triangle's corners.
	FlipWinding bool `json:"flipWinding,omitempty" label:"Flip winding" help:"Reverse the corners of every triangle"`
	// FlipV is "yes" for 1 - v, "no" for v as the file stores it, or "auto" for what the format implies.
	FlipV string `json:"flipV,omitempty" label:"Flip V" choices:"auto,yes,no" help:"yes gives 1 - v, no gives v as the file stores it"`
	// DoubleSided shows the backs of all faces.
	DoubleSided bool `json:"doubleSided,omitempty" label:"Double-sided" help:"Show the backs of all faces"`

	// Texture assigns image files to material slots. A key is a slot such as "baseColor", or
	// "MATERIAL:SLOT" for one material. The file "none" empties the slot.
	Texture map[string]string `json:"texture,omitempty" group:"Textures" label:"Textures" value:"[MATERIAL:]SLOT=FILE" keys:"baseColor,metallicRoughness,normal,occlusion,emissive,opacity,roughness,metallic" help:"Put an image, or none, in a material slot"`
	// MaxTextureSize shrinks images whose longer side has more pixels.
	MaxTextureSize int `json:"maxTextureSize,omitempty" label:"Largest texture" above:"0" help:"Shrink images whose longer side has more pixels"`
	// TextureFormat is "keep", or what to encode images as: "webp", "jpeg" or "png".
	TextureFormat string `json:"textureFormat,omitempty" label:"Texture format" choices:"keep,webp,jpeg,png" help:"Encode images in this format"`
	// TextureQuality is the quality of WebP and JPEG images, from 1 to 100.
	TextureQuality int `json:"textureQuality,omitempty" label:"Texture quality" above:"0" most:"100" help:"Quality of WebP and JPEG images, from 1 to 100"`

	// Preset converts the handedness, up axis and unit of "unity" or "unreal" captures.
	Preset string `json:"preset,omitempty" group:"Captures" label:"Engine preset" inputs:"csv" choices:",unity,unreal" help:"Convert the handedness, up axis and unit of that engine's captures"`
	// Column gives roles to a capture's attributes, such as {"normal": "ATTRIBUTE2"}. The name "none"
	// leaves the role empty.
	Column map[string]string `json:"column,omitempty" label:"Columns" inputs:"csv,frame" value:"ROLE=NAME" keys:"position,normal,tangent,uv0,uv1,uv2,uv3,uv4,uv5,uv6,uv7,color0,color1,color2,color3,joints,weights" help:"Take a role from the named attribute of a capture, or from none"`
	// Topology is how a capture's rows join: "auto", "triangles", "strip", "fan", "lines", "line-strip" or "points".
	Topology string `json:"topology,omitempty" label:"Topology" inputs:"csv" choices:"auto,triangles,strip,fan,lines,line-strip,points" help:"How the rows of a capture join"`
	// Pair is "auto", or "no" to convert a VS Output by itself instead of joining it to its VS Input.
	Pair string `json:"pair,omitempty" label:"Join pairs" inputs:"csv" choices:"auto,no" help:"no converts a VS Output by itself instead of joining it to its VS Input"`
	// UVScale multiplies a capture's texture coordinates.
	UVScale float64 `json:"uvScale,omitempty" label:"UV scale" inputs:"csv,frame" above:"0" help:"Multiply the UVs of a capture that stores them as integers"`
	// FOV is the vertical field of view, in degrees, that unprojects a VS Output.
	FOV float64 `json:"fov,omitempty" label:"Field of view" inputs:"csv,frame" value:"DEGREES" above:"0" below:"180" help:"Vertical field of view that unprojects a VS Output"`
	// Aspect is the width of the view over its height, for the same purpose.
	Aspect float64 `json:"aspect,omitempty" label:"Aspect" inputs:"csv,frame" above:"0" help:"Width over height of the view that unprojects a VS Output"`
	// Draws chooses the draws of a RenderDoc frame by event number, such as "10-80,95".
	Draws string `json:"draws,omitempty" label:"Draws" inputs:"frame" value:"RANGES" help:"Event numbers of the draws to take from a RenderDoc frame, such as 10-80,95"`

	// FPS is the rate at which animation curves are sampled. The default is the file's frame rate.
	FPS float64 `json:"fps,omitempty" group:"Animation" label:"Frames per second" inputs:"fbx,blend,collada,3ds" above:"0" below:"10000" help:"Sample animation at this rate instead of the file's"`
	// MaxInfluences keeps only so many of the strongest joints of each vertex.
	MaxInfluences int `json:"maxInfluences,omitempty" label:"Most influences" needs:"joints" above:"0" help:"Keep only so many of the strongest joints of each vertex"`
	// Retarget is "auto", "yes" to fit every merged clip to the character's skeleton, or "no" to copy it.
	Retarget string `json:"retarget,omitempty" label:"Retarget" needs:"joints" choices:"auto,yes,no" help:"Fit merged clips to the character's skeleton; auto does when theirs differs"`
	// Bone says which of the character's bones a clip's bone drives. The target "none" leaves it out.
	Bone map[string]string `json:"bone,omitempty" label:"Bones" needs:"joints" value:"SOURCE=TARGET" help:"Have a clip's bone drive this bone of the character, or none"`
	// MergeClips is "auto", or "no" to keep a second character whole instead of taking only its clips.
	MergeClips string `json:"mergeClips,omitempty" label:"Merge clips" needs:"joints" choices:"auto,no" help:"no keeps a second character whole instead of taking only its clips"`
	// Clip lists the clips of the output, each as NAME=SOURCE or NAME=SOURCE@FROM:TO with times in seconds.
	Clip []string `json:"clip,omitempty" label:"Clips" needs:"clips" value:"NAME=SOURCE[@FROM:TO]" help:"Keep, rename or trim a clip, in seconds; the output has only the clips given"`
	// InPlace removes the horizontal travel of the root from every clip.
	InPlace bool `json:"inPlace,omitempty" label:"In place" needs:"clips" help:"Remove the horizontal travel of the root from every clip"`

	// Rebuild takes a glTF file through the scene model, which repairs it, instead of repacking it unchanged.
	Rebuild bool `json:"rebuild,omitempty" group:"Reading" label:"Rebuild" inputs:"gltf" help:"Rebuild and repair glTF instead of repacking it unchanged"`
	// Encoding is the code page of the names in model files that state none: a WHATWG label such as "gbk".
	Encoding string `json:"encoding,omitempty" label:"Encoding" value:"NAME" help:"Code page of the names in model files, such as gbk, shift_jis or windows-1252"`
	// ZipEncoding is the same for the names of the files in a zip.
	ZipEncoding string `json:"zipEncoding,omitempty" label:"Zip encoding" value:"NAME" help:"Code page of the file names in a zip"`

	// Preview has [Batch.ConvertWithDetails] make Details.Preview.
	Preview bool `json:"-"`
	// OnProgress, if set, receives the share of one model's conversion that is done, from 0 to 1.
	OnProgress func(done float64) `json:"-"`
}

// Validate says what is wrong with the first option that has a value it cannot take.
func (o Options) Validate() error {
	for _, spec := range optionspec.Describe(&o, writerNames()) {
		if err := spec.Check(); err != nil {
			return err
		}
	}
	_, ofClips := edit.ParseCuts(o.Clip)
	return cmp.Or(ofClips, checkEncoding("encoding", o.Encoding), checkEncoding("zipEncoding", o.ZipEncoding))
}
