// Package repack moves a glTF asset into another container without reading it into a scene.
package repack

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/meshferry/meshferry/core/internal/base/version"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A repacker edits the buffers, views and images of an asset. Nothing else is renumbered, so
// extensions that it does not know stay valid.
type repacker struct {
	*document.File
	write.Output
	root                            *rawObject
	rawBuffers, rawViews, rawImages []*rawObject
	pictures                        []picture       // by image
	declared                        map[string]bool // the media types whose extension the asset uses
	spans                           []*span
	viewSpans                       []*span      // by view
	vacated                         map[int]bool // the buffers that images or compressed data were taken out of
	placeholders                    []int        // the buffers that views lie in, but that have no data
}

// Repack moves a glTF asset into another container, and leaves its content as it is.
func Repack(a *document.File, name string, container write.Container) ([]scene.File, scene.Summary, error) {
	p := &repacker{File: a, Output: write.Output{Container: container, Name: name}, vacated: map[int]bool{}, declared: map[string]bool{}}
	outputs, err := p.repack()
	if err != nil {
		return nil, scene.Summary{}, err
	}
	return outputs, a.Summarize(), nil
}

func (p *repacker) repack() ([]scene.File, error) {
	if err := p.CheckForViewers(); err != nil {
		return nil, err
	}
	if err := p.split(); err != nil {
		return nil, err
	}
	if err := p.forgetCompression(); err != nil {
		return nil, err
	}
	if err := p.addFallbacks(); err != nil {
		return nil, err
	}
	if err := p.loadPictures(); err != nil {
		return nil, err
	}
	p.Log.Progress(0.7)
	p.planViews()
	if p.Container == write.Binary {
		p.putPicturesInViews()
	} else {
		p.vacateViews()
	}
	if err := p.layOut(); err != nil {
		return nil, err
	}
	return p.Assemble(p.rewrite())
}

func (p *repacker) split() (err error) {
	text := p.Text
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	p.root = objectOf(text)
	if p.rawBuffers, err = p.take("buffers", len(p.Buffers)); err != nil {
		return err
	}
	if p.rawViews, err = p.take("bufferViews", len(p.BufferViews)); err != nil {
		return err
	}
	p.rawImages, err = p.take("images", len(p.Images))
	return err
}

// take removes an array of objects from the root.
func (p *repacker) take(key string, count int) ([]*rawObject, error) {
	items := objectsOf(p.root.get(key))
	p.root.remove(key)
	for p.Decompressed && len(items) > 0 && len(items) < count { // decoding added views and accessors
		items = append(items, &rawObject{})
	}
	if len(items) != count || slices.ContainsFunc(items, func(item *rawObject) bool { return item == nil }) {
		return nil, diag.Malformed("%q must be one array of objects, spelled in that letter case", key)
	}
	return items, nil
}

// editEach changes the objects of an array in the root.
func (p *repacker) editEach(key string, count int, change func(index int, item *rawObject)) error {
	items, err := p.take(key, count)
	for i, item := range items {
		change(i, item)
	}
	if len(items) > 0 {
		p.root.put(key, encodeAll(items))
	}
	return err
}

// unlist takes extensions off one of the root's lists of them.
func (p *repacker) unlist(key string, names ...string) {
	listed := slices.DeleteFunc(decoded[[]string](p.root, key), func(name string) bool { return slices.Contains(names, name) })
	if p.root.remove(key); len(listed) > 0 {
		p.root.set(key, listed)
	}
}

func (p *repacker) rewrite() []byte {
	j := &write.JSON{Text: make([]byte, 0, len(p.Text)+len(p.Text)/16+1024)}
	j.Object("")
	p.root.edit("asset", sign)
	if header := p.root.get("asset"); header != nil { // first, where tools that sniff a file look for it
		j.Raw("asset", header)
		p.root.remove("asset")
	}
	p.root.writeMembers(j)
	if len(p.rawViews) > 0 {
		j.Array("bufferViews")
		for _, view := range p.rawViews {
			j.Object("")
			view.writeMembers(j)
			j.EndObject()
		}
		j.EndArray()
	}
	p.writeImages(j)
	p.writeBuffers(j)
	j.EndObject()
	return j.Text
}

// sign puts meshferry first in the generator, by which the command knows its own results, and keeps the original.
func sign(header *rawObject) {
	generator := decoded[string](header, "generator")
	if generator == "" {
		generator = version.Generator
	} else if !strings.HasPrefix(generator, write.GeneratorName) {
		generator = version.Generator + ", repacked from " + generator
	}
	header.set("generator", generator)
}
