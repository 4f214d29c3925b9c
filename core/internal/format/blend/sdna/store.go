package sdna

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sort"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// A stream is unpacked in chunks that double between these sizes.
	firstChunk, largestChunk = 32 << 10, 4 << 20
	// Blender's zstd frames hold a megabyte or two. A file with larger ones is read as a stream.
	largestFrame = 8 << 20
	// The window of zstd's highest level.
	largestWindow = 128 << 20
)

// A store gives the bytes of a file as they are when unpacked. Of a zstd file with a seek table, as Blender
// writes it, only the frames that are asked for are unpacked.
type store struct {
	chunks   []chunk
	size     int64     // of the chunks so far
	stream   io.Reader // yields further chunks
	frames   *zstd.Decoder
	isPacked bool
	recent   int // the chunk last used
}

type chunk struct {
	start, end  int64
	frame, data []byte // data is nil until the frame is unpacked
}

func newStore(file []byte) (*store, error) {
	s := &store{isPacked: true}
	var err error
	switch {
	case bytes.HasPrefix(file, []byte(gzipMagic)):
		s.stream, err = gzip.NewReader(bytes.NewReader(file))
	case bytes.HasPrefix(file, []byte(zstdMagic)):
		// Without concurrency the decoder starts no goroutine, and needs no closing.
		s.frames, err = zstd.NewReader(nil,
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow), zstd.WithDecodeAllCapLimit(true))
		if s.chunks = seekTable(file); s.chunks != nil {
			s.size = s.chunks[len(s.chunks)-1].end
		} else if err == nil {
			s.stream, err = s.frames, s.frames.Reset(bytes.NewReader(file))
		}
	default:
		s.size, s.isPacked = int64(len(file)), false
		s.chunks = []chunk{{end: s.size, data: file}}
	}
	if err != nil {
		return nil, unpackingError(err)
	}
	return s, nil
}

// seekTable lists the frames of a file in zstd's seekable format, or returns nil.
func seekTable(file []byte) []chunk {
	const frameHeader, entry, footer, magic = 8, 8, 9, "\x00\xb1\xea\x92\x8f"
	if len(file) < frameHeader+footer || !bytes.HasSuffix(file, []byte(magic)) {
		return nil
	}
	count := int64(binary.LittleEndian.Uint32(file[len(file)-footer:]))
	tableStart := int64(len(file)) - footer - count*entry
	if count == 0 || tableStart < frameHeader {
		return nil
	}
	frames, chunks, start := file[:tableStart-frameHeader], make([]chunk, count), int64(0)
	for i := range chunks {
		sizes := file[tableStart+int64(i)*entry:]
		packed, size := int64(binary.LittleEndian.Uint32(sizes)), int64(binary.LittleEndian.Uint32(sizes[4:]))
		// The densest that zstd gets is a run of 128 kB in four bytes.
		if packed > int64(len(frames)) || size > min(largestFrame, packed<<15) {
			return nil
		}
		chunks[i] = chunk{start: start, end: start + size, frame: frames[:packed]}
		frames, start = frames[packed:], start+size
	}
	if len(frames) > 0 {
		return nil
	}
	return chunks
}

func unpackingError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return cutShort()
	}
	return diag.Malformed("its compressed data is damaged; try the backup beside it, renamed from .blend1 to .blend")
}

func cutShort() error {
	return diag.Malformed("the file is cut short; copy it again, or try the backup beside it, renamed from .blend1 to .blend")
}

// reach makes sure that the file has so many bytes.
func (s *store) reach(end int64) error {
	if end > diag.MaxUnpackedBytes && (s.stream != nil || end <= s.size) {
		return diag.OverLimit("it unpacks to more than the limit of %d GiB", diag.MaxUnpackedBytes>>30)
	}
	for s.size < end {
		if s.stream == nil {
			return cutShort()
		}
		data := make([]byte, min(max(s.size, firstChunk), largestChunk))
		count, err := io.ReadFull(s.stream, data)
		s.chunks = append(s.chunks, chunk{start: s.size, end: s.size + int64(count), data: data[:count]})
		if s.size += int64(count); err != nil {
			if s.stream = nil; s.size < end || errors.Is(err, gzip.ErrChecksum) {
				return unpackingError(err)
			}
		}
	}
	return nil
}

// read returns a stretch of the file, which must not be changed.
func (s *store) read(start, length int64) ([]byte, error) {
	end := start + length
	if err := s.reach(end); err != nil || length == 0 {
		return nil, err
	}
	if c := &s.chunks[s.recent]; start < c.start || start >= c.end {
		s.recent = sort.Search(len(s.chunks), func(i int) bool { return s.chunks[i].end > start })
	}
	if c := &s.chunks[s.recent]; end <= c.end {
		if err := s.load(c); err != nil {
			return nil, err
		}
		return c.data[start-c.start : end-c.start : end-c.start], nil
	}
	return s.join(start, end)
}

// join puts together a stretch that lies in several chunks. Frames that are wholly inside it are unpacked in place.
func (s *store) join(start, end int64) ([]byte, error) {
	joined := make([]byte, end-start)
	for i := s.recent; i < len(s.chunks) && s.chunks[i].start < end; i++ {
		c := &s.chunks[i]
		if c.data == nil && c.start >= start && c.end <= end {
			if err := s.unpack(c, joined[c.start-start:c.end-start]); err != nil {
				return nil, err
			}
			continue
		}
		if err := s.load(c); err != nil {
			return nil, err
		}
		copy(joined[max(c.start-start, 0):], c.data[max(start-c.start, 0):])
	}
	return joined, nil
}

func (s *store) load(c *chunk) error {
	if c.data != nil {
		return nil
	}
	return s.unpack(c, make([]byte, c.end-c.start))
}

func (s *store) unpack(c *chunk, into []byte) error {
	data, err := s.frames.DecodeAll(c.frame, into[:0:len(into)])
	if err != nil || len(data) != len(into) {
		return unpackingError(nil)
	}
	if len(data) > 0 && &data[0] != &into[0] {
		copy(into, data)
	}
	c.data = into
	return nil
}
