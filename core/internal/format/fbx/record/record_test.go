package record

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var r = testkit.R

func parse(data []byte) (*Tree, error) { return Read(bytes.NewReader(data), int64(len(data))) }

func encodings(file *testkit.Record) map[string][]byte {
	return map[string][]byte{
		"ascii":      file.ASCII(),
		"raw":        file.Binary(testkit.FBXEncoding{Version: 7400}),
		"wide":       file.Binary(testkit.FBXEncoding{Version: 7500, Deflate: true}),
		"big-endian": file.Binary(testkit.FBXEncoding{Version: 7100, BigEndian: true, Deflate: true}),
	}
}

func sample() *testkit.Record {
	return r("",
		r("Values", `a "b": {c}; *d`, -7, int64(1)<<60+1, 0.25, testkit.Letter('Y')),
		r("Outer", r("Inner", r("List", 1, 2.5, 3)), r("Array", []float64{1.5, -2}), r("Inner", "second")),
		r("Blob", []byte{0, 255, 1, 2}),
	)
}

func valuesOf(record Record) (all []Value) {
	values := record.Values()
	for value := values.Next(); value.Kind != None; value = values.Next() {
		all = append(all, value)
	}
	return all
}

func TestEveryEncodingGivesTheSameTree(t *testing.T) {
	for name, data := range encodings(sample()) {
		tree, err := parse(data)
		if err != nil {
			t.Fatal(name, err)
		}
		root := tree.Root()
		want := []Value{{Text, 0, 0, `a "b": {c}; *d`}, {Number, -7, -7, ""}, {Number, 1<<60 + 1, 1 << 60, ""}, {Number, 0, 0.25, ""}, {Text, 0, 0, "Y"}}
		if got := valuesOf(root.Child("values")); !slices.Equal(got, want) {
			t.Errorf("%s: values are %v", name, got)
		}
		outer := root.Child("Outer")
		inner := slices.Collect(outer.All("Inner"))
		blob, _ := root.Child("Blob").Blob()
		got := fmt.Sprint(Numbers[float32](inner[0].Child("List")), Numbers[int32](outer.Child("Array")), inner[1].Text(), hex.EncodeToString(blob),
			root.Child("Inner").Exists(), root.Child("None").Child("None").Number(9), tree.Err())
		if got != "[1 2.5 3] [1 -2]second00ff0102false 9 <nil>" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestArraysOfAnyLengthComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, blockNumbers, blockNumbers + 1, 50000} {
		floats, wholes, zeros := make([]float32, count), make([]int64, count), make([]int32, count*8)
		for i := range count {
			floats[i], wholes[i] = float32(random.NormFloat64()), random.Int64()-1<<62
		}
		for name, data := range encodings(r("", r("F", floats), r("L", wholes), r("Z", zeros))) {
			tree, err := parse(data)
			if err != nil {
				t.Fatal(name, err)
			}
			root := tree.Root()
			if !slices.Equal(Numbers[float32](root.Child("F")), floats) || !slices.Equal(Numbers[int64](root.Child("L")), wholes) ||
				!slices.Equal(Numbers[int32](root.Child("Z")), zeros) {
				t.Errorf("%s: %d numbers differ (%v)", name, count, tree.Err())
			}
		}
	}
}

func TestListsGoOnOverLinesAndComments(t *testing.T) {
	tree, err := parse([]byte("A: 1,2 ; not: {3\r  ,4,\r\n5e0\nB : * 9 { a : 6 , 7, } C: , \"AA\", \"/w==\""))
	if err != nil {
		t.Fatal(err)
	}
	root := tree.Root()
	blob, _ := root.Child("C").Blob()
	if got := fmt.Sprint(Numbers[int32](root.Child("A")), Numbers[float64](root.Child("B")), hex.EncodeToString(blob)); got != "[1 2 4 5] [6 7]00ff" {
		t.Error(got)
	}
}

// decodeAll reads every record in every way, and returns the first fault.
func decodeAll(data []byte) error {
	tree, err := parse(data)
	if err != nil {
		return err
	}
	for index := range tree.entries {
		record := Record{tree, uint32(index)}
		if values := valuesOf(record); !slices.ContainsFunc(values, func(v Value) bool { return v.Kind == Text }) {
			Numbers[int32](record)
			Numbers[float32](record)
		}
	}
	return tree.Err()
}

func withCount(data []byte, count uint32) []byte {
	binary.LittleEndian.PutUint32(data[bytes.Index(data, []byte("Arrayd"))+len("Arrayd"):], count)
	return data
}

func TestRefusalsNameTheCauseAndAllocateLittle(t *testing.T) {
	deep := r("Leaf")
	for range diag.MaxRecordDepth + 1 {
		deep = r("Level", deep)
	}
	random, noise := rand.New(rand.NewPCG(1, 2)), make([]float64, 30000)
	for i := range noise {
		noise[i] = random.Float64()
	}
	deflated := testkit.FBXEncoding{Version: 7400, Deflate: true}
	one := r("", r("Array", noise))
	bomb := r("", slices.Repeat([]any{one.Children[0]}, 12)...).Binary(deflated)
	bomb = bytes.ReplaceAll(bomb, binary.LittleEndian.AppendUint32([]byte("Arrayd"), 30000), binary.LittleEndian.AppendUint32([]byte("Arrayd"), 25e6))

	for _, c := range []struct {
		data          []byte
		code, mention string
	}{
		{r("", deep).ASCII(), diag.CodeLimit, "256 levels"},
		{r("", deep).Binary(deflated), diag.CodeLimit, "256 levels"},
		{bomb, diag.CodeLimit, "2 GiB"},
		{withCount(one.Binary(deflated), 25e6), diag.CodeMalformed, "cannot be inflated"},
		{withCount(one.Binary(deflated), 4e9), diag.CodeMalformed, "claims more numbers"},
		{withCount(one.Binary(testkit.FBXEncoding{Version: 7400}), 30001), diag.CodeMalformed, "claims more numbers"},
		{one.Binary(deflated)[:999], diag.CodeMalformed, "cut short"},
		{[]byte("A: {\n B: *2000000000 { a: 1"), diag.CodeMalformed, `"B" record of line 2`},
		{[]byte("A: 1\r}"), diag.CodeMalformed, "line 2 closes nothing"},
		{[]byte("A: \"open"), diag.CodeMalformed, "quote on line 1"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := decodeAll(c.data)
		runtime.ReadMemStats(&after)
		if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Code != c.code || !strings.Contains(fault.Cause.String(), c.mention) {
			t.Errorf("got %v, want %s that mentions %s", err, c.code, c.mention)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 16<<20 {
			t.Errorf("%s: allocated %d bytes", c.mention, allocated)
		}
	}
}

func FuzzRecords(f *testing.F) {
	for _, data := range encodings(sample()) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := decodeAll(data); err != nil && !errors.As(err, new(*diag.Error)) {
			t.Errorf("a fault without a code: %v", err)
		}
	})
}
