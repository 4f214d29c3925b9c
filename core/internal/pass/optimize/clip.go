package optimize

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// One channel may move anything by this share of the model's size, and turn it by maxTurn radians.
	movementShare = 4e-4
	maxTurn       = 4e-3
	// A rotation that must be this exact, in radians, gets 16 bits.
	fineTurn        = 1.5e-4
	weightTolerance = 2e-3
	frameRate       = 30

	// About the bytes that a key's time takes, and the JSON for a list of them.
	timeCost, listCost = 2.5, 100
)

// A reducer shortens the channels of one clip.
type reducer struct {
	*measures
	compress   bool
	start, end []float32   // each one time
	grids      [][]float32 // times that channels can share
	gridCost   float64     // a channel's part in the cost of one
}

type property struct {
	node *scene.Node
	path scene.Path
}

// reduceClips drops the keys that interpolation restores, and the channels that hold a node at rest.
func reduceClips(clips []*scene.Clip, m *measures, compress bool) {
	atRest, changed := map[*scene.Channel]bool{}, map[property]bool{}
	for _, clip := range clips {
		r := newReducer(clip, m, compress)
		longest := r.reduceAll(clip.Channels)
		for _, c := range clip.Channels {
			atRest[c] = c != longest && len(c.Times) == 1 && r.trackOf(c).near(c.Values, restOf(c), r.tolerance(c)/4)
			changed[property{c.Node, c.Path}] = changed[property{c.Node, c.Path}] || !atRest[c]
			if compress {
				r.quantize(c)
			}
		}
	}
	for _, clip := range clips {
		// Some engines leave a node as the last clip had it, so for those a channel that resets it stays.
		clip.Channels = slices.DeleteFunc(clip.Channels, func(c *scene.Channel) bool {
			return atRest[c] && (compress || !changed[property{c.Node, c.Path}])
		})
	}
}

