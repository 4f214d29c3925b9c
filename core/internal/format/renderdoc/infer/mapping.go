package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	maxUVSets    = 8
	maxColorSets = 4
)

// A mapping gives roles to the attributes of one draw, and builds its geometry from them.
type mapping struct {
	*Draw
	layout  layout
	sample  [][]uint32
	options Options
	log     *diag.Log
	// chosen holds the roles that the user set; nil stands for none.
	chosen map[string]*attribute

	place       placement
	faces       []face
	normal      direction
	clockwise   bool
	tangent     direction
	uvs, colors []*attribute
	// joints and weights have a second entry for vertices with more than four influences.
	joints, weights []*attribute
}

func newMapping(d *Draw, options Options, log *diag.Log) *mapping {
	runs := runsOf(d.rows)
	return &mapping{
		Draw: d, options: options, log: log, chosen: map[string]*attribute{},
		layout: layout{runs: runs, vertices: d.vertices, incomplete: d.incomplete}, sample: sampleRuns(runs, len(d.rows)),
	}
}

// leastWidth is the number of components that each kind of role needs.
var leastWidth = map[string]int{"position": 2, "normal": 2, "tangent": 3, "uv": 2, "color": 1, "joints": 1, "weights": 1}

// applyChoices sets the roles that the user chose.
func (m *mapping) applyChoices() error {
	for _, role := range slices.Sorted(maps.Keys(m.options.Column)) {
		name := strings.TrimSpace(m.options.Column[role])
		if strings.EqualFold(name, "none") {
			m.chosen[role] = nil
			continue
		}
		a := m.find(name)
		if a == nil {
			return diag.Errorf(diag.CodeBadOption, "%v: there is no such attribute; the file has %v",
				diag.Flag("column", role+"="+name), m.listNames())
		}
		if least := leastWidth[stem(role)]; a.width() < least {
			return diag.Errorf(diag.CodeBadOption, "%v: the role needs %d components, and the attribute has %d",
				diag.Flag("column", role+"="+name), least, a.width())
		}
		if stem(role) == "uv" && a.width() == 4 {
			a = a.part("xy")
		}
		m.chosen[role] = a
		a.role = cmp.Or(a.role, role)
		a.explain("Chosen with %v.", diag.Flag("column"))
	}
	return nil
}

// find returns the attribute, or the part of one, that a name stands for in any letter case.
func (m *mapping) find(name string) *attribute {
	named := func(name string) *attribute {
		return m.first(func(a *attribute) bool { return strings.EqualFold(a.name, name) })
	}
	dot := strings.LastIndexByte(name, '.')
	if a := named(name); a != nil || dot < 0 {
		return a
	}
	if a := named(name[:dot]); a != nil {
		return a.part(name[dot+1:])
	}
	return nil
}

func (d *Draw) first(test func(*attribute) bool) *attribute {
	if i := slices.IndexFunc(d.attributes, test); i >= 0 {
		return d.attributes[i]
	}
	return nil
}

// best returns the free attribute with the highest score above 0, or nil. A tie goes to the first.
func (m *mapping) best(score func(*attribute) float64) (best *attribute) {
	var highest float64
	for _, a := range m.attributes {
		if a.free() && a.says != instance {
			if s := score(a); s > highest {
				best, highest = a, s
			}
		}
	}
	return best
}

// bonus returns points for a piece of evidence, if it is there.
func bonus(there bool, points float64) float64 {
	if there {
		return points
	}
	return 0
}

func (m *mapping) listNames() any {
	if len(m.attributes) == 0 {
		return diag.Say("no attributes")
	}
	var names []string
	for _, a := range m.attributes {
		names = append(names, a.name+"."+"xyzw"[:a.width()])
	}
	return strings.Join(names, ", ")
}

// assign gives a role. It is reported as a guess unless the name says so and the values are taken as they are.
func (m *mapping) assign(a *attribute, role string, evident bool, why diag.Text, remarks ...diag.Text) {
	a.role, a.reason = role, append([]diag.Text{why}, remarks...)
	if !evident {
		m.log.Guess("column-role", "column", role+"="+a.name, "%s was taken as %s. %v", a.name, role, a.wholeReason())
	}
}

