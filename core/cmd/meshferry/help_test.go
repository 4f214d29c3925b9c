package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/optionspec"
)

func TestTheVersionIsThePackagesAndTheOutputs(t *testing.T) {
	var manifest struct{ Version string }
	must(t, json.Unmarshal([]byte(content(t, "../../../web/package.json")), &manifest))
	want := "meshferry " + manifest.Version
	if got, _ := meshferry(t, 0, "--version"); got != want+"\n" {
		t.Errorf("it prints %q, want %s", got, want)
	}
	inFolderWith(t, "a.obj", triangle)
	for _, format := range []string{"glb", "fbx", "obj", "stl", "ply", "usdz"} {
		meshferry(t, 0, "a.obj", "-o", "out/b."+format)
		if !strings.Contains(content(t, "out/b."+format), want) {
			t.Errorf("the %s does not say %s", format, want)
		}
	}
}

func TestEveryFlagIsInTheHelpAndTheDocs(t *testing.T) {
	help, _ := meshferry(t, 0, "--help")
	docs, err := os.ReadFile("../../../docs/command-line.md")
	must(t, err)
	for _, spec := range optionspec.Describe(&core.Options{}, nil) {
		_, group, _ := strings.Cut(help, "\n"+spec.Group+":\n")
		if group, _, _ = strings.Cut(group, "\n\n"); !strings.Contains(group, "--"+spec.Flag+" ") {
			t.Errorf("the help has no --%s under %s", spec.Flag, spec.Group)
		}
		if !strings.Contains(string(docs), "`--"+spec.Flag) {
			t.Errorf("docs/command-line.md has no --%s", spec.Flag)
		}
	}
}
