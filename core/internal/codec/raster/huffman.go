package raster

import (
	"math/bits"
	"slices"
)

const longestCode = 14 // Four codes and the bits before them fit in a word.

// A code is a symbol's bits, lowest first, shifted up by 8 above their number.
type code uint32

// makeCodes fills in Huffman's code for some frequencies. Every symbol gets one, as they may be only samples.
func makeCodes(codes []code, frequencies []uint32) {
	lengths := codeLengths(frequencies)
	var next [longestCode + 2]uint32
	for _, length := range lengths {
		next[length+1]++
	}
	for length := 2; length < len(next); length++ {
		next[length] = (next[length-1] + next[length]) << 1
	}
	for symbol, length := range lengths {
		codes[symbol] = code(bits.Reverse32(next[length])>>(32-length)<<8 | length)
		next[length]++
	}
}

// codeLengths builds Huffman's tree. While that is too deep, it raises the frequency of the rarest symbols.
func codeLengths(frequencies []uint32) []uint32 {
	leaves, total := len(frequencies), uint64(0)
	sorted := make([]uint64, leaves) // a frequency above its symbol
	for symbol, frequency := range frequencies {
		sorted[symbol], total = uint64(frequency)<<16|uint64(symbol), total+uint64(frequency)
	}
	slices.Sort(sorted)
	// The leaves are in order, and so are the branches that come after them.
	weights, parents, depths := make([]uint64, 2*leaves-1), make([]int, 2*leaves-1), make([]uint32, 2*leaves-1)
	for floor := 1 + total>>(longestCode+1); ; floor *= 2 {
		for i, entry := range sorted {
			weights[i] = max(entry>>16, floor)
		}
		leaf, branch := 0, leaves
		for node := leaves; node < len(weights); node++ {
			weights[node] = 0
			for range 2 {
				lightest := &branch
				if leaf < leaves && (branch == node || weights[leaf] <= weights[branch]) {
					lightest = &leaf
				}
				weights[node], parents[*lightest] = weights[node]+weights[*lightest], node
				*lightest++
			}
		}
		for node := len(depths) - 2; node >= 0; node-- {
			depths[node] = depths[parents[node]] + 1
		}
		if slices.Max(depths) <= longestCode {
			break
		}
	}
	lengths := make([]uint32, leaves)
	for i, entry := range sorted {
		lengths[uint16(entry)] = depths[i]
	}
	return lengths
}
