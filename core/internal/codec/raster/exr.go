package raster

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/mokiat/goexr/exr"
)

const maxDeflateRatio = 1032

// exrChannelFields is the size of what follows a channel's name.
const exrChannelFields = 16

type exrHeader struct {
	channels   []string
	start, end int // of the list of channels in the file
}

func decodeEXR(data []byte, use Use, budget *Budget) (picture *Picture, err error) {
	defer refuseOnPanic(&err)
	header, err := checkEXR(data, budget)
	if err != nil {
		return nil, err
	}
	names := header.plainNames()
	if !slices.Contains(names, "R") {
		return nil, diag.Unsupported("an EXR with the channels %v is not supported", diag.Names(header.channels))
	}
	decoded, err := exr.Decode(header.renamed(data, names))
	if err != nil {
		return nil, err
	}
	bounds, isGray := decoded.Bounds(), !slices.Contains(names, "G")
	if err := checkSize(bounds.Dx(), bounds.Dy(), maxDeflateRatio*int64(len(data))); err != nil {
		return nil, err
	}
	at := func(x, y int) [4]float32 {
		c, _ := decoded.At(bounds.Min.X+x, bounds.Min.Y+y).(exr.RGBAColor)
		if isGray {
			return [4]float32{c.R, c.R, c.R, c.A}
		}
		return [4]float32{c.R, c.G, c.B, c.A}
	}
	// The format has colours multiplied by alpha, but RenderDoc saves a texture's numbers as they are.
	if use == AsColor && slices.Contains(names, "A") && looksPremultiplied(bounds.Dx(), bounds.Dy(), at) {
		at = straightened(at)
	}
	picture = fromFloats(bounds.Dx(), bounds.Dy(), use, at)
	if slices.Contains(names, "") {
		picture.Losses = append(picture.Losses, "only the channels of one colour and its alpha are kept")
	}
	return picture, nil
}

// plainNames says which of R, G, B and A each channel is read as, which are all that the decoder knows. They
// come from the layer without a name, or else from the first that has colours.
func (h *exrHeader) plainNames() []string {
	if len(h.channels) == 1 {
		return []string{"R"}
	}
	layerOf := func(name string) string { return name[:strings.LastIndex(name, ".")+1] }
	layer := ""
	isFirst := func(name string) bool { return name[len(layerOf(name)):] == "R" }
	if at := slices.IndexFunc(h.channels, isFirst); at >= 0 && !slices.Contains(h.channels, "R") && !slices.Contains(h.channels, "Y") {
		layer = layerOf(h.channels[at])
	}
	roles := map[string]string{"Y": "R", "A": "A"}
	if slices.Contains(h.channels, layer+"R") {
		roles = map[string]string{"R": "R", "G": "G", "B": "B", "A": "A"}
	} else if slices.Contains(h.channels, "X") {
		roles = map[string]string{"X": "R", "Y": "G", "Z": "B", "A": "A"}
	}
	names := make([]string, len(h.channels))
	for i, name := range h.channels {
		if rest, inLayer := strings.CutPrefix(name, layer); inLayer {
			names[i] = roles[rest]
		}
	}
	return names
}

// renamed returns the file with other names for its channels. The decoder does not use the offsets that this moves.
func (h *exrHeader) renamed(data []byte, names []string) io.Reader {
	var list []byte
	old := data[h.start:h.end]
	for i, name := range names {
		old = old[len(h.channels[i])+1:]
		list, old = append(append(list, cmp.Or(name, "-")+"\x00"...), old[:exrChannelFields]...), old[exrChannelFields:]
	}
	list = append(list, 0)
	head := slices.Concat(data[:h.start-4], binary.LittleEndian.AppendUint32(nil, uint32(len(list))), list)
	return io.MultiReader(bytes.NewReader(head), bytes.NewReader(data[h.end:]))
}

// checkEXR tests the sizes in the header, which the decoder would allocate unseen, and lists the channels.
func checkEXR(data []byte, budget *Budget) (*exrHeader, error) {
	header := &exrHeader{}
	attributes := map[string][]byte{}
	for rest := data[min(8, len(data)):]; len(rest) == 0 || rest[0] != 0; {
		parts := bytes.SplitN(rest, []byte{0}, 3) // name, type, the rest
		if len(parts) < 3 || len(parts[2]) < 4 || int64(binary.LittleEndian.Uint32(parts[2])) > int64(len(parts[2])-4) {
			return nil, errCutShort
		}
		end := 4 + binary.LittleEndian.Uint32(parts[2])
		attributes[string(parts[0])], rest = parts[2][4:end], parts[2][end:]
		if string(parts[0]) == "channels" {
			header.start, header.end = len(data)-len(parts[2])+4, len(data)-len(rest)
		}
	}

	var channels []string
	for list := attributes["channels"]; len(list) > exrChannelFields && list[0] != 0; {
		name, fields, _ := bytes.Cut(list, []byte{0})
		channels, list = append(channels, string(name)), fields[min(exrChannelFields, len(fields)):]
	}
	window, compression := attributes["dataWindow"], attributes["compression"]
	if len(window) < 16 || len(compression) < 1 || len(channels) == 0 {
		return nil, diag.Malformed("the image is damaged: its header is incomplete")
	}
	mostPixels := int64(len(data) / len(channels) / 2)
	if compression[0] != 0 {
		mostPixels *= maxDeflateRatio
	}
	edge := func(i int) int { return int(int32(binary.LittleEndian.Uint32(window[i*4:]))) }
	header.channels = channels
	return header, budget.admit(edge(2)-edge(0)+1, edge(3)-edge(1)+1, mostPixels)
}
