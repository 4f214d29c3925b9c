package threemf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Bambu Studio and Orca write the first of each pair, and PrusaSlicer and its relatives the second.
const (
	bambuObjects = "/Metadata/model_settings.config"
	prusaObjects = "/Metadata/Slic3r_PE_model.config"
	bambuProject = "/Metadata/project_settings.config"
	prusaProject = "/Metadata/Slic3r_PE.config"
)

// No printer has more, and each multiplies the meshes that an object may need.
const maxFilaments = 64

// A part is named after its file, and every instance repeats the name.
const maxNameBytes = 512

// A slicer is what a slicer's own files say about the objects of the root part.
type slicer struct {
	objects   map[int]*objectSettings
	filaments []*scene.Material // by extruder, from 1; nil where there is no colour
	noted     bool
}

// A role is what a shape is for.
type role int

const (
	printed role = iota
	negative
	helper
)

var roles = map[string]role{
	"negative_part": negative, "modifier_part": helper, "support_blocker": helper, "support_enforcer": helper,
	"NegativeVolume": negative, "ParameterModifier": helper, "SupportBlocker": helper, "SupportEnforcer": helper,
}

type setting struct {
	name     string
	role     role
	extruder int // 0 inherits
}

type objectSettings struct {
	setting
	parts   map[int][]setting // by the id of the object that a component places
	volumes []volume          // in order
}

// A volume is a range of an object's triangles.
type volume struct {
	setting
	first, last int
}

func (r *reader) readSlicer() {
	r.slicer.objects = map[int]*objectSettings{}
	config, err := r.parse(cmp.Or(r.entry(bambuObjects), r.entry(prusaObjects)), xmltree.Options{}, r.log)
	if err != nil {
		r.log.Warn(codeSettings, 1, "The slicer's settings cannot be read (%v), so modifiers and negative parts may show as geometry. Save the project again.", err)
	}
	for e := range config.Children("object") {
		o := &objectSettings{setting: readSetting(e), parts: map[int][]setting{}}
		r.slicer.objects[e.IntAttr("id", -1)] = o
		for part := range e.Children("") {
			if first, id := part.IntAttr("firstid", -1), part.IntAttr("id", -1); first >= 0 {
				o.volumes = append(o.volumes, volume{readSetting(part), first, part.IntAttr("lastid", -1)})
			} else if part.Name() == "part" {
				o.parts[id] = append(o.parts[id], readSetting(part))
			}
		}
		order.Stable(o.volumes, func(a, b volume) int { return cmp.Compare(a.first, b.first) })
	}
	colors := r.filamentColors()
	for i, text := range colors[:min(len(colors), maxFilaments)] {
		var m *scene.Material
		if c, ok := parseColor(text); ok {
			m = scene.NewMaterial(fmt.Sprint("Filament ", i+1))
			m.BaseColor = c.shown()
		}
		r.slicer.filaments = append(r.slicer.filaments, m)
	}
}

func readSetting(e xmltree.Element) setting {
	s := setting{role: roles[e.Attr("subtype")]}
	for metadata := range e.Children("metadata") {
		switch value := metadata.Attr("value"); metadata.Attr("key") {
		case "name":
			s.name = strings.Clone(value[:min(len(value), maxNameBytes)])
		case "extruder":
			s.extruder = max(metadata.IntAttr("value", 0), 0)
		case "volume_type", "part_type":
			s.role = roles[value]
		case "modifier":
			if value == "1" && s.role == printed {
				s.role = helper
			}
		}
	}
	return s
}

// filamentColors lists the colour that the slicer shows for each extruder.
func (r *reader) filamentColors() []string {
	entry := cmp.Or(r.entry(bambuProject), r.entry(prusaProject))
	if entry == "" {
		return nil
	}
	data, err := r.files.ReadFile(entry)
	if err == nil && entry != r.entry(bambuProject) {
		return prusaColors(string(data))
	}
	var project struct {
		Colors []string `json:"filament_colour"`
	}
	if err != nil || json.Unmarshal(data, &project) != nil {
		r.log.Warn(codeSettings, 1, "The slicer's filaments cannot be read, so the parts go without their colours. Save the project again.")
	}
	return project.Colors
}

// prusaColors reads lines such as `; filament_colour = #FF8000;#000000`. An extruder's own colour comes first.
func prusaColors(config string) []string {
	list := func(key string) []string {
		_, rest, _ := strings.Cut(config, "; "+key+" = ")
		line, _, _ := strings.Cut(rest, "\n")
		return strings.SplitN(strings.ReplaceAll(strings.TrimSpace(line), `"`, ""), ";", maxFilaments)
	}
	colors := list("filament_colour")
	for i, own := range list("extruder_colour") {
		if own != "" && i < len(colors) {
			colors[i] = own
		}
	}
	return colors
}

// filament returns the material of what an extruder prints, or nil.
func (r *reader) filament(extruder int) *scene.Material {
	s := &r.slicer
	if extruder < 1 || extruder > len(s.filaments) {
		extruder = 1
	}
	if len(s.filaments) == 0 || s.filaments[extruder-1] == nil {
		return nil
	}
	if !s.noted {
		s.noted = true
		r.log.Note(codeFilament, "Parts without a colour of their own have that of their filament in the slicer's project.")
	}
	return s.filaments[extruder-1]
}

// shows tells whether a shape is part of the model, and warns if it is not.
func (r *reader) shows(is role, name string) bool {
	switch is {
	case negative:
		r.log.WarnAbout(codeNegative, 1, name, "The negative part {} was left out, and nothing was cut away for it. To get the hole, export the object from the slicer as one STL.")
	case helper:
		r.log.WarnAbout(codeHelperPart, 1, name, "The slicer's modifier or support shape {} is not part of the model, and was left out.")
	}
	return is == printed
}
