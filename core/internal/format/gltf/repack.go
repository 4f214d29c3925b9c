package gltf

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A rawObject is a JSON object whose members stay as the file has them.
type rawObject map[string]json.RawMessage

// A repacker edits the buffers, views and images of an asset. Nothing else is renumbered, so
// extensions that it does not know stay valid.
type repacker struct {
	*asset
	output
	root                            rawObject
	rawBuffers, rawViews, rawImages []rawObject
	pictures                        []picture       // by image
	declared                        map[string]bool // the media types whose extension the asset uses
	spans                           []*span
	viewSpans                       []*span      // by view
	vacated                         map[int]bool // the buffers that images were taken out of
}

// Repack moves a glTF asset into another container, and leaves its content as it is.
func Repack(files *fileset.Set, path, name string, container Container, log *diag.Log) ([]scene.File, scene.Summary, error) {
	a, err := load(files, path, log)
	if err != nil {
		return nil, scene.Summary{}, err
	}
	p := &repacker{asset: a, output: output{container: container, name: name}, vacated: map[int]bool{}, declared: map[string]bool{}}
	outputs, err := p.repack()
	if err != nil {
		return nil, scene.Summary{}, err
	}
	return outputs, a.summarize(), nil
}

func (p *repacker) repack() ([]scene.File, error) {
	if err := p.checkForViewers(); err != nil {
		return nil, err
	}
	if err := p.split(); err != nil {
		return nil, err
	}
	if err := p.loadPictures(); err != nil {
		return nil, err
	}
	p.log.Progress(0.7)
	p.planViews()
	if p.container == Binary {
		p.putPicturesInViews()
	} else {
		p.vacateViews()
	}
	if err := p.layOut(); err != nil {
		return nil, err
	}
	return p.assemble(p.rewrite())
}

func (p *repacker) split() error {
	var compact bytes.Buffer
	err := json.Compact(&compact, p.text)
	if err == nil {
		err = json.Unmarshal(bytes.ToValidUTF8(compact.Bytes(), []byte("\uFFFD")), &p.root)
	}
	if err != nil {
		return diag.Malformed("the JSON is not valid: %v", err)
	}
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
func (p *repacker) take(key string, count int) ([]rawObject, error) {
	items := memberOr[[]rawObject](p.root, key, nil)
	delete(p.root, key)
	if len(items) != count || slices.ContainsFunc(items, func(item rawObject) bool { return item == nil }) {
		return nil, diag.Malformed("%q must be one array of objects, spelled in that letter case", key)
	}
	return items, nil
}

func (p *repacker) rewrite() []byte {
	j := &jsonText{make([]byte, 0, len(p.text)+1024)}
	j.object("")
	p.root.edit("asset", sign)
	if header := p.root["asset"]; header != nil { // first, where tools that sniff a file look for it
		j.raw("asset", header)
		delete(p.root, "asset")
	}
	p.root.writeMembers(j)
	var views jsonList
	for _, view := range p.rawViews {
		views.add()
		view.writeMembers(&views.jsonText)
		views.endObject()
	}
	j.list("bufferViews", &views)
	p.writeImages(j)
	p.writeBuffers(j)
	j.endObject()
	return j.text
}

// sign puts meshferry first in the generator, by which the command knows its own results, and keeps the original.
func sign(header rawObject) {
	generator := memberOr(header, "generator", "")
	if generator == "" {
		generator = generatorName
	} else if !strings.HasPrefix(generator, generatorName) {
		generator = generatorName + ", repacked from " + generator
	}
	header["generator"], _ = json.Marshal(generator) // A string always encodes.
}

func (o rawObject) writeMembers(j *jsonText) {
	for _, key := range sortedKeys(o) {
		j.foreignKey(key)
		j.raw("", o[key])
	}
}

func (o rawObject) setInt(key string, value int) { o[key] = strconv.AppendInt(nil, int64(value), 10) }

func (o rawObject) encode() json.RawMessage {
	var j jsonText
	j.object("")
	o.writeMembers(&j)
	j.endObject()
	return j.text
}

// edit changes a member that is an object, and removes it if that leaves it empty.
func (o rawObject) edit(key string, change func(member rawObject)) {
	member := memberOr[rawObject](o, key, nil)
	if member == nil {
		return
	}
	if change(member); len(member) == 0 {
		delete(o, key)
	} else {
		o[key] = member.encode()
	}
}
