// Meshferry converts 3D models to GLB and other formats. Run it with --help for its flags.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/meshferry/meshferry/core"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	os.Exit(run(startProcess(), os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	request, err := parseArgs(args, stdout)
	if errors.Is(err, errShown) {
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "meshferry: %s\nRun meshferry --help for the flags.\n", printable(err.Error()))
		return exitUsage
	}

	batch, skipped := open(request)
	if skipped > 0 {
		printLine(stderr, "note: skipped %d %s files in folders, as they are in the output format; name them to convert them", skipped, request.extension())
	}
	models := batch.Models(request.options)
	console := newConsole(stdout, stderr, len(models), request.json)
	convert := func(i int, model core.Model) core.Result {
		options := request.options
		options.OnProgress = func(done float64) { console.progress(i, done) }
		return batch.Convert(model, options)
	}

	out := newDestination(request, models)
	status, outcomes := 0, make([]outcome, len(models))
	for i, result := range inParallel(len(models), func(i int) core.Result { return convert(i, out.rename(models[i])) }) {
		outcomes[i] = out.save(models[i], result, func(model core.Model) core.Result { return convert(i, model) })
		console.show(i, outcomes[i])
		if outcomes[i].Error != nil {
			status = exitFailed
		}
	}
	console.finish(outcomes)
	for _, remark := range idleFlags(request.options, outcomes) {
		printLine(stderr, "note: %s", remark)
	}
	if request.json {
		if err := printJSON(stdout, outcomes); err != nil {
			fmt.Fprintf(stderr, "meshferry: %v\n", err)
			return exitFailed
		}
	}
	return status
}

// An outcome is what --json prints for a model.
type outcome struct {
	Name    string      `json:"name"`
	Outputs []string    `json:"outputs"` // paths
	Report  core.Report `json:"report"`
	Error   *core.Error `json:"error,omitempty"`
}

// inParallel works on all cores and yields in order. It runs only a little ahead, which bounds the memory held.
func inParallel[T any](count int, work func(i int) T) func(yield func(int, T) bool) {
	return func(yield func(int, T) bool) {
		cores := runtime.GOMAXPROCS(0)
		running := make(chan struct{}, cores)
		var pending []chan T
		for i := range count {
			for next := i + len(pending); next < min(count, i+4*cores); next++ {
				done := make(chan T, 1)
				pending = append(pending, done)
				go func() {
					running <- struct{}{}
					done <- work(next)
					<-running
				}()
			}
			if !yield(i, <-pending[0]) {
				return
			}
			pending = pending[1:]
		}
	}
}
