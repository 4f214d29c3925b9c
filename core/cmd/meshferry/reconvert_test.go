package main

import "testing"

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
