package table

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

var seeds = flag.Uint64("seeds", 150, "how many random draws to try")

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomModel(r *rand.Rand, hasNormals bool) *model {
	across, down := 5+r.IntN(12), 5+r.IntN(8)
	m := grid(pick(r, plane, hills, globe, ring, pipe), across, down)
	switch r.IntN(6) {
	case 0, 1:
		m.stripped(across, r.IntN(2) == 0)
	case 2:
		m.shuffled(r)
	case 3:
		m = m.faceted(inPlace)
	case 4:
		if hasNormals {
			m.clockwise()
		}
	}
	turn := pick(r, vmath.NoRotation, vmath.AxisAngle(randomVector(r).Normalize(), 6*r.Float64()))
	return m.placed(turn, pick(r, 1, math.Pow(10, 7*r.Float64()-2)), pick(r, vmath.Vec3{}, randomVector(r).Scale(5)))
}

// A part is a column of a random draw, and what it must become.
type part struct {
	role     string
	semantic scene.Semantic
	of       source
}

func randomParts(r *rand.Rand) []part {
	packed := func(of source) source { return pick(r, of, asUnorm(of), asMisprinted(of), asBytes(of)) }
	parts := []part{{"position", scene.Position, pick(r, positions, joined(positions, always(1)))}}
	maybe := func(more ...part) bool {
		taken := r.IntN(3) > 0
		if taken {
			parts = append(parts, more...)
		}
		return taken
	}
	if maybe(part{"normal", scene.Normal, packed(pick(r, normals, joined(normals, always(0))))}) {
		maybe(part{"tangent", scene.Tangent, packed(tangents)})
	}
	maybe(part{"uv0", scene.TexCoord, uvs})
	maybe(part{"color0", scene.Color, colors})
	maybe(part{"joints", scene.Joints, jointsOf}, part{"weights", scene.Weights, weightsOf})
	r.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return parts
}

func TestRandomMeshesComeBackFromAnonymousShuffledPackedColumns(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := seeded(seed)
			parts := randomParts(r)
			m := randomModel(r, slices.ContainsFunc(parts, func(p part) bool { return p.role == "normal" }))
			var sources []source
			var semantics []scene.Semantic
			var roles []string
			for _, p := range parts {
				sources, roles = append(sources, p.of), append(roles, p.role)
				if p.semantic != scene.Position {
					semantics = append(semantics, p.semantic)
				}
			}
			o := read(t, Options{}, m.csv(r.IntN(2) == 0, anonymous(sources...)...))
			o.wantModel(t, m, semantics...)
			if t.Failed() {
				t.Logf("want %v; got %+v", roles, o.Attributes)
			}
			o.wantWarnings(t)
		})
	}
}

func TestAnyTableConvertsOrIsRefused(t *testing.T) {
	odd := func(r *rand.Rand) source {
		values := []float64{0, 1, -1, 0.5, 255, 4096, 3e38, 1e-40, math.NaN(), math.Inf(1)}[:2+r.IntN(9)]
		width := 1 + r.IntN(4)
		return func(v *vertex) []float64 {
			r := seeded(uint64((v.color[0] + v.color[1] + v.color[2] + v.color[3]) * 1e6))
			return []float64{pick(r, values...), pick(r, values...), pick(r, values...), pick(r, values...)}[:width]
		}
	}
	names := strings.Fields("POSITION NORMAL TANGENT TEXCOORD COLOR BLENDWEIGHT BLENDINDICES SV_POSITION WORLDPOS a b")
	for seed := range 4 * *seeds {
		r := seeded(seed)
		m := grid(pick(r, plane, globe), 1+r.IntN(4), 1+r.IntN(3))
		m.rows = m.rows[:len(m.rows)-r.IntN(6)]
		var texts []string
		for range 1 + r.IntN(2) {
			columns := make([]column, r.IntN(7))
			for i := range columns {
				columns[i] = column{pick(r, names...), pick(r, odd(r), odd(r), positions, clipped, normals, tangents, uvs, jointsOf, weightsOf, colors)}
			}
			texts = append(texts, m.csv(true, columns...))
		}
		options := Options{Column: map[string]string{}, Preset: pick(r, "", "unreal")}
		for range r.IntN(3) {
			options.Column[pick(r, someRoles...)] = pick(r, "none", pick(r, names...)+pick(r, "", "", ".x", ".zy", ".wwww"))
		}
		attempt(options, texts...).wantSound(t)
	}
}
