package fileset

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/meshferry/meshferry/core/internal/base/codepage"
)

// File systems allow 255 bytes; the rest is room for suffixes and an extension.
const maxNameBytes = 200

// The better source of a texture comes first. The last few are not decoded, but are still no models.
var imageExtensions = []string{
	".png", ".tga", ".bmp", ".tif", ".tiff", ".jpg", ".jpeg", ".webp", ".dds", ".gif", ".exr", ".hdr",
	".ktx2", ".avif", ".psd",
}

// Extension returns a path's extension in lower case, with its dot.
func Extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Stem returns a path's last part without its extension.
func Stem(name string) string {
	base := path.Base(name)
	return strings.TrimSuffix(base, path.Ext(base))
}

// IsImage tells whether a path has the extension of an image.
func IsImage(name string) bool { return ImageRank(name) >= 0 }

// ImageRank is lower for the better of two images that hold the same picture, and -1 for other files.
func ImageRank(name string) int { return slices.Index(imageExtensions, Extension(name)) }

// asPath gives forward slashes, and UTF-8.
func asPath(name string) string { return codepage.Escape(strings.ReplaceAll(name, `\`, "/")) }

// SafeName makes of any text a single file name that Linux, macOS and Windows all accept.
func SafeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if Misleads(r) || r == unicode.ReplacementChar || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, name)
	name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], ""), ". ")
	if name == "" || isWindowsDevice(name) {
		return "_" + name
	}
	return name
}

// Misleads tells the characters that command a terminal, or make text show in another order than it has.
func Misleads(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func isWindowsDevice(name string) bool {
	device, _, _ := strings.Cut(strings.ToLower(name), ".")
	device = strings.TrimRight(device, " ")
	for _, port := range []string{"com", "lpt"} {
		if number, found := strings.CutPrefix(device, port); found {
			return utf8.RuneCountInString(number) == 1 && strings.ContainsAny(number, "0123456789¹²³")
		}
	}
	return slices.Contains([]string{"con", "prn", "aux", "nul", "conin$", "conout$"}, device)
}

// Names hands out names that differ even where letter case does not count. The zero value is ready for use.
type Names struct{ claims map[string]int }

// Claim returns stem+extension, with "_2", "_3" and so on after the stem when that is taken.
func (n *Names) Claim(stem, extension string) string {
	if n.claims == nil {
		n.claims = map[string]int{}
	}
	name := stem + extension
	for wanted := fold(name); n.claims[fold(name)] > 0; {
		n.claims[wanted]++
		name = fmt.Sprintf("%s_%d%s", stem, n.claims[wanted], extension)
	}
	n.claims[fold(name)] = 1
	return name
}
