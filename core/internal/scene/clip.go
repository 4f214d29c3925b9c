package scene

// Clip is a named animation.
type Clip struct {
	Name     string
	Channels []*Channel
	Extras   any
}

// Path is the property of a node that a channel drives.
type Path int

// The paths.
const (
	TranslationPath Path = iota
	RotationPath
	ScalePath
	WeightsPath
)

// Interpolation is how a channel moves between keys.
type Interpolation int

// The interpolations. A CubicSpline key has three values: in-tangent, value, out-tangent.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)

// Channel drives one property of one node. Channels may share Times but never Values.
type Channel struct {
	Node          *Node
	Path          Path
	Interpolation Interpolation
	Times         []float32 // seconds, strictly rising
	Values        []float32
	Storage       Storage // of the values
}

// KeyWidth returns the number of values that each key must have.
func (c *Channel) KeyWidth() int {
	width := 3
	switch c.Path {
	case RotationPath:
		width = 4
	case WeightsPath:
		width = c.Node.TargetCount()
	}
	if c.Interpolation == CubicSpline {
		return 3 * width
	}
	return width
}
