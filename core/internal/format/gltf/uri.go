package gltf

import (
	"bytes"
	"encoding/base64"
	"errors"
	"net/url"
	"strconv"
	"strings"
)

func isDataURI(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// spellings returns the file names that a URI may mean: exporters do not all escape them.
func spellings(uri string) []string {
	if decoded, err := url.PathUnescape(uri); err == nil && decoded != uri {
		return []string{decoded, uri}
	}
	return []string{uri}
}

func (a *asset) decodeDataURI(uri string) ([]byte, error) {
	text := []byte(uri)
	if index, err := strconv.Atoi(strings.TrimPrefix(uri, liftedPrefix)); err == nil && index >= 0 && index < len(a.lifted) {
		text, a.lifted[index] = a.lifted[index], nil
	}
	header, payload, found := bytes.Cut(text, []byte(","))
	if !found {
		return nil, errors.New("it has no comma")
	}
	isBase64 := bytes.HasSuffix(bytes.ToLower(header), []byte(";base64"))
	if !isBase64 || bytes.IndexByte(payload, '%') >= 0 {
		unescaped, err := url.PathUnescape(string(payload))
		if payload = []byte(unescaped); err != nil || !isBase64 {
			return payload, err
		}
	}
	payload = bytes.TrimRight(payload, "=\r\n")
	return base64.RawStdEncoding.AppendDecode([]byte{}, payload)
}
