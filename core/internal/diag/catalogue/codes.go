package main

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

const codesPage = "docs/codes.md"

const pageHead = `# Message codes

Each warning, guess and note of [the report](report.md) has one of these codes. A code never changes; its wording may, and
some have more sentences than the one shown. FORMAT stands for the name of the output format.
` + "`make codes` writes this page from the source." + `

| Code | Kind | Says |
| --- | --- | --- |
`

var (
	slot       = regexp.MustCompile(`\{\d+\}`)
	codeWord   = regexp.MustCompile(`[\w-]+`)
	asMarkdown = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)
)

func (c *catalogue) page() string {
	var page strings.Builder
	page.WriteString(pageHead)
	for _, code := range c.Codes {
		var says string
		if len(code.Keys) > 0 {
			says = asMarkdown.Replace(slot.ReplaceAllString(code.Keys[0], "…"))
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", code.Code, strings.Join(code.Kinds, ", "), says)
	}
	return page.String()
}

// untestedCodes has a line for each code that no Go test names.
func (c *catalogue) untestedCodes(root string) (faults []string, err error) {
	named := map[string]bool{}
	files := os.DirFS(root)
	err = fs.WalkDir(files, "core", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(files, name)
		for _, word := range codeWord.FindAllString(string(text), -1) {
			named[word] = true
			if _, rest, ok := strings.Cut(word, "-"); ok {
				named["FORMAT-"+rest] = true
			}
		}
		return err
	})
	for _, code := range c.Codes {
		if !named[code.Code] {
			faults = append(faults, fmt.Sprintf("%s: no test names the code %s", code.file, code.Code))
		}
	}
	return faults, err
}
