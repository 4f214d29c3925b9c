package testkit

import (
	"iter"
	"regexp"
)

// Changing bytes at random mostly breaks the XML, and then no reader sees the damage.
var xmlDamage = []struct {
	site         *regexp.Regexp
	replacements []string
}{
	{regexp.MustCompile(`<[\w:]+[^<>]*(/>|>[^<>]*</[\w:]+>)`), []string{""}},
	{regexp.MustCompile(`"\d+"`), []string{`""`, `"-1"`, `"7"`, `"2147483647"`}},
	{regexp.MustCompile(`="[^"]*[^"\d][^"]*"`), []string{`=""`}},
	{regexp.MustCompile(`>[\d.]+\b`), []string{">", ">-1", ">2147483647", ">NaN"}},
}

// DamagedXML yields copies of a document that are well-formed, but lack an element or have one wrong value.
func DamagedXML(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, damage := range xmlDamage {
			for _, site := range damage.site.FindAllStringIndex(text, -1) {
				for _, replacement := range damage.replacements {
					if !yield(text[:site[0]] + replacement + text[site[1]:]) {
						return
					}
				}
			}
		}
	}
}
