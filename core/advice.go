package core

import (
	"bytes"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

const (
	viaBlender    = "; import it into Blender and use File > Export > glTF 2.0"
	mayaAdvice    = "a Maya scene cannot be read; in Maya, use File > Export All and choose FBX"
	usdAdvice     = "USD cannot be read" + viaBlender
	archiveAdvice = "this kind of archive cannot be opened; unpack it, or use a zip"
)

// exportAdvice says, for files that people will try, how to get one that can be read.
var exportAdvice = map[string]diag.Template{
	".max": "a 3ds Max scene cannot be read; in 3ds Max, use File > Export and choose FBX",
	".c4d": "a Cinema 4D scene cannot be read; in Cinema 4D, use File > Export and choose FBX or glTF",
	".rdc": "only RenderDoc can open a .rdc; export the whole frame from it with meshferry_frame.py, which the page offers, " +
		"or right-click one draw's table in the Mesh Viewer and choose Export to CSV",
	".abc":  "Alembic cannot be read" + viaBlender,
	".xlsx": "a workbook cannot be read; save the sheet as CSV",
	".ma":   mayaAdvice, ".mb": mayaAdvice,
	".usd": usdAdvice, ".usda": usdAdvice, ".usdc": usdAdvice, ".usdz": usdAdvice,
	".7z": archiveAdvice, ".rar": archiveAdvice, ".unitypackage": archiveAdvice,
}

// otherModelExtensions are those of further model formats, which a folder must not hide.
var otherModelExtensions = strings.Fields(`.step .stp .iges .igs .brep .sldprt .sldasm .ipt .f3d .fcstd .scad .catpart .x_t .jt
	.skp .3dm .dwg .dxf .ifc .rvt .x .x3d .wrl .vrml .lwo .lws .lxo .ztl .hip .pmx .pmd .mqo .md2 .md3 .md5mesh .mdl .smd .ms3d
	.b3d .iqm .psk .pskx .uasset .nif .vox .off .amf .ase .drc .e57 .las .laz .pcd .splat .spz .bvh`)

// adviceFor also knows a few files that have been given another extension.
func adviceFor(file string, head []byte) diag.Template {
	has := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch known := exportAdvice[fileset.Extension(file)]; {
	case known != "":
		return known
	case has("RDOC"):
		return exportAdvice[".rdc"]
	case has("PXR-USDC"), has("#usda"):
		return usdAdvice
	case has("PK\x03\x04") && !slices.Contains([]string{".3mf", ".zae"}, fileset.Extension(file)):
		return "it is a zip; give it the extension .zip"
	case has("version https://git-lfs"):
		return "it is a Git LFS pointer, not the model; run git lfs pull"
	}
	return ""
}
