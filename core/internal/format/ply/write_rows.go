package ply

import (
	"encoding/binary"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type vertexColumns struct {
	positions, normals, uvs []float32
	colors                  *scene.Stream
	origin                  vmath.Vec3
	paint                   [4]byte // of vertices without a colour
}

func putWord(room []byte, word uint32) []byte {
	binary.LittleEndian.PutUint32(room, word)
	return room[4:]
}

func putTriple(room []byte, values []float32) {
	dst, src := (*[12]byte)(room), (*[3]float32)(values)
	binary.LittleEndian.PutUint32(dst[:], math.Float32bits(src[0]))
	binary.LittleEndian.PutUint32(dst[4:], math.Float32bits(src[1]))
	binary.LittleEndian.PutUint32(dst[8:], math.Float32bits(src[2]))
}

// putUV leaves zeros for a geometry without UVs.
func putUV(room []byte, uvs []float32, vertex int) []byte {
	if uvs != nil {
		putWord(putWord(room, math.Float32bits(uvs[2*vertex])), math.Float32bits(1-uvs[2*vertex+1]))
	}
	return room[8:]
}

func encodeColor(linear []float32) [4]byte {
	encoded := [4]byte{3: 255}
	for i, value := range linear[:3] {
		encoded[i] = byte(float64(255*flatten.SRGB(value)) + 0.5)
	}
	if len(linear) == 4 {
		encoded[3] = byte(float32(255*linear[3]) + 0.5)
	}
	return encoded
}

func (w *writer) putVertices(v *vertexColumns, from, to int) {
	room := w.vertexRoom
	for vertex := from; vertex < to; vertex++ {
		if w.doubles {
			for axis, value := range vmath.At(v.positions, vertex).Add(v.origin) {
				binary.LittleEndian.PutUint64(room[8*axis:], math.Float64bits(value))
			}
			room = room[12:]
		} else {
			putTriple(room, v.positions[3*vertex:])
		}
		if room = room[12:]; v.normals != nil {
			putTriple(room, v.normals[3*vertex:])
		}
		if w.normals {
			room = room[12:]
		}
		if w.uvs {
			room = putUV(room, v.uvs, vertex)
		}
		if w.colors {
			color := v.paint
			if v.colors != nil {
				color = encodeColor(v.colors.Values[vertex*v.colors.Width:][:v.colors.Width])
			}
			room[0], room[1], room[2] = color[0], color[1], color[2]
			if room = room[3:]; w.alpha {
				room[0], room = color[3], room[1:]
			}
		}
	}
	w.vertexRoom = room
}

func (w *writer) putFaces(s *sheet, uvs []float32, from, to int) {
	room := w.faceRoom
	for i := from; i < to; i++ {
		face := s.faces.At(i)
		room[0], room = byte(len(face)), room[1:]
		for _, vertex := range face {
			room = putWord(room, w.written+vertex)
		}
		if w.faceTextures {
			room[0], room = byte(2*len(face)), room[1:]
			for _, vertex := range face {
				room = putUV(room, uvs, int(vertex))
			}
			room = putWord(room, uint32(s.image))
		}
	}
	w.faceRoom = room
}
