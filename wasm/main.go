//go:build js

// Wasm is the core as a WebAssembly program. web/src/engine/worker.js runs it and makes its calls.
package main

import (
	"path"

	"github.com/meshferry/meshferry/core"
)

type openRequest struct {
	// Paths names the host's files, in the order of their numbers.
	Paths  []string `json:"paths"`
	Inputs []string `json:"inputs"`
}

type modelsRequest struct {
	Options core.Options `json:"options"`
}

type convertRequest struct {
	Model   core.Model   `json:"model"`
	Options core.Options `json:"options"`
	// Preview asks for one more file after the outputs. The reply says whether it came.
	Preview bool `json:"preview"`
}

// A session works on one batch at a time.
type session struct {
	host  host
	batch *core.Batch
}

func main() {
	putOffCollection()
	s := &session{host: findHost()}
	export(s.host, "open", s.open)
	export(s.host, "files", s.files)
	export(s.host, "models", s.models)
	export(s.host, "convert", s.convert)
	select {}
}

func (s *session) open(request openRequest) any {
	s.batch = core.Open(newTree(request.Paths, s.host), request.Inputs...)
	return nil
}

func (s *session) files(request modelsRequest) any {
	return s.batch.Files(request.Options)
}

func (s *session) models(request modelsRequest) any {
	return s.batch.Models(request.Options)
}

func (s *session) convert(request convertRequest) any {
	collectBetweenModels()
	request.Options.OnProgress, request.Options.Preview = s.host.progress, request.Preview
	result, details := s.batch.ConvertWithDetails(request.Model, request.Options)
	for _, output := range result.Outputs {
		s.host.deliver(output.Name, output.Data)
	}
	if details.Preview != nil {
		s.host.deliver(path.Base(result.Name)+".preview.glb", details.Preview)
	}
	return struct {
		core.Result
		core.Details
		HasPreview bool `json:"preview,omitempty"`
	}{result, details, details.Preview != nil}
}
