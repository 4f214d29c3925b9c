package retarget

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// Each naming lists hips, spine, neck and head; then for one side collar, arm, forearm, hand, two joints of
// the index finger, thigh, shin, foot and toes. L and R stand where the side goes.
var namings = map[string]string{
	"mixamo": "mixamorig:Hips mixamorig:Spine%d mixamorig:Neck mixamorig:Head mixamorig:{Left}Shoulder mixamorig:{Left}Arm mixamorig:{Left}ForeArm mixamorig:{Left}Hand " +
		"mixamorig:{Left}HandIndex1 mixamorig:{Left}HandIndex2 mixamorig:{Left}UpLeg mixamorig:{Left}Leg mixamorig:{Left}Foot mixamorig:{Left}ToeBase",
	"unreal": "pelvis spine_0%d neck_01 head clavicle_{l} upperarm_{l} lowerarm_{l} hand_{l} index_01_{l} index_02_{l} thigh_{l} calf_{l} foot_{l} ball_{l}",
	"unity": "Hips Chest%d Neck Head {Left}Shoulder {Left}UpperArm {Left}LowerArm {Left}Hand {Left}IndexProximal {Left}IndexIntermediate " +
		"{Left}UpperLeg {Left}LowerLeg {Left}Foot {Left}Toes",
	"vroid": "J_Bip_C_Hips J_Bip_C_Spine%d J_Bip_C_Neck J_Bip_C_Head J_Bip_{L}_Shoulder J_Bip_{L}_UpperArm J_Bip_{L}_LowerArm J_Bip_{L}_Hand J_Bip_{L}_Index1 J_Bip_{L}_Index2 " +
		"J_Bip_{L}_UpperLeg J_Bip_{L}_LowerLeg J_Bip_{L}_Foot J_Bip_{L}_ToeBase",
	"vrchat": "Hips Spine%d Neck Head {Left}~shoulder {Left}~arm {Left}~elbow {Left}~wrist IndexFinger1_{L} IndexFinger2_{L} {Left}~leg {Left}~knee {Left}~ankle {Left}~toe",
	"rigify": "DEF-spine DEF-spine.00%d DEF-spine.008 DEF-spine.009 DEF-shoulder.{L} DEF-upper_arm.{L} DEF-forearm.{L} DEF-hand.{L} DEF-f_index.01.{L} DEF-f_index.02.{L} " +
		"DEF-thigh.{L} DEF-shin.{L} DEF-foot.{L} DEF-toe.{L}",
	"biped": "Bip001~Pelvis Bip001~Spine%d Bip001~Neck Bip001~Head Bip001~{L}~Clavicle Bip001~{L}~UpperArm Bip001~{L}~Forearm Bip001~{L}~Hand Bip001~{L}~Finger1 Bip001~{L}~Finger11 " +
		"Bip001~{L}~Thigh Bip001~{L}~Calf Bip001~{L}~Foot Bip001~{L}~Toe0",
	"kaykit": "hips spine%d neck head collar.{l} upperarm.{l} lowerarm.{l} hand.{l} index1.{l} index2.{l} upperleg.{l} lowerleg.{l} foot.{l} toes.{l}",
	"french": "bassin dos%d cou tete epaule{L} bras{L} avantbras{L} main{L} doigt1{L} doigt2{L} cuisse{L} jambe{L} pied{L} orteil{L}",
}

var roles = strings.Fields("hips spine neck head collar arm forearm hand finger1 finger2 thigh shin foot toes")

// A build says how a test's humanoid is made. The zero value is a Mixamo figure in a T-pose.
type build struct {
	naming            string
	thigh, shin, size float64
	spines            int
	armsDown          float64    // radians
	oddAxes           bool       // each bone has its own
	holder            vmath.Quat // turns the whole
	feetOnRoot        bool
	thighsOnSpine     bool
}

type human struct {
	*scene.Scene
	bone map[string]*scene.Node // by role, such as "L hand"
	size float64
}

