package simplify

import (
	"math"
	"math/bits"
	"slices"
)

// A numbering gives equal keys the same number, from 0 up in the order in which they first come.
type numbering struct {
	keys  []int32
	table []int32 // open addressing; 1 + a number
	count int32
}

func newNumbering(most int) *numbering {
	return &numbering{table: make([]int32, 2<<bits.Len(uint(most)))}
}

// number also tells whether the key is new. All keys must have the same length.
func (n *numbering) number(key []int32) (int32, bool) {
	var hash uint32
	for _, word := range key {
		hash = (hash ^ hash>>15 + uint32(word)) * 0x9E3779B1
	}
	mask := uint32(len(n.table) - 1)
	for slot := (hash ^ hash>>16) & mask; ; slot = (slot + 1) & mask {
		found := n.table[slot] - 1
		if found < 0 {
			n.count++
			n.keys, n.table[slot] = append(n.keys, key...), n.count
			return n.count - 1, true
		}
		if slices.Equal(n.keys[int(found)*len(key):][:len(key)], key) {
			return found, false
		}
	}
}

// rounded makes values equal that differ only by the noise of an exporter's arithmetic.
func rounded(value, steps float64) int32 {
	const most = 1 << 62
	return int32(int64(math.Floor(max(-most, min(mul(value, steps)+0.5, most)))))
}

func appendRounded(key []int32, v vec, steps float64) []int32 {
	return append(key, rounded(v.x, steps), rounded(v.y, steps), rounded(v.z, steps))
}
