package document

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// IsDataURI tells whether a URI holds its data.
func IsDataURI(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// Spellings returns the file names that a URI may mean: exporters do not all escape them.
func Spellings(uri string) []string {
	if decoded, err := url.PathUnescape(uri); err == nil && decoded != uri {
		return []string{decoded, uri}
	}
	return []string{uri}
}

func (a *File) decodeDataURI(uri string) ([]byte, error) {
	text := []byte(uri)
	if index, err := strconv.Atoi(strings.TrimPrefix(uri, liftedPrefix)); err == nil && index >= 0 && index < len(a.lifted) {
		text, a.lifted[index] = a.lifted[index], nil
	}
	header, payload, found := bytes.Cut(text, []byte(","))
	if !found {
		return nil, diag.Malformed("it has no comma")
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
