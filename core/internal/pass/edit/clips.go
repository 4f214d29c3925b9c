package edit

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Times that people type are rounded, so a key this near to a cut, in seconds, is at it.
const cutTolerance = 1e-4

// A Cut is one clip of the output.
type Cut struct {
	name, source string
	// whole is the source with its range, since a clip may have such a name.
	whole    string
	from, to float64
}

// ParseCuts reads NAME=SOURCE[@FROM:TO], in which either time may be left out.
func ParseCuts(texts []string) ([]Cut, error) {
	cuts, names := make([]Cut, len(texts)), map[string]bool{}
	for i, text := range texts {
		name, source, _ := strings.Cut(text, "=")
		cut := Cut{name: name, source: source, whole: source, to: math.Inf(1)}
		if at := strings.LastIndex(source, "@"); at > 0 {
			from, to, isRange := strings.Cut(source[at+1:], ":")
			if isRange && readTime(from, &cut.from) && readTime(to, &cut.to) {
				cut.source = source[:at]
			} else {
				cut.from = 0
			}
		}
		switch {
		case name == "" || source == "":
			return nil, diag.Errorf(diag.CodeBadOption, "%v takes NAME=SOURCE or NAME=SOURCE@FROM:TO, not %q", diag.Flag("clip"), text)
		case !(cut.from >= 0 && cut.from < cut.to):
			return nil, diag.Errorf(diag.CodeBadOption, "%v needs a start from 0 and a later end, in seconds, not %q", diag.Flag("clip"), text)
		case names[name]:
			return nil, diag.Errorf(diag.CodeBadOption, "%v gives two clips the name %q", diag.Flag("clip"), name)
		}
		cuts[i], names[name] = cut, true
	}
	return cuts, nil
}

func readTime(text string, time *float64) bool {
	value, err := strconv.ParseFloat(text, 64)
	if err == nil {
		*time = value
	}
	return err == nil || text == ""
}

// CutClips replaces a scene's clips with the cuts. One with a range starts at 0.
func CutClips(s *scene.Scene, cuts []Cut, log *diag.Log) error {
	var clips []*scene.Clip
	used := map[*scene.Clip]bool{}
	for _, cut := range cuts {
		source, isWhole := findClip(s.Clips, cut.whole), true
		if source == nil {
			source, isWhole = findClip(s.Clips, cut.source), false
		}
		if source == nil {
			return noSuchClip(s, cut)
		}
		clip := *source
		clip.Name, clip.Channels, used[source] = cut.name, nil, true
		_, end := source.Span()
		if !isWhole && cut.from > float64(end)-cutTolerance {
			return diag.Errorf(diag.CodeBadOption, "%v starts %q at %g s, and %q ends at %.4g s", diag.Flag("clip"), cut.name, cut.from, source.Name, end)
		}
		if !isWhole && cut.to > float64(end)+0.05 && !math.IsInf(cut.to, 1) {
			log.Warn("clip-ends-early", 1, "%q ends at %.4g s, so %q is shorter than %v asks. Times are in seconds, not frames.", source.Name, end, cut.name, diag.Flag("clip"))
		}
		for _, c := range source.Channels {
			part := *c
			if part.Values = slices.Clone(c.Values); !isWhole && c.IsSound() {
				trim(&part, float32(cut.from), min(float32(cut.to), end))
			}
			clip.Channels = append(clip.Channels, &part)
		}
		clips = append(clips, &clip)
	}
	if unused := namesOf(slices.DeleteFunc(s.Clips, func(clip *scene.Clip) bool { return used[clip] })); len(unused) > 0 {
		log.Note("clips-left-out", "%v leaves out %v.", diag.Flag("clip"), unused)
	}
	s.Clips = clips
	return nil
}

func findClip(clips []*scene.Clip, name string) *scene.Clip {
	at := slices.IndexFunc(clips, func(clip *scene.Clip) bool { return clip.Name == name })
	if at < 0 {
		at = slices.IndexFunc(clips, func(clip *scene.Clip) bool { return strings.EqualFold(clip.Name, name) })
	}
	if at < 0 {
		return nil
	}
	return clips[at]
}

func namesOf(clips []*scene.Clip) (names diag.Names) {
	for _, clip := range clips {
		names = append(names, clip.Name)
	}
	return names
}

func noSuchClip(s *scene.Scene, cut Cut) error {
	if len(s.Clips) == 0 {
		return diag.Errorf(diag.CodeBadOption, "%v names %q, and the model has no clips", diag.Flag("clip"), cut.source)
	}
	return diag.Errorf(diag.CodeBadOption, "%v names %q, and the model's clips are %v", diag.Flag("clip"), cut.source, namesOf(s.Clips))
}

// trim leaves a channel its keys between two times, and new ones at both ends.
func trim(part *scene.Channel, from, to float32) {
	width := part.KeyWidth()
	if part.Interpolation == scene.CubicSpline {
		// A curve is level before its first key and after its last, whatever their outer tangents say.
		clear(part.Values[:width/3])
		clear(part.Values[len(part.Values)-width/3:])
	}
	c := new(*part)
	part.Times, part.Values = []float32{0}, keyAt(c, from)
	for i, time := range c.Times {
		if time > from+cutTolerance && time < to-cutTolerance {
			part.Times, part.Values = append(part.Times, time-from), append(part.Values, c.Values[i*width:][:width]...)
		}
	}
	part.Times, part.Values = append(part.Times, to-from), append(part.Values, keyAt(c, to)...)
}

// keyAt returns a key that leaves the curve as it is.
func keyAt(c *scene.Channel, time float32) []float32 {
	width := c.KeyWidth()
	next, _ := slices.BinarySearch(c.Times, time-cutTolerance)
	if next < len(c.Times) && c.Times[next] <= time+cutTolerance {
		return slices.Clone(c.Values[next*width:][:width])
	}
	key := make([]float32, width)
	if c.Interpolation != scene.CubicSpline {
		c.Sample(time, key)
		return key
	}
	width /= 3
	c.Sample(time, key[width:][:width])
	if next > 0 && next < len(c.Times) {
		span := c.Times[next] - c.Times[next-1]
		t, before, after := (time-c.Times[next-1])/span, c.Values[(next-1)*3*width:], c.Values[next*3*width:]
		for i := range width {
			slope := (after[width+i]-before[width+i])*6*t*(1-t)/span + before[2*width+i]*(1-t)*(1-3*t) + after[i]*t*(3*t-2)
			key[i], key[2*width+i] = slope, slope
		}
	}
	return key
}