// A candidate is an attribute that looks like one of the sets of a role, such as a UV set.
type candidate struct {
	*attribute
	evident bool
	why     diag.Template
}

// assignSets numbers the candidates in order. Where the user took a candidate's number for another candidate,
// the two swap; where they took it for anything else, the candidate is left out.
func (m *mapping) assignSets(kind string, limit int, candidates []candidate) (sets []*attribute) {
	roleOf := func(set int) string { return fmt.Sprint(kind, set) }
	guessed := map[*attribute]candidate{}
	for set := range limit {
		a, isChosen := m.chosen[roleOf(set)]
		if !isChosen && set < len(candidates) {
			c := candidates[set]
			if c.role != "" {
				taken, _ := strconv.Atoi(strings.TrimPrefix(c.role, kind)) // Only sets of this kind are candidates once they have a role.
				if taken < len(candidates) {
					c = candidates[taken]
				}
			}
			if c.role == "" {
				a, c.role, guessed[c.attribute] = c.attribute, roleOf(set), c
			}
		}
		if a != nil {
			sets = append(sets, a)
		}
	}
	// glTF numbers sets without gaps.
	for set, a := range sets {
		if a.hasRole(kind) && a.role != roleOf(set) && slices.Index(sets, a) == set {
			m.log.Warn("set-renumbered", 1, "%s is %s and not %s, because an earlier set is empty and glTF allows no gap. To keep its number, fill that set with %v.",
				a.name, roleOf(set), a.role, diag.Flag("column"))
			a.role = roleOf(set)
		}
	}
	for _, a := range sets {
		if c, ok := guessed[a]; ok {
			m.assign(a, a.role, c.evident, diag.Say(c.why))
		}
	}
	for i, c := range candidates {
		if c.role == "" && i < limit {
			c.explain("Its role was set otherwise with %v.", diag.Flag("column"))
		}
	}
	return sets
}

// whyUnused explains an attribute without a role.
func whyUnused(a *attribute) diag.Template {
	switch {
	case len(a.sample) == 0:
		return "It has no finite values."
	case a.says == instance:
		return "It is an instance's data, which is not applied."
	case a.constant():
		return "It is the same in every row, as an instance's data or a disabled attribute is."
	case a.says == bitangent:
		return "glTF derives the bitangent from the normal and the tangent."
	case a.says != unknown && a.says != offset && a.says != texCoord:
		return "Its values do not fit its name, or the role is taken or turned off."
	}
	return "Its values fit no role."
}

// report describes every attribute and its parts, and warns of the unused ones.
func (m *mapping) report() map[string][]Attribute {
	byPath := map[string][]Attribute{}
	for _, whole := range m.attributes {
		shown := []*attribute{whole}
		if whole.role == "" && !whole.free() && len(whole.sample) > 0 {
			whole.explain("It is used in parts.")
			shown = append(shown, whole.parts...)
			order.Stable(shown[1:], func(a, b *attribute) int { return a.columns[0] - b.columns[0] })
		}
		for _, a := range shown {
			if a == m.clip() {
				a.explainOnce("It is the clip position, and another attribute holds the positions before projection.")
			}
			a.explainOnce(whyUnused(a))
			byPath[a.path] = append(byPath[a.path], a.report())
		}
	}
	return byPath
}

// warnOfUnused lists what the model lacks. What was left out for a stated reason, or by choice, is no loss.
func (m *mapping) warnOfUnused() {
	for _, whole := range m.attributes {
		unused := whole.parts
		if whole.role != "" || whole.isOutput && (whole.path != m.path || whole == m.clip()) {
			continue
		}
		if whole.free() || len(whole.sample) == 0 {
			unused = []*attribute{whole}
		}
		for _, a := range unused {
			if a.reason == nil {
				m.log.WarnAbout("unused-columns", 1, a.name, "No role was found for {}, so the model is without them. To use one, add %v.",
					diag.Flag("column", "ROLE=NAME"))
			}
		}
	}
}