func (b build) make() *human {
	thigh, shin, size, spines := cmp.Or(b.thigh, 0.45), cmp.Or(b.shin, 0.45), cmp.Or(b.size, 1), cmp.Or(b.spines, 3)
	root, body := scene.NewNode("Armature"), scene.NewNode("Body")
	root.Rotation = cmp.Or(b.holder, vmath.NoRotation)
	h := &human{&scene.Scene{Roots: []*scene.Node{root, body}}, map[string]*scene.Node{"": root}, size}
	body.Skin, body.Mesh = &scene.Skin{}, &scene.Mesh{}
	worlds, names := map[*scene.Node]vmath.Mat4{root: vmath.Identity}, map[string]string{}
	for i, name := range strings.Fields(namings[cmp.Or(b.naming, "mixamo")]) {
		names[roles[i]] = strings.ReplaceAll(name, "~", " ")
	}
	add := func(role, name, parent string, at vmath.Vec3) {
		node, axes := scene.NewNode(name), vmath.NoRotation
		if n := float64(len(worlds)); b.oddAxes {
			axes = testkit.Turn(math.Sin(n), 1, math.Cos(3*n), n)
		}
		above := h.bone[parent]
		back, _ := worlds[above].Inverse()
		worlds[node] = vmath.Compose(at.Scale(size), axes, vmath.One)
		node.Translation, node.Rotation, _ = back.Mul(worlds[node]).Decompose()
		inverse, _ := root.Local().Mul(worlds[node]).Inverse()
		above.Children, h.bone[role] = append(above.Children, node), node
		body.Skin.Joints, body.Skin.InverseBinds = append(body.Skin.Joints, node), append(body.Skin.InverseBinds, inverse)
	}
	hips, chest := 0.08+thigh+shin, "hips"
	add("hips", names["hips"], "", vmath.Vec3{0, hips + 0.05, 0})
	for i := range spines {
		add(fmt.Sprint("spine", i), fmt.Sprintf(names["spine"], i+1), chest, vmath.Vec3{0, hips + 0.1 + 0.35*float64(i)/float64(spines), 0})
		chest = fmt.Sprint("spine", i)
	}
	h.bone["chest"] = h.bone[chest]
	add("neck", names["neck"], chest, vmath.Vec3{0, hips + 0.55, 0})
	add("head", names["head"], "neck", vmath.Vec3{0, hips + 0.65, 0})
	for i, side := range []string{"L", "R"} {
		x := float64(1 - 2*i)
		spell := strings.NewReplacer("{Left}", []string{"Left", "Right"}[i], "{L}", side, "{l}", strings.ToLower(side))
		sided := func(role, parent string, at vmath.Vec3) { add(side+" "+role, spell.Replace(names[role]), parent, at) }
		sided("collar", chest, vmath.Vec3{0.05 * x, hips + 0.5, 0})
		for j, reach := range []float64{0, 0.3, 0.55, 0.65, 0.7} {
			sided(roles[5+j], side+" "+roles[4+j], vmath.Vec3{x * (0.18 + reach*math.Cos(b.armsDown)), hips + 0.5 - reach*math.Sin(b.armsDown), 0})
		}
		sided("thigh", map[bool]string{false: "hips", true: "spine0"}[b.thighsOnSpine], vmath.Vec3{0.1 * x, hips, 0})
		sided("shin", side+" thigh", vmath.Vec3{0.1 * x, hips - thigh, 0})
		sided("foot", map[bool]string{false: side + " shin"}[b.feetOnRoot], vmath.Vec3{0.1 * x, 0.08, 0})
		sided("toes", side+" foot", vmath.Vec3{0.1 * x, 0.02, 0.12})
	}
	return h
}

// turn adds a channel that turns a bone, in one second, about an axis of the standing body.
func (h *human) turn(role string, x, y, z, angle float64) {
	bone := h.bone[role]
	_, holder, _ := h.Worlds()[h.bone[""]].Decompose()
	_, world, _ := h.Worlds()[bone].Decompose()
	own := holder.Inverse().Mul(world)
	h.Clips[0].Channels = append(h.Clips[0].Channels, testkit.Turning(bone, bone.Rotation.Mul(own.Inverse()).Mul(testkit.Turn(x, y, z, angle)).Mul(own)))
}

// lunging gives the figure a clip in which it steps forward on a bent left leg, and points with a rolled hand.
func (h *human) lunging() *human {
	h.Clips = []*scene.Clip{{Name: "Take 001"}}
	h.turn("L thigh", 1, 0, 0, -0.8)
	h.turn("L shin", 1, 0, 0, 1.1)
	h.turn("L foot", 1, 0, 0, -0.3)
	h.turn("L toes", 1, 0, 0, -0.4)
	h.turn("R thigh", 1, 0, 0, 0.9)
	h.turn("spine0", 0, 1, 1, 0.3)
	h.turn("chest", 1, 0, 0, 0.3)
	h.turn("head", 0, 1, 0, 0.7)
	h.turn("L arm", 0, 1, 2, -1)
	h.turn("L forearm", 0, 1, 0, -1.2)
	h.turn("L hand", 1, 0, 0, 1)
	h.turn("L finger1", 0, 0, 1, -0.9)
	// The hips move so that the left foot stays where it is.
	hips, foot := h.bone["hips"], h.bone["L foot"]
	travel := &scene.Channel{Node: hips, Path: scene.TranslationPath, Values: make([]float32, 3*31)}
	for key := range 31 {
		travel.Times = append(travel.Times, float32(key)/30)
		slip := testkit.At(h.Scene, h.Clips[0], float64(key)/30).World(foot).Column(3).Sub(h.Worlds()[foot].Column(3))
		hips.Translation.Sub(h.bone[""].Rotation.Inverse().Rotate(slip)).Put(travel.Values[key*3:])
	}
	h.Clips[0].Channels = append(h.Clips[0].Channels, travel)
	return h
}

// A figure is a humanoid at a moment, in its own upright space and size.
type figure struct {
	*human
	pose *testkit.Pose
}

func (h *human) at(time float64) figure { return figure{h, testkit.At(h.Scene, h.Clips[0], time)} }

func (f figure) place(role string) vmath.Vec3 {
	return f.bone[""].Rotation.Inverse().Rotate(f.pose.World(f.bone[role]).Column(3)).Scale(1 / f.size)
}

func (f figure) line(from, to string) vmath.Vec3 { return f.place(to).Sub(f.place(from)) }

// front returns where the side of a bone that faced forward in the bind pose now faces.
func (f figure) front(role string) vmath.Vec3 {
	skin, holder := f.Skins()[0], f.bone[""].Rotation
	for i, joint := range skin.Joints {
		if joint == f.bone[role] {
			moved := f.pose.World(joint).Mul(skin.InverseBinds[i])
			return holder.Inverse().Rotate(moved.Direction(holder.Rotate(vmath.Vec3{0, 0, 1})))
		}
	}
	return vmath.Vec3{}
}
