package main

import (
	"os"
	"strings"
	"testing"
)

func TestGLBsInAFolderAreConvertedWhenAnOptionChangesThem(t *testing.T) {
	inFolderWith(t, "a.obj", triangle)
	meshferry(t, 0, "a.obj", "-o", "glbs")
	for _, args := range [][]string{{"glbs", "-o", "same"}, {"glbs", "--optimize"}, {"glbs", "-o", "glbs", "--optimize"}, {"glbs", "-o", "same", "--fps", "5"}} {
		meshferry(t, exitFailed, args...)
	}
	for _, flag := range []string{"--optimize", "--decompress", "--simplify=0.5", "--scale=2", "--flip-v=yes"} {
		meshferry(t, 0, "glbs", "-o", "out", flag)
	}
	for range 2 {
		meshferry(t, 0, "glbs", "-o", "glbs/small", "--optimize")
	}
	checkFiles(t, "a.obj glbs/a.glb glbs/small/a.glb out/a.glb")
}

func TestEarlierResultsBesideOtherModelsStaySkipped(t *testing.T) {
	inFolderWith(t, "in/a.obj", triangle)
	meshferry(t, 0, "in", "--scale=2", "-o", "in/v1")
	meshferry(t, 0, "in", "-o", "in/all.glb")
	meshferry(t, 0, "in", "--scale=3", "-o", "in/v2")
	checkFiles(t, "in/a.obj in/all.glb in/v1/a.glb in/v2/a.glb")

	must(t, os.WriteFile("in/foreign.glb", []byte(strings.Replace(content(t, "in/all.glb"), "meshferry", "elsewhere", 1)), 0o666))
	if stdout, _ := meshferry(t, 0, "in", "--scale=2", "-o", "one.glb"); !strings.Contains(stdout, ": 1 triangle,") {
		t.Errorf("more than a.obj was combined: %s", stdout)
	}
	meshferry(t, 0, "in", "--scale=2", "-o", "out")
	checkFiles(t, "in/a.obj in/all.glb in/foreign.glb in/v1/a.glb in/v2/a.glb one.glb out/a.glb out/foreign.glb")
}
