package main

import (
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestAFlagThatAppliedToNothingIsNamed(t *testing.T) {
	inFolderWith(t, "a.obj", triangle)
	meshferry(t, 0, "a.obj", "-o", "b.glb")
	for args, want := range map[string]string{
		"a.obj --fov 50":                "--fov did nothing, as it is for csv or frame input",
		"a.obj --preset unity":          "--preset did nothing, as it is for csv input",
		"a.obj --mesh-layout named":     "--mesh-layout did nothing, as it is for mesh output",
		"a.obj --compression meshopt":   "--compression did nothing without --optimize",
		"b.glb --optimize --decompress": "--optimize compressed again what --decompress had decoded; add --compression none for a plain file",
		"a.obj b.glb --rebuild":         "",
	} {
		_, stderr := meshferry(t, 0, append(strings.Fields(args), "-o", "out")...)
		_, remark, _ := strings.Cut(stderr, "note: ")
		testkit.Equal(t, strings.TrimSpace(remark), want)
	}
}
