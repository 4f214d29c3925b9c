package renderdoc

// An attribute is a group of columns, such as NORMAL.x to NORMAL.z.
type attribute struct {
	name, path string
	says       meaning
	values     []float32
	stride     int
	columns    []int
}
