package core

import (
	"path"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// warnOfFiles says what is worth knowing about where the model's files came from.
func (c *conversion) warnOfFiles() {
	c.log.File = ""
	if len(c.model.Sources) == 1 {
		c.log.File = c.model.Sources[0]
	}
	c.warnOfOutsideFiles()
	c.warnOfZipNames()
	c.warnOfPassedOver()
	c.noteOutranked()
}

// warnOfOutsideFiles lists every file, since one that is only counted could be the private one.
func (c *conversion) warnOfOutsideFiles() {
	chosen := map[string]bool{}
	for _, file := range c.options.Texture {
		chosen[path.Clean(file)] = true
	}
	var outside []diag.Text
	for _, file := range c.log.Used() {
		if target, isOutside := c.files.Outside(file); isOutside && !chosen[file] {
			outside = append(outside, diag.Say("%q", diag.File(target)))
		}
	}
	c.log.Warn("outside-file", len(outside), "The output holds %v, from outside the model's folder and the inputs. Check that before you publish it.",
		diag.Join("%v, %v", outside...))
}

// warnOfZipNames keeps quiet about names that the model has nothing to do with.
func (c *conversion) warnOfZipNames() {
	if len(c.log.Missing()) == 0 && !slices.ContainsFunc(slices.Concat(c.model.Sources, c.log.Used()), c.files.IsIllegible) {
		return
	}
	for _, source := range c.model.Sources {
		if names := c.files.IllegibleBeside(source); len(names) > 0 {
			c.log.Warn("zip-name-encoding", len(names),
				"In the zip, the names %v are not UTF-8, so their other bytes are given as %%XX. Use %v with the zip's code page, such as gbk or shift_jis.",
				diag.Names(names), diag.Flag("zipEncoding"))
			return
		}
	}
}
