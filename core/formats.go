package core

import "slices"

// Format is a kind of file that is read or written.
type Format struct {
	// Name is what Options.Format and Source.Format call it.
	Name string `json:"name"`
	// Label is what people call it.
	Label string `json:"label"`
	// Extensions are in lower case, with their dot. An output format has one, that of its main file.
	Extensions []string `json:"extensions"`
}

// InputFormats lists the formats that are read.
func InputFormats() []Format {
	formats := make([]Format, len(readers))
	for i, r := range readers {
		formats[i] = Format{r.name, r.label, slices.Clone(r.extensions)}
	}
	return formats
}

// OutputFormats lists the formats that are written, the default first.
func OutputFormats() []Format {
	formats := make([]Format, len(writers))
	for i, w := range writers {
		formats[i] = Format{w.name, w.label, []string{w.extension}}
	}
	return formats
}

// Replaceable tells which files are meshferry's own earlier output, and so may be overwritten. It takes the names
// of a result's outputs in some format, main file first, and the content of the file that has that first name now.
func Replaceable(format string, oldMain []byte, names []string) []string {
	if w := writerNamed(format); w != nil && len(names) > 0 {
		return w.ownFiles(oldMain, names)
	}
	return nil
}