func newReducer(clip *scene.Clip, m *measures, compress bool) *reducer {
	var all, previous []float32
	for _, c := range clip.Channels {
		if !slices.Equal(c.Times, previous) {
			all, previous = append(all, c.Times...), c.Times
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	last := len(all) - 1
	r := &reducer{measures: m, compress: compress, start: all[:1], end: all[last:], gridCost: 1 / (1 + float64(len(clip.Channels))/16)}
	for _, step := range []int{8, 4, 2, 1} {
		var grid []float32
		for i := 0; i < last; i += step {
			grid = append(grid, all[i])
		}
		r.grids = append(r.grids, append(grid, all[last]))
	}
	// Channels whose times all differ may still meet at the usual frame rate.
	if frames := math.Round(float64(all[last]-all[0]) * frameRate); frames >= 1 && frames < float64(last) {
		grid := make([]float32, int(frames), int(frames)+1)
		for i := range grid {
			grid[i] = all[0] + float32(float64(i)/frameRate)
		}
		if grid = slices.Compact(append(grid, all[last])); slices.IsSorted(grid) {
			r.grids = append(r.grids, grid)
		}
	}
	return r
}

// reduceAll returns a channel that lasts as long as the clip did.
func (r *reducer) reduceAll(channels []*scene.Channel) (longest *scene.Channel) {
	lasts := func(c *scene.Channel) bool { return c.Times[len(c.Times)-1] == r.end[0] }
	longest = channels[slices.IndexFunc(channels, lasts)]
	for _, c := range channels {
		r.reduce(c)
	}
	if at := slices.IndexFunc(channels, lasts); at >= 0 {
		return channels[at]
	}
	longest.Times, longest.Values = slices.Concat(r.start, r.end), slices.Repeat(longest.Values, 2) // only a constant gets shorter
	return longest
}

// tolerance is the error that each number of a channel may have.
func (r *reducer) tolerance(c *scene.Channel) float64 {
	movement, reach := movementShare*r.size, r.reach[c.Node]
	turn := min(movement/reach, maxTurn)
	switch c.Path {
	case scene.RotationPath:
		return turn / 2
	case scene.ScalePath:
		return turn * float64(meshopt.Peak(c.Values))
	case scene.WeightsPath:
		return weightTolerance
	}
	if reach > r.size { // a camera, or a pivot far from its mesh
		reach = r.size / 128
	}
	// A small thing in a large scene is seen from close by.
	return min(movement, maxTurn*max(reach, r.size/128)) / 2 / r.parentScale[c.Node]
}

func (r *reducer) trackOf(c *scene.Channel) *track {
	return &track{c.Times, c.Values, c.KeyWidth(), c.Path == scene.RotationPath, r.tolerance(c)}
}

func (r *reducer) reduce(c *scene.Channel) {
	t := r.trackOf(c)
	if c.Interpolation == scene.CubicSpline {
		if t = straightened(c, t); t == nil {
			return
		}
	}
	switch {
	case t.isConstant():
		t = t.withKeys(r.start, t.key(0))
	case c.Interpolation == scene.Step:
		t = t.withoutRepeats()
		c.Times, c.Values = t.times, t.values
		return
	default:
		t = r.cheapest(t)
	}
	// A spline's key has three values, in floats.
	if c.Interpolation != scene.CubicSpline || len(t.times) <= 3*len(c.Times) {
		c.Times, c.Values, c.Interpolation = t.times, t.values, scene.Linear
	}
}

// cheapest weighs a track's fewest keys, which need times of their own, against more keys at shared times.
func (r *reducer) cheapest(t *track) *track {
	keyCost := float64(min(t.width, 3) + max(t.width-4, 0)/2)
	if !r.compress {
		keyCost = float64(2.5 * float64(t.width))
	}
	best := t.reduced()
	// Keys that are farther apart differ more, and so take more bytes each.
	least := float64(float64(len(best.times))*(float64(1.15*keyCost)+timeCost)) + listCost
	if len(best.times) == 2 { // other straight lines have the same times
		least -= listCost
	}
	for _, grid := range r.grids {
		count := float64(len(grid))
		if cost := float64(count*keyCost) + float64((float64(count*timeCost)+listCost)*r.gridCost); cost < least {
			if shared := t.resampled(grid, t.tolerance*leeway(grid)); shared != nil {
				best, least = shared, cost
			}
		}
	}
	return best
}

// leeway allows more error between keys that are at most a frame apart, as it never stays long enough to be seen.
func leeway(grid []float32) float64 {
	for i, time := range grid[1:] {
		if time-grid[i] > 1.05/frameRate {
			return 1
		}
	}
	return 3
}

// straightened samples a spline closely, or returns nil if lines between the samples would stray from it.
func straightened(c *scene.Channel, spline *track) *track {
	const pieces = 8
	t := spline.withKeys(nil, nil)
	t.width, t.tolerance = spline.width/3, spline.tolerance*3/4
	sample := func(time float32) []float32 {
		value := make([]float32, t.width)
		if c.Sample(time, value); t.isRotation {
			vmath.QuatAt(value, 0).Normalize().Put(value)
		}
		return value
	}
	var halfway [][]float32
	for i, time := range c.Times {
		for piece := 0; piece == 0 || piece < pieces && i+1 < len(c.Times); piece++ {
			span := (float64(c.Times[min(i+1, len(c.Times)-1)]) - float64(time)) / pieces
			at := float32(float64(time) + float64(span*float64(piece)))
			if len(t.times) > 0 && at <= t.times[len(t.times)-1] {
				return nil
			}
			t.times, t.values = append(t.times, at), append(t.values, sample(at)...)
			halfway = append(halfway, sample(at+float32(span/2)))
		}
	}
	scratch := make([]float32, t.width)
	for i := range len(t.times) - 1 {
		if t.between(scratch, i, i+1, (t.times[i]+t.times[i+1])/2); !t.near(scratch, halfway[i], spline.tolerance/4) {
			return nil
		}
	}
	return t
}

// restOf returns the value that a channel's property has without it.
func restOf(c *scene.Channel) []float32 {
	rest := make([]float32, max(c.KeyWidth(), 4))
	switch c.Path {
	case scene.TranslationPath:
		c.Node.Translation.Put(rest)
	case scene.RotationPath:
		c.Node.Rotation.Put(rest)
	case scene.ScalePath:
		c.Node.Scale.Put(rest)
	case scene.WeightsPath:
		copy(rest, c.Node.Mesh.Weights)
		copy(rest, c.Node.Weights)
	}
	return rest
}

func (r *reducer) quantize(c *scene.Channel) {
	tolerance := r.tolerance(c)
	switch low, high := rangeOf(c.Values, 1); {
	case c.Interpolation == scene.CubicSpline: // an error in a tangent grows with the time to the next key
	case c.Path == scene.RotationPath && 2*tolerance < fineTurn:
		c.Storage = scene.Quaternion16
	case c.Path == scene.RotationPath:
		c.Storage = scene.Quaternion12
	case c.Path == scene.WeightsPath && low >= 0 && high <= 1:
		c.Storage = scene.Unorm8
	default:
		snap(c.Values, powerOfTwoBelow(tolerance/2))
	}
}
