package frame

import (
	"encoding/binary"
	"io/fs"
	"path"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

// maxElements is twice what a shader can have.
const maxElements = 64

// A store gives the bytes that frame.json refers to. It reads each file once, when it is first needed.
type store struct {
	*document
	files *fileset.Set
	index string // the path of frame.json
	log   *diag.Log
	parts map[string]part
}

type part struct {
	data []byte
	err  error
}

// locate returns the path of a part. It is never searched for, since every export has parts of the same names.
func (s *store) locate(name string) (string, error) {
	file := path.Join(path.Dir(s.index), name)
	if !fs.ValidPath(name) || IndexOf(name) != indexName {
		return "", diag.Malformed("%q lies outside the folders of the export", name)
	}
	if _, _, err := s.files.Head(file, 0); err != nil {
		if diag.InFile(name, err).Code == diag.CodeMissingFile {
			s.log.Miss(name)
		}
		return "", diag.InFile(name, err)
	}
	return file, nil
}

func (s *store) bytes(number int) ([]byte, error) {
	b := item(s.Buffers, number)
	if b == nil {
		return nil, diag.Malformed("there is no buffer %d", number)
	}
	if b.Length == 0 {
		return nil, nil
	}
	p, known := s.parts[b.File]
	if !known {
		p.data, p.err = s.readPart(b.File)
		s.parts[b.File] = p
	}
	if p.err != nil {
		return nil, p.err
	}
	if b.Offset < 0 || b.Length < 0 || b.Length > int64(len(p.data))-b.Offset {
		return nil, diag.Malformed("%s is cut off", diag.File(b.File))
	}
	return p.data[b.Offset:][:b.Length], nil
}

func (s *store) readPart(name string) ([]byte, error) {
	file, err := s.locate(name)
	if err != nil {
		return nil, err
	}
	data, err := s.files.ReadFile(file)
	if err != nil {
		return nil, diag.InFile(name, err)
	}
	s.log.Use(file)
	return data, nil
}

// vertices are a stage with its bytes at hand.
type vertices struct {
	*stage
	columns []column
	indices []byte
	// held is the number of vertices that every column has.
	held uint32
	// breaks, if set, is the input, whose restarts hold here too: on Vulkan, RenderDoc may give them a vertex.
	breaks *vertices
}

// A column is one attribute of the vertices.
type column struct {
	*element
	data   []byte // from its first value on
	stride int
}

// open checks a stage against the bytes that are there. Attributes in formats that are not read are left out.
func (s *store) open(st *stage) (*vertices, error) {
	layout := item(s.Layouts, st.Layout)
	if layout == nil || len(*layout) > maxElements || st.Count < 0 {
		return nil, diag.Malformed("its layout or number of vertices is not valid")
	}
	v := &vertices{stage: st, held: infer.Restart}
	for i := range *layout {
		e := &(*layout)[i]
		from := item(st.Streams, e.Stream)
		if from == nil || from.Stride < 0 || e.Offset < 0 {
			return nil, diag.Malformed("its layout or number of vertices is not valid")
		}
		if e.size() == 0 {
			s.log.WarnAbout("frame-format", 1, e.Name, "The attributes {} are stored in a format that is not read, so the meshes go without them.")
			continue
		}
		data, err := s.bytes(from.Buffer)
		if err != nil {
			return nil, err
		}
		data = data[min(e.Offset, len(data)):]
		if len(data) < e.size() {
			v.held = 0
		} else if from.Stride > 0 {
			v.held = min(v.held, uint32((len(data)-e.size())/from.Stride+1))
		}
		v.columns = append(v.columns, column{e, data, from.Stride})
	}
	if st.Indices == nil {
		return v, nil
	}
	var err error
	if v.indices, err = s.bytes(st.Indices.Buffer); err != nil {
		return nil, err
	}
	if size := st.Indices.Bytes; size != 1 && size != 2 && size != 4 || len(v.indices)/size < st.Count {
		return nil, diag.Malformed("its index buffer is cut off")
	}
	return v, nil
}

// openOutput also checks that there is a clip position, and that the bytes bound the number of rows.
func (s *store) openOutput(st *stage) (*vertices, error) {
	v, err := s.open(st)
	switch {
	case err != nil:
		return nil, err
	case len(v.columns) == 0 || v.columns[0].Count != 4 || v.columns[0].Packing != "" || v.columns[0].stride < 16:
		return nil, diag.Malformed("its output does not start with a clip position")
	case st.Indices == nil && int64(st.Count) > int64(v.held):
		return nil, errCutVertices()
	}
	return v, nil
}

func errCutVertices() error { return diag.Malformed("its vertex buffer is cut off") }

// at returns the vertex of a row, which may be past those held, or infer.Restart.
func (v *vertices) at(row int) uint32 {
	if v.Indices == nil {
		return uint32(row)
	}
	var index uint32
	switch v.Indices.Bytes {
	case 1:
		index = uint32(v.indices[row])
	case 2:
		index = uint32(binary.LittleEndian.Uint16(v.indices[2*row:]))
	default:
		index = binary.LittleEndian.Uint32(v.indices[4*row:])
	}
	if v.Indices.Restart != nil && index == *v.Indices.Restart {
		return infer.Restart
	}
	return min(index-v.Indices.First, infer.Restart-1)
}

// someRows returns a few rows from the first to the last, without restarts.
func (v *vertices) someRows() (rows []uint32) {
	for i := range sampledRows {
		if row := i * (v.Count - 1) / (sampledRows - 1); v.at(row) != infer.Restart {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

// pick returns the vertices of some rows.
func (v *vertices) pick(rows []uint32) ([]uint32, error) {
	picked := make([]uint32, len(rows))
	for i, row := range rows {
		if picked[i] = v.at(int(row)); picked[i] >= v.held {
			return nil, errCutVertices()
		}
	}
	return picked, nil
}

// number gives the vertices that are used new numbers, in the order of their first rows, which it also returns.
func (v *vertices) number() (rows, firstRows []uint32, err error) {
	rows, firstRows = make([]uint32, v.Count), make([]uint32, 0, min(int(v.held), v.Count))
	numbers := make([]uint32, v.held) // 1 + the new one
	for row := range rows {
		switch vertex := v.at(row); {
		case vertex == infer.Restart || v.breaks != nil && v.breaks.at(row) == infer.Restart:
			rows[row] = infer.Restart
		case vertex >= v.held:
			return nil, nil, errCutVertices()
		default:
			if numbers[vertex] == 0 {
				firstRows = append(firstRows, uint32(row))
				numbers[vertex] = uint32(len(firstRows))
			}
			rows[row] = numbers[vertex] - 1
		}
	}
	return rows, firstRows, nil
}
