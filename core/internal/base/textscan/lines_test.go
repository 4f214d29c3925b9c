package textscan

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

func readLines(t *testing.T, r io.Reader) []string {
	t.Helper()
	var lines []string
	chunks := NewChunks(r)
	for text := chunks.Next(); text != nil; text = chunks.Next() {
		for at := 0; at < len(text); {
			end := LineEnd(text, at)
			lines = append(lines, string(text[at:end]))
			at = NextLine(text, end)
		}
	}
	if err := chunks.Err(); err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestLineEndsAtTheEdgeOfAChunk(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		for _, length := range []int{chunkSize - 8, chunkSize - 7, chunkSize - 6, chunkSize - 5, 3 * chunkSize} {
			want := []string{"one", strings.Repeat("x", length), "", "last"}
			if got := readLines(t, strings.NewReader(strings.Join(want, lineEnd))); !slices.Equal(got, want) {
				t.Errorf("%q after %d bytes gives %d lines", lineEnd, length, len(got))
			}
		}
	}
}

func TestByteOrderMarks(t *testing.T) {
	const text = "größe\r\n模型"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, encoded := range []string{text, "\ufeff" + text, little, big} {
		if got := readLines(t, iotest.OneByteReader(strings.NewReader(encoded))); !slices.Equal(got, []string{"größe", "模型"}) {
			t.Errorf("%q gives %q", encoded, got)
		}
	}
}

func TestReadErrorIsKept(t *testing.T) {
	broken := errors.New("the disk is gone")
	chunks := NewChunks(io.MultiReader(strings.NewReader("one\n"), iotest.ErrReader(broken)))
	for chunks.Next() != nil {
		continue
	}
	if !errors.Is(chunks.Err(), broken) {
		t.Errorf("the error is %v", chunks.Err())
	}
}

func TestExcerptIsShort(t *testing.T) {
	if got := Excerpt([]byte("v 1 x\nnext\n"), 2); got != "1 x" {
		t.Errorf("got %q", got)
	}
	if got := Excerpt([]byte(strings.Repeat("x", 500)+"\n"), 0); len(got) > 70 || !strings.HasSuffix(got, "...") {
		t.Errorf("got %q", got)
	}
}

func FuzzChunks(f *testing.F) {
	f.Add("one\r\ntwo\rthree\n\nfour")
	f.Fuzz(func(t *testing.T, text string) {
		var want []string
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
			want = append(want, strings.TrimSuffix(line, "\n"))
		}
		if got := readLines(t, strings.NewReader("\ufeff"+text)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
