// Package unzstd decodes Zstandard frames (RFC 8878) that lie whole in memory. That is most of the work of reading a
// compressed .blend, and a general decoder, which copies each short match by a call, is slow and large in WebAssembly.
// BenchmarkDecode compares the two. Dictionaries are refused, and checksums are not verified.
package unzstd

import (
	"encoding/binary"
	"errors"
	"io"
)

// ErrCorrupt is the fault of data that is not Zstandard. Data that is cut short gives io.ErrUnexpectedEOF.
var ErrCorrupt = errors.New("corrupt Zstandard data")

// Magic is how a frame starts.
const Magic = "\x28\xb5\x2f\xfd"

const (
	maxBlock      = 128 << 10
	blockHeader   = 3
	largestWindow = 128 << 20 // that of the highest level
)

// The types of blocks, and the first three of literals.
const (
	raw = iota
	run
	compressed
)

// Frame is a part of the data that can be decoded by itself.
type Frame struct {
	// Size is that of the content, or -1 if the frame does not tell.
	Size   int64
	window int64
	blocks []byte
}

// little reads a number of up to eight bytes.
func little(data []byte) (value uint64) {
	for i, b := range data {
		value |= uint64(b) << (8 * i)
	}
	return value
}

// Split finds the frames that have content, without decoding them.
func Split(data []byte) ([]Frame, error) {
	const skippable, skippableHeader = 0x184D2A5, 8
	var frames []Frame
	for len(data) > 0 {
		if len(data) < skippableHeader {
			return frames, io.ErrUnexpectedEOF
		}
		if binary.LittleEndian.Uint32(data)>>4 == skippable {
			data = data[min(skippableHeader+little(data[4:skippableHeader]), uint64(len(data))):]
			continue
		}
		frame, rest, err := nextFrame(data)
		if err != nil {
			return frames, err
		}
		if data = rest; frame.Size != 0 {
			frames = append(frames, frame)
		}
	}
	return frames, nil
}

func nextFrame(data []byte) (f Frame, rest []byte, err error) {
	const singleSegment, reserved, hasChecksum = 1 << 5, 1 << 3, 1 << 2
	flags, at := data[4], 5
	if string(data[:4]) != Magic || flags&reserved != 0 {
		return f, nil, ErrCorrupt
	}
	dictionaryBytes, sizeBytes := 1<<(flags&3)>>1, 1<<(flags>>6)
	if flags&singleSegment == 0 {
		base := int64(1) << (10 + data[at]>>3)
		f.window, at, sizeBytes = base+base/8*int64(data[at]&7), at+1, sizeBytes&^1
	}
	if len(data) < at+dictionaryBytes+sizeBytes {
		return f, nil, io.ErrUnexpectedEOF
	}
	dictionary, size := little(data[at:][:dictionaryBytes]), little(data[at+dictionaryBytes:][:sizeBytes])
	if sizeBytes == 2 {
		size += 256
	}
	rest = data[at+dictionaryBytes+sizeBytes:]
	end, blocks := 0, uint64(0)
	for isLast := false; !isLast; blocks++ {
		var stored int
		if _, _, stored, isLast = parseBlock(rest[end:]); stored > len(rest)-end {
			return f, nil, io.ErrUnexpectedEOF
		}
		end += stored
	}
	if dictionary != 0 || size > blocks*maxBlock {
		return f, nil, ErrCorrupt
	}
	if f.Size, f.blocks = int64(size), rest[:end]; sizeBytes == 0 {
		f.Size = -1
	} else if flags&singleSegment != 0 {
		f.window = f.Size
	}
	return f, rest[min(end+int(flags&hasChecksum), len(rest)):], nil
}

// parseBlock reads a block's header. `stored` is how many bytes the block takes with it.
func parseBlock(data []byte) (kind, size, stored int, isLast bool) {
	if len(data) < blockHeader {
		return 0, 0, blockHeader, true
	}
	header := int(little(data[:blockHeader]))
	kind, size, isLast = header>>1&3, header>>3, header&1 == 1
	if kind == run {
		return kind, size, blockHeader + 1, isLast
	}
	return kind, size, blockHeader + size, isLast
}

