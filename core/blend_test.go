package core

import (
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestBlendFilesGiveValidModels(t *testing.T) {
	var outputs []scene.File
	for _, name := range []string{"top.blend", "looks.blend", "motion.blend", "modifiers.blend"} {
		result := Convert(filesOf(name, testkit.Fixture(t, "blend/"+name)), Options{})[0]
		if result.Error != nil {
			t.Fatal(result.Error)
		}
		if counts := result.Report.Counts; name == "top.blend" && (counts.Triangles != 88 || counts.Textures != 2 || counts.Clips != 1 || len(result.Report.Warnings) > 0) {
			t.Errorf("the top has %+v and the warnings %v", counts, result.Report.Warnings)
		}
		outputs = append(outputs, scene.File(result.Outputs[0]))
	}
	testkit.Validate(t, outputs...)
}

func TestABlendGivesWayToItsExportAndItsBackupsArePassedOver(t *testing.T) {
	files := filesOf("a.blend", "BLENDER", "a.obj", triangleOBJ, "b.blend", "BLENDER", "b.blend1", "BLENDER", "b.BLEND12", "BLENDER", "b.blend@", "BLENDER")
	var sources []string
	for _, model := range Open(files).Models(Options{}) {
		sources = append(sources, model.Sources...)
	}
	testkit.Equal(t, sources, "[a.obj b.blend]")
	testkit.Equal(t, Open(files, "b.blend1").Models(Options{})[0].Sources, "[b.blend1]")
}
