package textscan

import (
	"encoding/binary"
	"math/bits"
)

// A word is eight bytes of text in one integer, the first byte lowest, with each digit turned into its value.

const everyByte = 0x0101010101010101

var wholePowersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

func wordAt(text []byte, at int) uint64 {
	return binary.LittleEndian.Uint64(text[at:at+8]) ^ '0'*everyByte
}

// countDigits counts the digits that a word starts with. Adding 0x76 sets the top bit of any byte above 9.
func countDigits(word uint64) int {
	return bits.TrailingZeros64((word+0x76*everyByte|word)&(0x80*everyByte)) >> 3
}

// digitsValue returns the number that the first n bytes of a word spell, by joining neighbours three times.
func digitsValue(word uint64, n int) int64 {
	half := uint(32-4*n) & 63 // Two shifts, as one of 64 places would need a branch.
	word = word << half << half
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return int64((word*10000 + word>>32) & 0xffffffff)
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}