// Decoder decodes one frame after another. It is large, so keep it.
type Decoder struct {
	blocks  []byte // that remain of the frame
	recent  [3]int // the offsets of the last matches
	huffman huffmanTable
	// The codes of literal lengths, offsets and match lengths, which a block may take over from the one before.
	codes [3]sequenceCode

	// in has the block behind a word of padding, since its streams are read backwards a word at a time.
	in       [2*maxBlock + 8]byte
	literals [maxBlock + 32]byte
}

const (
	padding = 8
	inMask  = 2*maxBlock - 1
)

func (d *Decoder) start(f Frame) {
	d.blocks, d.recent, d.huffman.isSet = f.blocks, [3]int{1, 4, 8}, false
	for i := range d.codes {
		d.codes[i].isSet = false
	}
}

// Decode fills dst, which must be of the frame's size.
func (d *Decoder) Decode(dst []byte, f Frame) error {
	written := 0
	for d.start(f); len(d.blocks) > 0 && written >= 0; {
		written = d.nextBlock(dst, written)
	}
	if written != len(dst) {
		return ErrCorrupt
	}
	return nil
}

// nextBlock decodes a block into out, behind what is written there. It returns the new end, or -1.
func (d *Decoder) nextBlock(out []byte, written int) int {
	kind, size, stored, _ := parseBlock(d.blocks)
	content := d.blocks[blockHeader:stored]
	d.blocks, out = d.blocks[stored:], out[:min(len(out), written+maxBlock)]
	switch {
	case kind == compressed && size <= maxBlock:
		end := padding + copy(d.in[padding:], content)
		if literals, next := d.readLiterals(end); next >= 0 {
			return d.readSequences(out, written, literals, next, end)
		}
	case kind > run || size > len(out)-written:
	case kind == raw:
		return written + copy(out[written:], content)
	case size > 0:
		out[written] = content[0]
		repeat(out, written+1, 1, size-1)
		fallthrough
	default:
		return written + size
	}
	return -1
}

// repeat copies a match that may overlap itself, twice as much with each step.
func repeat(out []byte, at, offset, length int) {
	for from, end := at-offset, at+length; at < end; {
		at += copy(out[at:end], out[from:at])
	}
}

// Reader decodes frames as far as it is read, and keeps no more than their matches can reach.
type Reader struct {
	Decoder
	frames []Frame
	window int
	buffer []byte
	unread []byte
}

// NewReader returns a reader of the frames' content.
func NewReader(frames []Frame) *Reader { return &Reader{frames: frames} }

func (r *Reader) Read(dst []byte) (int, error) {
	for len(r.unread) == 0 {
		if len(r.blocks) == 0 {
			if len(r.frames) == 0 {
				return 0, io.EOF
			}
			r.start(r.frames[0])
			r.window, r.buffer, r.frames = int(min(r.frames[0].window, largestWindow)), r.buffer[:0], r.frames[1:]
		}
		if len(r.buffer)+maxBlock > cap(r.buffer) {
			kept := r.buffer[max(0, len(r.buffer)-r.window):]
			if room := 2 * (len(kept) + maxBlock); room > cap(r.buffer) {
				r.buffer = make([]byte, 0, room)
			}
			r.buffer = append(r.buffer[:0], kept...)
		}
		end := r.nextBlock(r.buffer[:cap(r.buffer)], len(r.buffer))
		if end < 0 {
			r.blocks, r.frames = nil, nil
			return 0, ErrCorrupt
		}
		r.unread, r.buffer = r.buffer[len(r.buffer):end], r.buffer[:end]
	}
	count := copy(dst, r.unread)
	r.unread = r.unread[count:]
	return count, nil
}
