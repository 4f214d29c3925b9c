package main

import "syscall/js"

// As WebAssembly, the command has its process through web/src/node/command.js.

func host() js.Value { return js.Global().Get("meshferryHost") }

func startProcess() (args []string) {
	given := host().Get("args")
	for i := range given.Length() {
		args = append(args, given.Index(i).String())
	}
	return args
}

func holdSignals() (release func()) {
	end := host().Call("holdSignals")
	return func() { end.Invoke() }
}
