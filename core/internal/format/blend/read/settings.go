package read

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/modifier"
)

// This file turns the stored settings of each kind of modifier into a pass. The names that approximate is given are
// the labels in Blender's panels.

func (s *step) mirrors() []modifier.Modifier {
	const flipU, flipV, axisX, swapGroups, noMerge, bisectX, flipBisectX, perTile = 1 << 1, 1 << 2, 1 << 3, 1 << 6, 1 << 7, 1 << 8, 1 << 11, 1 << 14
	mirror := modifier.Mirror{
		Frame: s.placeOf("mirror_ob"), Merge: !s.Flag("flag", noMerge), MergeDistance: s.Float("tolerance"), BisectDistance: s.Float("tolerance"),
		FlipUV: [2]bool{s.Flag("flag", flipU), s.Flag("flag", flipV)}, PerTile: s.Flag("flag", perTile), SwapGroups: s.Flag("flag", swapGroups),
	}
	if s.Has("bisect_threshold") {
		mirror.BisectDistance = s.Float("bisect_threshold")
	}
	s.Floats("uv_offset", mirror.FlipOffset[:])
	s.Floats("uv_offset_copy", mirror.Offset[:])
	var mirrors []modifier.Modifier
	for axis := range 3 {
		if s.Flag("flag", axisX<<axis) {
			mirror.Axis, mirror.Bisect, mirror.FlipBisect = axis, s.Flag("flag", bisectX<<axis), s.Flag("flag", flipBisectX<<axis)
			mirrors = append(mirrors, mirror)
		}
	}
	return mirrors
}

func (s *step) array() modifier.Modifier {
	const fixedCount, fitCurve = 0, 2
	const constant, relative, byObject = 1, 2, 4
	array := modifier.Array{
		Length: s.Float("length"), Step: vmath.Identity, Merge: s.Flag("flags", 1), MergeEnds: s.Flag("flags", 2), MergeDistance: s.Float("merge_dist"),
		StartCap: s.capOf("start_cap"), EndCap: s.capOf("end_cap"),
	}
	if s.Int("fit_type") == fixedCount {
		array.Count = max(s.Int("count"), 1)
	}
	s.approximate(s.Int("fit_type") == fitCurve && s.Ref("curve_ob").Exists(), "Fit Curve")
	if s.Flag("offset_type", constant) {
		array.Constant = vectorOf(s.Struct, "offset")
	}
	if s.Flag("offset_type", relative) {
		array.Relative = vectorOf(s.Struct, "scale")
	}
	if s.Flag("offset_type", byObject) {
		array.Step = s.placeOf("offset_ob")
	}
	s.Floats("uv_offset", array.UVStep[:])
	return array
}

func (s *step) subdivision() modifier.Modifier {
	const smoothUVs, creases, customNormals, notToLimit = 1 << 3, 1 << 4, 1 << 5, 1 << 6
	subdivide := s.surface(s.Int("levels"))
	subdivide.Simple, subdivide.ToLimit = s.Int("subdivType") == 1, !s.Flag("flags", notToLimit)
	subdivide.Creases, subdivide.CustomNormals = s.Flag("flags", creases) || s.File().Version < 280, s.Flag("flags", customNormals)
	if !s.Has("uv_smooth") && s.Flag("flags", smoothUVs) {
		subdivide.UVs = modifier.KeepCorners
	}
	return subdivide
}

func (s *step) multires() modifier.Modifier {
	s.approximate(s.Int("lvl") > 0, "Sculpt")
	return s.surface(s.Int("lvl"))
}

func (s *step) surface(levels int) modifier.Subdivide {
	const usualQuality, simplifies = 3, 1 << 24
	if render := s.stage.Sub("r"); render.Flag("mode", simplifies) {
		levels = min(levels, render.Int("simplify_subsurf"))
	}
	subdivide := modifier.Subdivide{
		Levels: levels, ToLimit: true, Quality: usualQuality, Creases: true, KeepCorners: s.Int("boundary_smooth") == 1, UVs: modifier.UVSmoothing(s.Int("uv_smooth")),
	}
	if s.Has("quality") {
		subdivide.Quality = s.Int("quality")
	}
	return subdivide
}

