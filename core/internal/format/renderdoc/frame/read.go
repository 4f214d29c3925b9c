// Package frame reads the export of a whole RenderDoc frame, which web/public/renderdoc/meshferry_frame.py writes.
// It tells the scene's draws from the rest, solves the camera from how the shaders moved their vertices, and puts
// each mesh where it was seen.
package frame

import (
	"cmp"
	"path"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	openGL = "OpenGL"
	vulkan = "Vulkan"

	// Any number of draws may name one buffer, so the size of the files does not bound the work or the memory.
	maxRows   = 1 << 29
	maxValues = 1 << 28

	// maxWitnesses bounds the deformed meshes whose outputs are searched for the camera.
	maxWitnesses = 8
)

func errTooLarge() error {
	return diag.OverLimit("the frame's draws hold more than the limit of %d million indices and vertices, or 1 GiB of meshes; take fewer with %v",
		maxRows/1_000_000, diag.Flag("draws"))
}

// Options are those of core.Options that concern frames.
type Options struct {
	infer.Options
	Draws string
}

// Frame is what an export gave.
type Frame struct {
	Scene      *scene.Scene
	Draws      []Draw
	Attributes []infer.Attribute
}

// Draw says what became of one draw call.
type Draw struct {
	Event     int
	Name      string
	Triangles int
	Kind      string
	Taken     bool
}

type reader struct {
	store
	options Options

	roles   map[program][]*infer.Roles
	learned []*infer.Roles
	shapes  map[string]*shape
	rigids  map[string]*rigid
	meshes  map[meshKey]*scene.Mesh
	palette
	deformed             map[*draw]bool
	scratch              []float32
	rowsLeft, valuesLeft int64
}

// Read converts the export whose frame.json is at `index`. Once that is read, a Frame comes back with its Draws
// even beside an error, so that the user can choose others.
func Read(files *fileset.Set, index string, options Options, log *diag.Log) (*Frame, error) {
	ranges, err := parseRanges(options.Draws)
	if err != nil {
		return nil, err
	}
	data, err := files.ReadFile(index)
	if err != nil {
		return nil, err
	}
	doc, err := parse(data)
	if err != nil {
		return nil, err
	}
	r := &reader{
		store: store{doc, files, index, log, map[string]part{}}, options: options,
		roles: map[program][]*infer.Roles{}, shapes: map[string]*shape{}, rigids: map[string]*rigid{}, meshes: map[meshKey]*scene.Mesh{},
		palette: newPalette(), deformed: map[*draw]bool{}, rowsLeft: maxRows, valuesLeft: maxValues,
	}
	draws := make([]*draw, len(doc.Draws))
	for i := range draws {
		draws[i] = &draw{call: &doc.Draws[i]}
	}
	order.Stable(draws, func(a, b *draw) int { return cmp.Compare(a.Event, b.Event) })
	main := r.sortDraws(draws)
	choose(draws, ranges, log)

	s := &scene.Scene{Name: fileset.Stem(Namesake(index)), Roots: r.build(draws, main)}
	f := &Frame{Attributes: r.attributes()}
	for _, d := range draws {
		f.Draws = append(f.Draws, Draw{d.Event, d.Name, d.triangles(), d.kind, d.taken})
	}
	if r.rowsLeft < 0 || r.valuesLeft < 0 {
		return f, errTooLarge()
	}
	if err := r.report(draws, len(ranges) > 0); err != nil {
		return f, err
	}
	f.Scene = s
	return f, nil
}

// Namesake returns the path that a frame is named after, with an extension: its zip or folder.
func Namesake(index string) string {
	switch folder := path.Dir(index); {
	case !IsIndex(index) || folder == "." || folder == "/" || path.Base(folder) == "..":
		return index
	case fileset.Extension(folder) == ".zip":
		return folder
	default:
		return folder + ".frame"
	}
}

// build returns the nodes of the draws that are taken, and the camera of the main view or else the first.
func (r *reader) build(draws []*draw, main *view) (roots []*scene.Node) {
	var views []*view
	isListed := map[*view]bool{}
	for _, d := range draws {
		if d.taken && !isListed[d.view] {
			views, isListed[d.view] = append(views, d.view), true
		}
	}
	if at := slices.Index(views, main); at > 0 {
		views[0], views[at] = main, views[0]
	}
	r.log.Warn("frame-views", len(views)-1, "The draws chosen are seen by several cameras, which cannot be related, so they may not line up. Choose those of one with %v.", diag.Flag("draws"))
	for i, v := range views {
		log := r.log
		if i > 0 {
			log = &diag.Log{}
		}
		instances, c := r.solve(v, log)
		for done, d := range v.draws {
			if !d.taken {
				continue
			}
			r.log.Progress(0.6 + 0.4*float64(done)/float64(len(v.draws)))
			switch node, err := r.nodeOf(d, instances[d], c); {
			case err != nil:
				d.fail(err)
			case node == nil:
				d.kind, d.taken = emptyDraw, false
			default:
				roots = append(roots, node)
			}
		}
		if i == 0 {
			roots = append(roots, c.node(v, r.API))
		}
	}
	return roots
}

// solve finds a view's camera from all its draws of the scene, chosen or not, so that parts of a frame line up.
func (r *reader) solve(v *view, log *diag.Log) (map[*draw][]*instance, *camera) {
	draws := slices.DeleteFunc(slices.Clone(v.draws), func(d *draw) bool { return !d.taken && d.kind != sceneDraw })
	instances := r.instancesOf(draws)
	var poses, corners []*pose
	var deformed []*instance
	for _, d := range draws {
		for _, in := range instances[d] {
			if in.pose != nil {
				poses = append(poses, in.pose)
			} else {
				deformed = append(deformed, in)
			}
		}
	}
	if !slices.ContainsFunc(poses, func(p *pose) bool { return p.rank == 3 }) {
		for _, in := range spread(deformed, maxWitnesses) {
			if p := r.worldPose(in); p != nil {
				poses = append(poses, p)
			} else {
				corners = append(corners, r.cornersOf(in)...)
			}
		}
	}
	return instances, r.solveCamera(v, poses, corners, log)
}

// worldPose fits the positions that a shader passes on for lighting, which are rigid even if the mesh is not.
func (r *reader) worldPose(in *instance) *pose {
	values, err := in.values(in.firstRows)
	if err != nil {
		return nil
	}
	positions := in.roles.WorldPositions(values)
	if positions == nil {
		return nil
	}
	return newHull(positions).fit(positions, values(len(in.inputColumns())), r.reading(in.draw))
}
