// Package simplify takes triangles out of a scene by collapsing edges, those first whose loss shows least.
//
// A collapse merges a point into a neighbour, so every vertex that remains has UVs, weights and morphs that
// someone made. Afterwards the points are nudged to where the new surface fits the old one best.
package simplify

import (
	"strconv"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	codeSimplified diag.Code = "simplified"
	codeStopped    diag.Code = "simplify-stopped"
	codeNotLines   diag.Code = "simplify-skipped"
)

// Result says what became of a scene. Geometry that several nodes show counts once.
type Result struct {
	Before, After int // triangles
	// Error is how far, in metres, the original, at its vertices and the middles of its triangles, lies from the new surface at most.
	Error float64
}

// Scene keeps about `ratio` of the triangles of a repaired scene.
func Scene(s *scene.Scene, ratio float64, log *diag.Log) Result {
	if ratio >= 1 {
		return Result{}
	}
	for _, m := range s.Meshes() {
		for _, p := range m.Primitives {
			if p.Mode != scene.Triangles {
				log.WarnAbout(codeNotLines, 1, m.Name, "The points and lines of {} are all kept, as %v takes out only triangles.", diag.Flag("simplify"))
			}
		}
	}
	parts := partsOf(s)
	if len(parts) == 0 {
		return Result{}
	}
	surface := newSurface(parts, ratio)
	c := newCollapser(surface, ratio)
	c.run(log)
	surface.fit()
	result := Result{Before: c.before, After: c.stored, Error: surface.greatestDistance() * surface.unit}
	surface.store()

	metres, _ := strconv.ParseFloat(strconv.FormatFloat(result.Error, 'g', 2, 64), 64)
	log.Note(codeSimplified, "Simplified from %d to %d triangles, with an error of up to %v m.", result.Before, result.After, metres)
	if asked := ratio * float64(result.Before); float64(result.After) > 1.05*(asked+2) {
		log.Warn(codeStopped, 1, "%d triangles remain where %d were asked for, as the rest hold seams, borders or the shape of small parts. A lower %v allows more damage.",
			result.After, int(asked), diag.Flag("simplify"))
	}
	return result
}
