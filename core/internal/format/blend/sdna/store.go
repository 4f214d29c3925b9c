package sdna

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sort"

	"github.com/klauspost/compress/gzip"

	"github.com/meshferry/meshferry/core/internal/codec/unzstd"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	gzipMagic = "\x1f\x8b"
	// A stream is unpacked in chunks that double between these sizes.
	firstChunk, largestChunk = 32 << 10, 4 << 20
	// Blender's zstd frames hold a megabyte or two. A file with larger ones is read as a stream.
	largestFrame = 8 << 20
)

// A store gives the bytes of a file as they are when unpacked. Of a zstd file in small frames, as Blender
// writes it, only the frames that are asked for are unpacked.
type store struct {
	chunks   []chunk
	size     int64     // of the chunks so far
	stream   io.Reader // yields further chunks
	decoder  *unzstd.Decoder
	isPacked bool
	recent   int // the chunk last used
}

type chunk struct {
	start, end int64
	frame      unzstd.Frame
	data       []byte // data is nil until the frame is unpacked
}

func newStore(file []byte) (*store, error) {
	s := &store{isPacked: true}
	var err error
	switch {
	case bytes.HasPrefix(file, []byte(gzipMagic)):
		s.stream, err = gzip.NewReader(bytes.NewReader(file))
	case bytes.HasPrefix(file, []byte(unzstd.Magic)):
		var frames []unzstd.Frame
		frames, err = unzstd.Split(file)
		s.addFrames(frames)
	default:
		s.size, s.isPacked = int64(len(file)), false
		s.chunks = []chunk{{end: s.size, data: file}}
	}
	if err != nil {
		return nil, unpackingError(err)
	}
	return s, nil
}

func (s *store) addFrames(frames []unzstd.Frame) {
	if slices.ContainsFunc(frames, func(f unzstd.Frame) bool { return f.Size < 0 || f.Size > largestFrame }) {
		s.stream = unzstd.NewReader(frames)
		return
	}
	s.decoder = &unzstd.Decoder{}
	for _, frame := range frames {
		s.chunks = append(s.chunks, chunk{start: s.size, end: s.size + frame.Size, frame: frame})
		s.size += frame.Size
	}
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
	if err := s.decoder.Decode(into, c.frame); err != nil {
		return unpackingError(err)
	}
	c.data = into
	return nil
}
