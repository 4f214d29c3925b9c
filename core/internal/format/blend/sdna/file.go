// Package sdna opens a .blend file as structs whose fields are found by name, in the catalogue of types
// (the SDNA) that every file carries. It knows nothing of what the structs mean.
package sdna

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	magic                   = "BLENDER"
	shortHeader, longHeader = 12, 17
	// Each weighted vertex is a block, so real files have millions.
	maxBlocks = 1 << 24
)

// File is an open .blend. It is not safe for concurrent use.
type File struct {
	// Version is that of the Blender that saved the file: 279 for 2.79, 405 for 4.5.
	Version int
	// Link, if set, is given the stand-in for a datablock of another file, and returns the real one or nothing.
	Link func(standIn Struct) Struct

	store       *store
	order       binary.ByteOrder
	bigEndian   bool
	pointerSize int
	layouts     []*layout
	named       map[string]*layout
	blocks      []block
	owners      []owner
	ownerAt     map[uint64]int32
	joined      map[int32][]byte // the large blocks that have been read
	err         error
}

type block struct {
	address       uint64
	start, length uint32
	layout        int32
}

// An owner is a block that is not DATA, with the DATA blocks that follow it.
type owner struct {
	code       string
	first, end int32
	recent     int32            // the block last found
	blockAt    map[uint64]int32 // made when first needed
}

// Sniff tells whether a file starts as an uncompressed .blend does.
func Sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Open finds the blocks of a file, plain or compressed, and reads its catalogue.
func Open(data []byte) (*File, error) {
	store, err := newStore(data)
	if err != nil {
		return nil, err
	}
	f := &File{store: store, order: binary.LittleEndian, pointerSize: 8, ownerAt: map[uint64]int32{}, joined: map[int32][]byte{}}
	headerSize, err := f.readHeader()
	if err != nil {
		return nil, err
	}
	if err := f.scan(headerSize); err != nil {
		return nil, err
	}
	for _, o := range f.owners {
		if o.code == "DNA1" {
			f.readCatalogue(f.bytesOf(o.first))
			return f, f.err
		}
	}
	return nil, damaged("it has no catalogue of types")
}

// Err returns the first damage that reading has met. From then on, pointers lead nowhere.
func (f *File) Err() error { return f.err }

func (f *File) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func damaged(cause diag.Template, args ...any) error {
	return diag.Malformed("the file is damaged: %v; try the backup beside it, renamed from .blend1 to .blend", diag.Say(cause, args...))
}

// IsBigEndian tells the byte order, which matters where the file stores one number as several.
func (f *File) IsBigEndian() bool { return f.bigEndian }

// Size returns the number of bytes in the file when unpacked.
func (f *File) Size() int64 { return f.store.size }

func (f *File) readHeader() (size int64, err error) {
	start, err := f.store.read(0, int64(len(magic)))
	if err != nil && f.store.isPacked {
		return 0, err
	}
	if !Sniff(start) {
		return 0, diag.Malformed("it is not a Blender file, which starts with BLENDER")
	}
	header, err := f.store.read(0, longHeader)
	if err != nil {
		return 0, err
	}
	form, version := string(header[len(magic):]), ""
	switch {
	case strings.HasPrefix(form, "17-01v"):
		size, version = longHeader, form[6:]
	case strings.ContainsAny(form[:1], "_-") && strings.ContainsAny(form[1:2], "vV"):
		size, version = shortHeader, form[2:5]
		if form[0] == '_' {
			f.pointerSize = 4
		}
		if form[1] == 'V' {
			f.order, f.bigEndian = binary.BigEndian, true
		}
	}
	if f.Version, err = strconv.Atoi(version); err != nil {
		return 0, diag.Unsupported("its header %q is of a kind that is not known; in Blender, use File > Export > glTF 2.0", header)
	}
	return size, nil
}

