package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Validate fails the test if any .glb or .gltf among the files has a validator error.
// It skips the test where the validator is not installed, so call it last.
func Validate(t testing.TB, files ...scene.File) {
	t.Helper()
	root := Root(t)
	if _, err := os.Stat(filepath.Join(root, "web/node_modules/gltf-validator")); err != nil || runtime.GOOS == "js" {
		t.Skip("the Khronos validator is not at hand; `make test` installs it")
	}
	folder := t.TempDir()
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report, err := exec.Command("node", filepath.Join(root, "testdata/gltf/validate.mjs"), folder).CombinedOutput()
	if err != nil || len(report) > 0 {
		t.Errorf("the validator says (%v):\n%.4000s", err, report)
	}
}
