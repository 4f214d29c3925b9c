// Catalogue lists the messages of the core, from its source. Run it from the top of the repository.
//
//	catalogue                        prints what is wrong with messages, and the codes that no test names
//	catalogue -json                  prints every template and code
//	catalogue -untranslated DIR...   prints the templates below those folders that have no Chinese
//	catalogue -write                 writes docs/codes.md
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	asJSON := flag.Bool("json", false, "print every template and code")
	untranslated := flag.Bool("untranslated", false, "print the templates below the given folders that have no Chinese")
	write := flag.Bool("write", false, "write "+codesPage)
	flag.Parse()
	log.SetFlags(0)

	c, err := collect(".")
	switch {
	case err != nil:
	case *asJSON:
		err = printJSON(c)
	case *untranslated:
		err = printUntranslated(c, flag.Args())
	case *write:
		err = os.WriteFile(codesPage, []byte(c.page()), 0o644)
	default:
		var untested []string
		untested, err = c.untestedCodes(".")
		for _, fault := range slices.Concat(c.faults, untested) {
			fmt.Println(fault)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printUntranslated(c *catalogue, folders []string) error {
	translated, missing := map[string]string{}, map[string]string{}
	files, _ := filepath.Glob("web/src/locales/zh-CN/core-*.json")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &translated)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	for _, t := range c.Templates {
		holds := func(folder string) bool {
			return strings.HasPrefix(t.file+"/", filepath.ToSlash(filepath.Clean(strings.TrimSuffix(folder, "...")))+"/")
		}
		if translated[t.Key] == "" && (len(folders) == 0 || slices.ContainsFunc(folders, holds)) {
			missing[t.Key] = ""
		}
	}
	return printJSON(missing)
}