// scan lists the blocks without reading their content.
func (f *File) scan(at int64) error {
	isLong, headerSize := at == longHeader, int64(16+f.pointerSize)
	if isLong {
		headerSize = 32
	}
	for {
		header, err := f.store.read(at, headerSize)
		if err != nil {
			// Old files may end right after the last code.
			if code, _ := f.store.read(at, 4); string(code) == "ENDB" {
				return nil
			}
			return err
		}
		if string(header[:4]) == "ENDB" {
			return nil
		}
		b, length := f.parseBlock(header, isLong)
		if at += headerSize; length < 0 || length > 1<<40 {
			return damaged("a block has an impossible length")
		}
		b.start, b.length = uint32(at), uint32(length)
		if err := f.add(b, header[:4]); err != nil {
			return err
		}
		at += length
	}
}

func (f *File) parseBlock(header []byte, isLong bool) (b block, length int64) {
	if isLong {
		return block{layout: int32(f.order.Uint32(header[4:])), address: f.order.Uint64(header[8:])}, int64(f.order.Uint64(header[16:]))
	}
	return block{address: f.pointer(header[8:]), layout: int32(f.order.Uint32(header[8+f.pointerSize:]))}, int64(int32(f.order.Uint32(header[4:])))
}

func (f *File) add(b block, code []byte) error {
	index := int32(len(f.blocks))
	if string(code) != "DATA" || len(f.owners) == 0 {
		// A two-letter code is padded on the side that the byte order gives.
		name := string(bytes.Trim(code, "\x00"))
		if len(name) < 2 || name[0] < 'A' || name[0] > 'Z' {
			return damaged("a block has no name")
		}
		if len(name) == 2 {
			f.ownerAt[b.address] = int32(len(f.owners))
		}
		f.owners = append(f.owners, owner{code: name, first: index, recent: index})
	}
	if index == maxBlocks || len(f.owners) > maxBlocks/16 {
		return diag.OverLimit("it has more than the limit of %d blocks or %d datablocks", maxBlocks, maxBlocks/16)
	}
	f.blocks = append(f.blocks, b)
	f.owners[len(f.owners)-1].end = index + 1
	return nil
}

func (f *File) pointer(data []byte) uint64 {
	if f.pointerSize == 4 {
		return uint64(f.order.Uint32(data))
	}
	return f.order.Uint64(data)
}

func (f *File) bytesOf(index int32) []byte {
	// Joining a block from its chunks is a copy, which is made once.
	const large = 4 << 10
	b := f.blocks[index]
	if b.length > large && f.joined[index] != nil {
		return f.joined[index]
	}
	data, err := f.store.read(int64(b.start), int64(b.length))
	if err != nil {
		f.fail(err)
	} else if b.length > large {
		f.joined[index] = data
	}
	return data
}

// find returns the block at an address, or -1. Addresses repeat from one datablock to the next, so the owner's
// own blocks come first.
func (f *File) find(address uint64, from int32) (index, owner int32) {
	if address == 0 || f.err != nil {
		return -1, 0
	}
	if index := f.owners[from].find(address, f.blocks); index >= 0 {
		f.owners[from].recent = index
		return index, from
	}
	if owner, found := f.ownerAt[address]; found {
		return f.owners[owner].first, owner
	}
	return -1, 0
}

func (o *owner) find(address uint64, blocks []block) int32 {
	const few = 64
	// Blocks are mostly read in the order in which they were written.
	if next := o.recent + 1; next < o.end && blocks[next].address == address {
		return next
	}
	if o.end-o.first <= few {
		for i := o.first + 1; i < o.end; i++ {
			if blocks[i].address == address {
				return i
			}
		}
		return -1
	}
	if o.blockAt == nil {
		o.blockAt = make(map[uint64]int32, o.end-o.first)
		for i := o.first + 1; i < o.end; i++ {
			o.blockAt[blocks[i].address] = i
		}
	}
	if index, found := o.blockAt[address]; found {
		return index
	}
	return -1
}

// All returns the blocks with a code, such as "OB" for the objects.
func (f *File) All(code string) []Struct {
	var found []Struct
	for i, o := range f.owners {
		if o.code == code {
			if s := f.array(o.first, int32(i)).At(0); s.Exists() {
				found = append(found, s)
			}
		}
	}
	return found
}
