package scene

// Storage is the form in which a writer that has the choice keeps numbers. In a scene they are always float32;
// the pass that chooses a storage also brings them into its range.
type Storage uint8

// The storages. Snorm holds -1 to 1 and Unorm 0 to 1, in equal steps; the others hold whole numbers.
const (
	Float32 Storage = iota
	Int8
	Uint8
	Int16
	Uint16
	Snorm8
	Unorm8
	Snorm16
	Unorm16
	// These are for a writer that compresses, and unpack to Snorm8 and Snorm16: a unit vector as two numbers
	// of 8 bits, and a rotation as three of 12 or 16.
	Octahedral
	Quaternion12
	Quaternion16
)

// Size returns the bytes of one number.
func (s Storage) Size() int { return [...]int{4, 1, 1, 2, 2, 1, 1, 2, 2, 1, 2, 2}[s] }

// Normalized tells whether the stored whole numbers stand for fractions.
func (s Storage) Normalized() bool { return s >= Snorm8 }

// Steps returns the stored number that stands for 1.
func (s Storage) Steps() float32 {
	return [...]float32{1, 1, 1, 1, 1, 127, 255, 32767, 65535, 127, 32767, 32767}[s]
}
