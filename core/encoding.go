package core

import (
	"unicode/utf8"

	"github.com/meshferry/meshferry/core/internal/base/codepage"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func checkEncoding(option, label string) error {
	if _, err := codepage.IsLegacy(label); err != nil {
		return diag.Errorf(diag.CodeBadOption, "%v takes the WHATWG label of an encoding, such as gbk, big5, shift_jis, euc-kr or windows-1252, not %q",
			diag.Flag(option), label)
	}
	return nil
}

// legacyEncoding returns the label, or nothing if it stands for UTF-8.
func legacyEncoding(label string) string {
	if legacy, _ := codepage.IsLegacy(label); legacy { // Validate tells of a label that is not known.
		return label
	}
	return ""
}

// respell makes UTF-8 of a name that is not.
func (c *conversion) respell(name string) string {
	encoding := legacyEncoding(c.options.Encoding)
	name = codepage.Spell(encoding, name)
	if encoding == "" {
		c.illegible = append(c.illegible, name)
	}
	return name
}

// respellNames makes UTF-8 of the names that a source's reader gave.
func (c *conversion) respellNames(s *scene.Scene, source string) {
	encoding, stem := legacyEncoding(c.options.Encoding), fileset.Stem(source)
	edit.Rename(s, func(name string) string {
		switch {
		case !utf8.ValidString(name):
			return c.respell(name)
		case c.readerOf[source].rawNames && name != stem:
			// Legacy text can be sound UTF-8 by chance. Only what a reader named after the file is known to be.
			return codepage.Spell(encoding, name)
		}
		return name
	})
	for _, name := range c.illegible {
		c.log.WarnAbout("name-encoding", 1, name,
			"The names {} are not UTF-8, so their other bytes are given as %%XX. Use %v with the file's code page, such as gbk, shift_jis or windows-1252.",
			diag.Flag("encoding"))
	}
	c.illegible = nil
}
