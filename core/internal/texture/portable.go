package texture

import (
	"github.com/meshferry/meshferry/core/internal/texture/codec"
)

// MIME returns the media type of an image that glTF or one of its extensions allows, and otherwise "".
func MIME(data []byte) string { return codec.MIME(data) }

// Portable returns a PNG or JPEG as it is, and any other image as a PNG.
func Portable(data []byte, _ string) ([]byte, string, error) {
	if mime := codec.MIME(data); mime == codec.PNG || mime == codec.JPEG {
		_, _, err := codec.Inspect(data)
		return data, mime, err
	}
	picture, err := codec.Decode(data, codec.AsColor)
	if err != nil {
		return nil, "", err
	}
	return codec.EncodePNG(picture.NRGBA), codec.PNG, nil
}
