package threemf

import (
	"net/url"
	"path"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

const usualRoot = "/3D/3dmodel.model"

// An archive is the zip, whose entries the package calls by URIs in any letter case.
type archive struct {
	files   *fileset.Set
	path    string
	entries map[string]string // by their folded names
}

func openArchive(files *fileset.Set, name string) (*archive, error) {
	inside, err := files.OpenArchive(name)
	if err != nil {
		return nil, err
	}
	a := &archive{files: inside, path: name, entries: map[string]string{}}
	for _, file := range inside.Given() {
		a.entries[fold(strings.TrimPrefix(file.Path, name))] = file.Path
	}
	return a, nil
}

func fold(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		uri = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(uri, `\`, "/")))
}

// entry returns the path of the part that a URI names, or "".
func (a *archive) entry(uri string) string { return a.entries[fold(uri)] }

// inEntry says of an error in which entry it lies.
func (a *archive) inEntry(entry string, err error) error {
	cause := diag.InFile("", err)
	return diag.Errorf(cause.Code, "in its part %s, %v", strings.TrimPrefix(entry, a.path+"/"), cause.Cause)
}

// parse reads an entry as XML. One that is not there gives an absent element.
func (a *archive) parse(entry string, options xmltree.Options, log *diag.Log) (root xmltree.Element, err error) {
	if entry == "" {
		return root, nil
	}
	data, err := a.files.ReadFile(entry)
	if err == nil {
		root, err = xmltree.Parse(data, options, log)
	}
	if err != nil {
		return root, a.inEntry(entry, err)
	}
	return root, nil
}

// rootEntry returns the model part that the package starts at.
func (a *archive) rootEntry(log *diag.Log) (string, error) {
	relationships, err := a.parse(a.entry("/_rels/.rels"), xmltree.Options{}, log)
	if err != nil {
		return "", err
	}
	uri := usualRoot
	for relationship := range relationships.Children("Relationship") {
		switch path.Base(relationship.Attr("Type")) {
		case "3dmodel":
			uri = relationship.Attr("Target")
		case "keystore":
			return "", diag.Unsupported("its content is encrypted; export it without protection")
		}
	}
	if a.entry(uri) == "" {
		return "", diag.Malformed("it is a zip without the 3MF model part %s", uri)
	}
	return a.entry(uri), nil
}
