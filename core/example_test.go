package core_test

import (
	"fmt"
	"os"

	"github.com/meshferry/meshferry/core"
)

func ExampleConvert() {
	files := os.DirFS("../testdata/rig")
	for _, result := range core.Convert(files, core.Options{Combine: true}, "robot.fbx", "walk.fbx") {
		if result.Error != nil {
			fmt.Println(result.Error)
			continue
		}
		fmt.Printf("%s: %.1f m tall, %d clips\n", result.Outputs[0].Name, result.Report.Size[1], result.Report.Counts.Clips)
	}
	// Output: robot.glb: 1.8 m tall, 2 clips
}
