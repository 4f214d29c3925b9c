package testkit

import (
	"archive/zip"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Archive returns a zip of files that are given as name, content, name, content. They are stored as they
// are, since setting up a compressor for each would take most of a fuzzer's time.
func Archive(files ...string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for pair := range slices.Chunk(files, 2) {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: pair[0]}) // A strings.Builder cannot fail.
		_, _ = entry.Write([]byte(pair[1]))
	}
	_ = archive.Close()
	return packed.String()
}

// Spans checks the box around a pose, to a thousandth of its size.
func Spans(t testing.TB, pose *Pose, low, high vmath.Vec3) {
	t.Helper()
	box := pose.Bounds()
	if slack := high.Sub(low).Length() / 1000; !(box.Min.Sub(low).Length() <= slack && box.Max.Sub(high).Length() <= slack) {
		t.Errorf("the model spans %.4g to %.4g, want %v to %v", box.Min, box.Max, low, high)
	}
}

// Tree prints the names of nodes as "a(b c) d", with a star for each that has a mesh.
func Tree(nodes []*scene.Node) string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		if names[i] = node.Name; node.Mesh != nil {
			names[i] += "*"
		}
		if len(node.Children) > 0 {
			names[i] += "(" + Tree(node.Children) + ")"
		}
	}
	return strings.Join(names, " ")
}
