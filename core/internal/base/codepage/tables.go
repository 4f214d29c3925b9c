//go:build !js

package codepage

import "golang.org/x/text/encoding/htmlindex"

func lookUp(label string) (name string, decode func([]byte) ([]byte, error), err error) {
	encoding, err := htmlindex.Get(label)
	if err == nil {
		name, err = htmlindex.Name(encoding)
	}
	// The standard maps a few retired labels to a decoder that gives nothing, and TextDecoder refuses them.
	if err != nil || name == "replacement" {
		return "", nil, ErrUnknown
	}
	return name, encoding.NewDecoder().Bytes, nil
}
