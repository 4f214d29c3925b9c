package read

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// One material may take so many steps along links, and have so many nodes in a row. Links may run in a circle.
const maxSteps, maxNodeDepth = 4096, 48

// A nodeTree is the nodes of a material or of a group.
type nodeTree struct {
	nodes []*shaderNode
	// sourceOf has the output that each linked input gets its value from.
	sourceOf map[sdna.Struct]output
}

type shaderNode struct {
	sdna.Struct
	kind   string // its idname without "ShaderNode"
	inputs []sdna.Struct
}

// A scope is a tree as one group node uses it. That of the material itself has no node.
type scope struct {
	*nodeTree
	user shaderUse
}

// A shaderUse is a node in a scope.
type shaderUse struct {
	*shaderNode
	scope *scope
}

// An input is a socket in a scope. The zero input is one that a node does not have.
type input struct {
	sdna.Struct
	scope *scope
}

type output struct {
	shaderUse
	socket sdna.Struct
}

func (o *output) name() string { return o.socket.Text("identifier") }

func (r *reader) treeOf(s sdna.Struct) *nodeTree {
	const mutedLink, unavailable = 1 << 4, 1 << 3
	if r.trees[s] != nil {
		return r.trees[s]
	}
	t, nodeOf := &nodeTree{sourceOf: map[sdna.Struct]output{}}, map[sdna.Struct]*shaderNode{}
	for _, n := range s.List("nodes") {
		inputs := slices.DeleteFunc(n.List("inputs"), func(socket sdna.Struct) bool { return socket.Flag("flag", unavailable) })
		if !r.afford(float64(costOfNode+20*len(inputs)), s.Name()) {
			break
		}
		nodeOf[n] = &shaderNode{n, strings.TrimPrefix(n.Text("idname"), "ShaderNode"), inputs}
		t.nodes = append(t.nodes, nodeOf[n])
	}
	for _, link := range s.List("links") {
		if from := nodeOf[link.Ref("fromnode")]; from != nil && !link.Flag("flag", mutedLink) {
			t.sourceOf[link.Ref("tosock")] = output{shaderUse{shaderNode: from}, link.Ref("fromsock")}
		}
	}
	r.trees[s] = t
	return t
}

// outputNode returns the node of a kind that is in use, of which there may be several.
func (s *scope) outputNode(kind string) shaderUse {
	const active = 1 << 6
	var found *shaderNode
	for _, n := range s.nodes {
		if n.kind == kind && (found == nil || n.Flag("flag", active) && !found.Flag("flag", active)) {
			found = n
		}
	}
	return shaderUse{found, s}
}

// in returns the first of the inputs with these identifiers that the node has.
func (n shaderUse) in(identifiers ...string) input {
	for i := 0; n.shaderNode != nil && i < len(identifiers); i++ {
		for _, socket := range n.inputs {
			if socket.Text("identifier") == identifiers[i] {
				return input{socket, n.scope}
			}
		}
	}
	return input{}
}

// nth counts the inputs that the node shows.
func (n shaderUse) nth(i int) input {
	if i >= len(n.inputs) {
		return input{}
	}
	return input{n.inputs[i], n.scope}
}

// follow goes up the links, through reroutes, groups and muted nodes. It returns the output of a node that does something,
// if it gets to one, and the last input on the way.
func (s *shader) follow(in input) (from output, last input) {
	const muted = 1 << 9
	for last = in; in.Exists() && s.steps < maxSteps; s.steps++ {
		last, from = in, in.scope.sourceOf[in.Struct]
		switch from.scope = in.scope; {
		case from.shaderNode == nil:
			return output{}, last
		case from.kind == "NodeReroute":
			in = from.nth(0)
		case from.Flag("flag", muted):
			in = from.nth(max(0, slices.IndexFunc(from.inputs, func(socket sdna.Struct) bool { return socket.Int("type") == from.socket.Int("type") })))
		case from.kind == "NodeGroupInput":
			in = in.scope.user.in(from.name())
		case from.kind == "Group" && from.Ref("id").Exists():
			in = (&scope{s.treeOf(from.Ref("id")), from.shaderUse}).outputNode("NodeGroupOutput").in(from.name())
		default:
			return from, last
		}
	}
	return output{}, last
}

// The types of sockets.
const (
	floatSocket = iota
	vectorSocket
	colorSocket
	shaderSocket
)

// storedValue returns what a socket is set to, as three numbers.
func storedValue(socket sdna.Struct) (v vmath.Vec3, ok bool) {
	data := socket.Array("default_value")
	switch socket.Int("type") {
	case floatSocket:
		return vmath.One.Scale(data.As("bNodeSocketValueFloat").At(0).Float("value")), data.Exists()
	case vectorSocket:
		return vectorOf(data.As("bNodeSocketValueVector").At(0), "value"), data.Exists()
	case colorSocket:
		return vectorOf(data.As("bNodeSocketValueRGBA").At(0), "value"), data.Exists()
	}
	return vmath.One.Scale(data.At(0).Float("value")), data.Exists()
}
