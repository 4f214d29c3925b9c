package core

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

const headSize = 4 << 10

func readerByExtension(file string) *reader {
	extension := fileset.Extension(file)
	if at := slices.IndexFunc(readers, func(r reader) bool { return slices.Contains(r.extensions, extension) }); at >= 0 {
		return &readers[at]
	}
	return nil
}

// identify goes by a file's content. Where that fits no format, the extension picks the reader that will
// say what is wrong.
func (b *Batch) identify(file string) (*reader, error) {
	if err := b.faults[file]; err != nil {
		return nil, err
	}
	head, size, err := b.files.Head(file, headSize)
	if err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "the file is empty")
	}
	claimed := readerByExtension(file)
	if claimed != nil && claimed.sniff(head, size) {
		return claimed, nil
	}
	var found *reader
	for i, r := range readers {
		if (found == nil || r.certainty > found.certainty) && r.sniff(head, size) {
			found = &readers[i]
		}
	}
	if found != nil {
		return found, nil
	}
	if advice := adviceFor(file, head); advice != "" {
		return nil, diag.Unsupported(advice)
	}
	if claimed == nil {
		return nil, diag.Unsupported("the format is not known; %v", readableFormats())
	}
	return claimed, nil
}

func readableFormats() diag.Text {
	var labels []string
	for _, format := range InputFormats() {
		labels = append(labels, format.Label)
	}
	last := len(labels) - 1
	return diag.Say("meshferry reads %s and %s", strings.Join(labels[:last], ", "), labels[last])
}
