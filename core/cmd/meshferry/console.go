package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/optionspec"
)

const barWidth = 30

// A console prints outcomes for people: results, guesses and notes on standard output, unless JSON goes
// there, and warnings, errors and a progress bar on standard error.
type console struct {
	mutex          sync.Mutex
	stdout, stderr io.Writer
	hasBar         bool
	done           []float64 // of each model
	total          float64
}

func newConsole(stdout, stderr io.Writer, models int, json bool) *console {
	if json {
		stdout = io.Discard
	}
	file, ok := stderr.(*os.File)
	return &console{stdout: stdout, stderr: stderr, hasBar: ok && term.IsTerminal(int(file.Fd())), done: make([]float64, models)}
}

func (c *console) progress(model int, done float64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.total += done - c.done[model]
	c.done[model] = done
	if share := min(max(c.total/float64(len(c.done)), 0), 1); c.hasBar {
		fmt.Fprintf(c.stderr, "\r[%-*s] %3.0f%%", barWidth, strings.Repeat("=", int(share*barWidth)), share*100)
	}
}

func (c *console) show(model int, o outcome) {
	c.progress(model, 1)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.hasBar {
		fmt.Fprintf(c.stderr, "\r%*s\r", barWidth+len("[] 100%"), "")
	}
	if o.Error != nil {
		printLine(c.stderr, "error: %s", o.Error.Message)
		return
	}
	printLine(c.stdout, "%s: %s", listFiles(o.Outputs), summarize(o.Report))
	for _, guess := range o.Report.Guesses {
		printLine(c.stdout, "  guess: %s%s (--%s)", inFile(guess.File, o), guess.Message, optionspec.Flag(guess.Option))
	}
	for _, note := range o.Report.Notes {
		printLine(c.stdout, "  note: %s%s", inFile(note.File, o), note.Message)
	}
	for _, warning := range o.Report.Warnings {
		where := warning.File
		if where == "" {
			where = o.Outputs[0]
		}
		printLine(c.stderr, "warning: %s: %s [%s, %d]", where, warning.Message, warning.Code, warning.Count)
	}
}

func (c *console) finish(outcomes []outcome) {
	failed := 0
	for _, o := range outcomes {
		if o.Error != nil {
			failed++
		}
	}
	if len(outcomes) > 1 {
		printLine(c.stdout, "%d converted, %d failed", len(outcomes)-failed, failed)
	}
}

func listFiles(paths []string) string {
	const mostListed = 4
	if len(paths) > mostListed {
		return fmt.Sprintf("%s and %d more files", paths[0], len(paths)-1)
	}
	return strings.Join(paths, ", ")
}

// inFile names the file only where the model has several.
func inFile(file string, o outcome) string {
	if file == "" || len(o.Report.Sources) == 1 {
		return ""
	}
	return file + ": "
}

func summarize(r core.Report) string {
	var parts []string
	for _, item := range []struct {
		count     int
		one, many string
	}{
		{r.Counts.Triangles, "triangle", "triangles"}, {r.Counts.Vertices, "vertex", "vertices"},
		{r.Counts.Nodes, "node", "nodes"}, {r.Counts.Materials, "material", "materials"},
		{r.Counts.Textures, "texture", "textures"}, {r.Counts.Joints, "joint", "joints"},
		{r.Counts.Morphs, "morph", "morphs"}, {r.Counts.Clips, "clip", "clips"},
	} {
		if item.count == 1 {
			parts = append(parts, "1 "+item.one)
		} else if item.count > 1 {
			parts = append(parts, fmt.Sprint(item.count, " ", item.many))
		}
	}
	return strings.Join(append(parts, fmt.Sprintf("%.4g x %.4g x %.4g m", r.Size[0], r.Size[1], r.Size[2])), ", ")
}

func printLine(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, printable(fmt.Sprintf(format, args...)))
}

// printable keeps names from users' files from being taken as commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if fileset.Misleads(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printJSON escapes what printable would replace, so that programs still get the names as they are.
func printJSON(w io.Writer, value any) error {
	var text, escaped strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range text.String() {
		if r != '\n' && fileset.Misleads(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, escaped.String())
	return err
}
