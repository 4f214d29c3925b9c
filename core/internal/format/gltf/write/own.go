package write

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
)

// OwnFiles names a glTF file, which has the first of the names, and those it links to, if its generator is meshferry.
func OwnFiles(main []byte, names []string) []string {
	if bytes.HasPrefix(main, []byte(document.GLBMagic)) {
		main = main[min(document.GLBHeaderSize+document.ChunkHeaderSize, len(main)):]
	}
	var asset struct {
		Asset           struct{ Generator string }
		Buffers, Images []struct{ URI string }
	}
	_ = json.NewDecoder(bytes.NewReader(main)).Decode(&asset) // What cannot be parsed has no generator.
	if !strings.HasPrefix(asset.Asset.Generator, GeneratorName) {
		return nil
	}
	own := []string{names[0]}
	for _, link := range slices.Concat(asset.Buffers, asset.Images) {
		name, _ := url.PathUnescape(link.URI)
		own = append(own, name)
	}
	return own
}

// IsOwn tells from the start of a file whether meshferry made it of a scene.
func IsOwn(head []byte) bool {
	return bytes.Contains(head, []byte(`{"asset":{"version":"2.0","generator":"`+GeneratorName))
}
