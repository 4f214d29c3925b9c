//go:build js

package main

// Every value that crosses between Go and JavaScript does so in this file: options and reports as JSON
// text, and the bytes of files by one copy.

import (
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"strings"
	"syscall/js"
	"unsafe"
)

// A host is the object through which the worker gives files and takes results.
type host struct {
	object  js.Value
	resumed chan struct{}
}

func findHost() host {
	h := host{js.Global().Get("meshferryHost"), make(chan struct{}, 1)}
	h.expose("resume", func([]js.Value) { h.resumed <- struct{}{} })
	return h
}

func (h host) expose(name string, call func(args []js.Value)) {
	h.object.Get("calls").Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		call(args)
		return nil
	}))
}

// export gives the host a function that takes the JSON of a request. It returns to JavaScript once it has
// given the host the JSON of its reply, or earlier to wait for a file's bytes.
func export[Request any](h host, name string, handle func(Request) any) {
	h.expose(name, func(args []js.Value) {
		request := args[0].String()
		go func() { h.object.Call("reply", answer(request, handle)) }()
	})
}

// answer replies with {"value": ...}, or with {"invalid": "why"} when the request has a field that is
// unknown or of the wrong type.
func answer[Request any](text string, handle func(Request) any) string {
	var request Request
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return encode("invalid", describe(err))
	}
	return encode("value", handle(request))
}

func describe(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return wrong.Field + " cannot be this " + wrong.Value
	}
	return strings.Replace(err.Error(), "json: unknown field", "there is no option", 1)
}

func encode(key string, value any) string {
	text, err := json.Marshal(map[string]any{key: value})
	if err != nil {
		// Only a number that is not finite can cause this. The worker reports a panic as an internal error.
		panic(err)
	}
	return string(text)
}

func (h host) progress(done float64) { h.object.Call("progress", done) }

// deliver lets the host make a File straight from Go's memory, which saves a second copy of the output.
func (h host) deliver(name string, data []byte) {
	h.object.Call("deliver", name, uintptr(unsafe.Pointer(unsafe.SliceData(data))), len(data))
	runtime.KeepAlive(data)
}

// await calls the host until it has the answer, for which it may have to fetch something.
func (h host) await(method string, args ...any) js.Value {
	value := h.object.Call(method, args...)
	for ; value.IsNull(); value = h.object.Call(method, args...) {
		<-h.resumed
	}
	return value
}

func (h host) size(file int) int64 { return int64(h.await("size", file).Float()) }

func (h host) read(file int, into []byte, offset int64) (int, error) {
	bytes := h.await("read", file, offset, len(into))
	if bytes.Type() == js.TypeString {
		return 0, errors.New(bytes.String())
	}
	if n := js.CopyBytesToGo(into, bytes); n > 0 {
		return n, nil
	}
	return 0, io.EOF
}