func (s *step) solidify() modifier.Modifier {
	const rim, even, fineNormals, inverted, flip, onlyRim, angleClamp = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 5, 1 << 6, 1 << 7
	isComplex := s.Int("mode") == 1
	s.approximate(isComplex, "Complex")
	s.approximate(s.Flag("flag", angleClamp) && s.Float("offset_clamp") > 0, "Angle Clamp")
	s.approximate(s.Float("bevel_convex") != 0, "Bevel Convex")
	s.approximate(s.Text("shell_defgrp_name")+s.Text("rim_defgrp_name") != "", "Output Vertex Groups")
	return modifier.Solidify{
		Thickness: s.Float("offset"), Offset: s.Float("offset_fac"), Even: s.Flag("flag", even) || isComplex, FineNormals: s.Flag("flag", fineNormals),
		Rim: s.Flag("flag", rim), OnlyRim: s.Flag("flag", onlyRim), Flip: s.Flag("flag", flip), Clamp: s.Float("offset_clamp"),
		Group: s.group("flag", inverted), LeastShare: s.Float("offset_fac_vg"),
		ShellMaterial: int32(s.Int("mat_ofs")), RimMaterial: int32(s.Int("mat_ofs_rim")), LastMaterial: int32(s.data.Int("totcol") - 1),
		InnerCrease: float32(s.Float("crease_inner")), OuterCrease: float32(s.Float("crease_outer")), RimCrease: float32(s.Float("crease_rim")),
	}
}

func (s *step) bevel() modifier.Modifier {
	const pointsOnly, inverted, mayOverlap, noSlide, harden = 1 << 1, 1 << 2, 1 << 13, 1 << 14, 1 << 15
	const byAngle, byWeight, byGroup = 1 << 3, 1 << 4, 1 << 5
	const mostSegments = 1000 // as in Blender
	bevel := modifier.Bevel{
		Amount: s.Float("value"), Measure: modifier.Measure(s.Int("val_flags")), Segments: max(1, min(s.Int("res"), mostSegments)), Profile: 0.5, Material: -1,
		PointsOnly: s.Flag("flags", pointsOnly), ByWeight: s.Flag("lim_flags", byWeight),
		Clamp: !s.Flag("flags", mayOverlap), Slide: !s.Flag("flags", noSlide), HardenNormals: s.Flag("flags", harden),
	}
	if s.Has("affect_type") {
		bevel.PointsOnly = s.Int("affect_type") == 0
	}
	if s.Has("profile") {
		bevel.Profile = s.Float("profile")
	}
	if s.Has("mat") {
		bevel.Material = int32(s.Int("mat"))
	}
	if s.Flag("lim_flags", byAngle) {
		bevel.Angle = max(angleOf(s.Struct, "bevel_angle"), 1e-4)
	}
	if s.Flag("lim_flags", byGroup) {
		bevel.Group = s.group("flags", inverted)
	}
	s.approximate(s.Int("profile_type") != 0, "Custom Profile")
	s.approximate(s.Int("miter_inner") != 0 || s.Int("miter_outer") != 0, "Miter")
	s.approximate(s.Int("vmesh_method") != 0, "Cutoff")
	s.approximate(bevel.PointsOnly && bevel.ByWeight, "Weight")
	return bevel
}

func (s *step) edgeSplit() modifier.Modifier {
	const byAngle, byMark = 1 << 1, 1 << 2
	split := modifier.EdgeSplit{Angle: math.Pi, Sharp: s.Flag("flags", byMark)}
	if s.Flag("flags", byAngle) {
		split.Angle = angleOf(s.Struct, "split_angle")
	}
	return split
}

func (s *step) weightedNormal() modifier.Modifier {
	const byArea, byAngle = 0, 1
	const keepSharp, inverted, faceInfluence = 1, 1 << 1, 1 << 2
	s.approximate(s.Flag("flag", faceInfluence), "Face Influence")
	return modifier.WeightedNormal{
		ByArea: s.Int("mode") != byAngle, ByAngle: s.Int("mode") != byArea, Weight: s.Int("weight"), Threshold: s.Float("thresh"),
		KeepSharp: s.Flag("flag", keepSharp), Group: s.group("flag", inverted),
	}
}
