package collada

import (
	"bytes"
	"net/url"
	"path"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// An input is the text of a document, and where it came from.
type input struct {
	path string
	data []byte
	// archive is nil unless the file is a zip, in which the document is `entry`.
	archive  *fileset.Set
	entry    string
	unpacked map[string][]byte // images, by entry
}

func open(files *fileset.Set, name string, log *diag.Log) (in *input, err error) {
	in = &input{path: name, unpacked: map[string][]byte{}}
	if in.data, err = files.ReadFile(name); err != nil || !bytes.HasPrefix(in.data, []byte("PK")) {
		return in, err
	}
	if in.archive, err = files.OpenArchive(name); err != nil {
		return nil, err
	}
	if in.entry, err = in.findRoot(log); err != nil {
		return nil, err
	}
	in.data, err = in.archive.ReadFile(in.entry)
	return in, err
}

// findRoot returns the document that an archive's manifest names, or else the one nearest to its top.
func (in *input) findRoot(log *diag.Log) (string, error) {
	var documents []string
	for _, file := range in.archive.Given() {
		if fileset.Extension(file.Path) == ".dae" {
			documents = append(documents, file.Path)
		}
	}
	if len(documents) == 0 {
		return "", diag.Malformed("it is a zip without a .dae file")
	}
	root := in.namedRoot(log)
	if root == "" {
		root = documents[0]
		for _, document := range documents {
			if strings.Count(document, "/") < strings.Count(root, "/") {
				root = document
			}
		}
	}
	for _, document := range documents {
		if document != root {
			log.WarnAbout(codeSkipped, 1, path.Base(document), "Only %v of the archive was read, not {}. Give it the extension .zip to convert them all.", diag.File(path.Base(root)))
		}
	}
	return root, nil
}

func (in *input) namedRoot(log *diag.Log) string {
	manifest, found := in.archive.Find(path.Join(in.path, "root"), "manifest.xml")
	if !found {
		return ""
	}
	data, _ := in.archive.ReadFile(manifest)
	named, _ := xmltree.Parse(data, xmltree.Options{}, log) // A damaged manifest names nothing.
	if named.Name() != "dae_root" {
		named = named.Child("dae_root")
	}
	uri, _, _ := strings.Cut(named.Text(), "#")
	root, _ := in.archive.Find(manifest, pathsOf(uri)...)
	return root
}

// pathsOf lists the paths that a URI may mean. Many exporters write a path as it is, with or without "file://".
func pathsOf(uri string) []string {
	const scheme = "file:"
	if len(uri) > len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme) {
		if uri = strings.TrimPrefix(uri[len(scheme):], "//"); len(uri) > 2 && uri[0] == '/' && uri[2] == ':' {
			uri = uri[1:]
		}
	}
	uri = strings.Clone(uri)
	if plain := unescape(uri); plain != uri {
		return []string{plain, uri}
	}
	return []string{uri}
}

func unescape(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		return plain
	}
	return uri
}
