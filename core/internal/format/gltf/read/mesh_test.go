package read

import (
	"testing"

	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestScatteredIndicesAreRenumbered(t *testing.T) {
	scattered := []uint32{9000, 5, 70, 5}
	testkit.Equal(t, renumber(scattered), "[5 70 9000]")
	testkit.Equal(t, scattered, "[2 0 1 0]")
}
