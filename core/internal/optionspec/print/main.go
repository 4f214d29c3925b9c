// Print writes the description of every option and format as JSON, for the build of the page.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/base/version"
	"github.com/meshferry/meshferry/core/internal/optionspec"
)

func main() {
	var names []string
	for _, format := range core.OutputFormats() {
		names = append(names, format.Name)
	}
	tables := map[string]any{
		"options": optionspec.Describe(&core.Options{}, names), "inputs": core.InputFormats(), "outputs": core.OutputFormats(),
		"version": version.Number,
	}
	if err := json.NewEncoder(os.Stdout).Encode(tables); err != nil {
		log.Fatal(err)
	}
}
