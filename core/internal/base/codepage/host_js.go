package codepage

import "syscall/js"

// lookUp asks the host's TextDecoder, which keeps half a megabyte of tables out of the wasm.
func lookUp(label string) (name string, decode func([]byte) ([]byte, error), err error) {
	defer func() {
		if recover() != nil { // The constructor's RangeError arrives as a panic.
			err = ErrUnknown
		}
	}()
	decoder := js.Global().Get("TextDecoder").New(label)
	return decoder.Get("encoding").String(), func(text []byte) ([]byte, error) {
		bytes := js.Global().Get("Uint8Array").New(len(text))
		js.CopyBytesToJS(bytes, text)
		// Unless it streams, Node 20 takes windows-1252 for Latin-1.
		start := decoder.Call("decode", bytes, map[string]any{"stream": true})
		return []byte(start.String() + decoder.Call("decode").String()), nil
	}, nil
}
