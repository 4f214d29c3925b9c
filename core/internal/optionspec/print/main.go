// Print writes the description of every option as JSON, for the build of the page.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/optionspec"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(optionspec.Describe(&core.Options{})); err != nil {
		log.Fatal(err)
	}
}
