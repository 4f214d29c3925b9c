package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/testkit"
)

const texturedTriangle = "mtllib looks.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n"

// inFolderWithAGLB has a.glb, whose texture is called oak, and further files.
func inFolderWithAGLB(t *testing.T, entries ...string) {
	inFolderWith(t, "a.obj", texturedTriangle, "looks.mtl", "newmtl wood\nmap_Kd oak.png\n", "oak.png", string(testkit.Texture("", 1, 2, 3, 255).Image.Data))
	meshferry(t, 0)
	inFolderWith(t, append([]string{"a.glb", content(t, "a.glb")}, entries...)...)
}

func folderContents(t *testing.T) map[string]string {
	names, err := filepath.Glob("*")
	must(t, err)
	contents := map[string]string{}
	for _, name := range names {
		contents[name] = content(t, name)
	}
	return contents
}

func TestRunsInEveryFormatNeverConvertEachOthersResults(t *testing.T) {
	capture := "VTX, IDX, POSITION.x, POSITION.y, POSITION.z, TEXCOORD.x, TEXCOORD.y\n0, 0, 0.0, 0.0, 0.0, 0.0, 0.0\n1, 1, 1.0, 0.0, 0.0, 1.0, 0.0\n2, 2, 0.0, 1.0, 0.0, 0.0, 1.0\n"
	inFolderWithAGLB(t, "b c.csv", capture, "b c.png", string(testkit.Texture("", 9, 8, 7, 255).Image.Data))
	var first map[string]string
	for range 2 {
		for _, format := range []string{"fbx", "obj", "stl", "ply", "usdz"} {
			meshferry(t, 0, "--format", format)
		}
		checkFiles(t, "a.fbx a.glb a.mtl a.obj a.ply a.stl a.usdz a_oak.png b c.csv b c.fbx b c.obj b c.ply b c.png b c.stl b c.usdz b_c.mtl b_c_b_c.png")
		if first == nil {
			first = folderContents(t)
		} else if !maps.Equal(folderContents(t), first) {
			t.Error("the second runs wrote other bytes than the first")
		}
	}
}

func TestAResultWithoutItsSourceOrThatIsNamedIsConverted(t *testing.T) {
	inFolderWith(t, "a.obj", triangle)
	meshferry(t, 0, "--format", "fbx")
	meshferry(t, 0, "a.fbx", "--format", "stl")
	must(t, os.Remove("a.obj"))
	must(t, os.Remove("a.stl"))
	meshferry(t, 0)
	checkFiles(t, "a.fbx a.glb")
}

func TestTwoSourcesOfOneNameKeepTheirResultsApart(t *testing.T) {
	inFolderWith(t, "a.obj", triangle, "a.stl", "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n")
	meshferry(t, 0, "--format", "fbx")
	meshferry(t, 0)
	checkFiles(t, "a.obj a.stl a_obj.fbx a_obj.glb a_stl.fbx a_stl.glb")
}

func TestForeignFilesAreNeverOverwritten(t *testing.T) {
	for foreign, format := range map[string]string{
		"a.fbx": "fbx", "a.obj": "obj", "a.mtl": "obj", "a_oak.png": "obj", "a.stl": "stl", "a.ply": "ply", "a.usdz": "usdz",
	} {
		t.Run(foreign, func(t *testing.T) {
			inFolderWithAGLB(t, foreign, "mine")
			meshferry(t, 0, "--format", format)
			first := folderContents(t)
			meshferry(t, 0, "--format", format)
			if first[foreign] != "mine" || first["a_converted."+format] == "" || !maps.Equal(folderContents(t), first) {
				t.Errorf("the folder had %q and then %q", first, folderContents(t))
			}
		})
	}
}

func TestASourceIsNotReplacedByAResultInItsOwnFormat(t *testing.T) {
	inFolderWith(t, "a.obj", texturedTriangle, "looks.mtl", "newmtl wood\nKd 1 0 0\n")
	meshferry(t, 0, "a.obj", "--format", "obj")
	meshferry(t, 0, "a_converted.obj", "--format", "obj", "--scale", "2")
	meshferry(t, 1, "a.obj", "-o", "a.obj")
	meshferry(t, 1, "a.obj", "-o", "looks.obj")
	checkFiles(t, "a.obj a_converted.mtl a_converted.obj a_converted_converted.mtl a_converted_converted.obj looks.mtl")
	testkit.Equal(t, content(t, "a.obj"), texturedTriangle)
}

func TestChangedOptionsReplaceAllFilesOfAnEarlierRun(t *testing.T) {
	inFolderWithAGLB(t)
	meshferry(t, 0, "--format", "obj")
	must(t, os.WriteFile("a_oak.png", []byte("of other options"), 0o666))
	meshferry(t, 0, "--format", "obj", "--scale", "2")
	checkFiles(t, "a.glb a.mtl a.obj a_oak.png")
	if text := content(t, "a.obj"); !strings.Contains(text, "v 2 0 0") {
		t.Errorf("the result is still\n%s", text)
	}
}

func TestAFailureLeavesNoFile(t *testing.T) {
	inFolderWith(t, "cloud.obj", "v 0 0 0\nv 1 1 1\n")
	for _, format := range []string{"stl", "usdz"} {
		if _, stderr := meshferry(t, 1, "--format", format); !strings.Contains(stderr, "cloud.obj: it has no triangles") {
			t.Errorf("%s says %s", format, stderr)
		}
	}
	checkFiles(t, "cloud.obj")
}
