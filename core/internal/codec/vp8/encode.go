package vp8

import "image"

type encoder struct {
	options       Options
	width, height int
	columns, rows int // of macroblocks
	macroblocks   []macroblock
	outside       macroblock
	// source and decoded have Y, U and V; the decoded pixels are as before the loop filter, which prediction ignores.
	source, decoded [3]*plane

	index, chromaOffset   int // of the quantizers' steps
	ac, dcs, chroma, luma *quantizer
	counts                tally
	modeRates             [blockModes][blockModes][blockModes]int32
	modeBudget            int64 // the rate that modes of single blocks may still take
	empty, full           int64 // macroblocks so far
	emptyPrice            int64 // of an empty macroblock's flag, less that of a full one's
	colors                palette
}

// indexFor returns the quantizer that gives about the fidelity that libwebp has at a quality.
func indexFor(quality int) int {
	indices := [...]int{127, 75, 62, 52, 45, 38, 33, 28, 19, 9, 0} // at 0, 10, 20 and so on
	quality = min(max(quality, 0), 100)
	low := min(quality/10, 9)
	return indices[low] + (indices[low+1]-indices[low])*(quality-10*low)/10
}

func newEncoder(width, height int, options Options) *encoder {
	e := &encoder{options: options, width: width, height: height, columns: (width + 15) / 16, rows: (height + 15) / 16}
	e.macroblocks = make([]macroblock, e.columns*e.rows)
	for i, side := range [3]int{16, 8, 8} {
		e.source[i], e.decoded[i] = newPlane(side*e.columns, side*e.rows), newPlane(side*e.columns, side*e.rows)
	}
	for above := range e.modeRates {
		for left := range e.modeRates[above] {
			for mode, path := range blockPaths {
				e.modeRates[above][left][mode] = int32(rateOfPath(path, blockModeChances[above][left][:]))
			}
		}
	}

	// One sample of chroma colours four pixels, so it gets finer steps, and its errors weigh more.
	e.index = indexFor(options.Quality)
	e.chromaOffset = -min((e.index+4)*2/5, 15, e.index)
	dc, ac := int(dcSteps[e.index]), int(acSteps[e.index])
	// A bit is worth a fourteenth of a squared step; in pixels, a step is half as large.
	price := int64(ac*ac) * pixelScore / 4 / 14 / oneBit
	even := func(weight int64) func(int) int64 { return func(int) int64 { return weight } }
	e.luma, e.ac = newQuantizer(kindLuma, dc, ac, price, even(fullWeight)), newQuantizer(kindAC, dc, ac, price, even(fullWeight))
	e.dcs = newQuantizer(kindDCs, 2*dc, max(ac*155/100, 8), price, even(fullWeight/4))
	dc, ac = min(int(dcSteps[e.index+e.chromaOffset]), 132), int(acSteps[e.index+e.chromaOffset])
	e.chroma = newQuantizer(kindChroma, dc, ac, price, func(place int) int64 {
		// About what is left of each frequency's power, in 16ths, when a decoder enlarges chroma.
		left := [4]int64{16, 14, 12, 9}
		return 4 * fullWeight * left[place&3] * left[place>>2] / 256
	})
	return e
}

// sweep decides something for every macroblock, and now and then brings the prices up to date.
func (e *encoder) sweep(quantizers []*quantizer, startRow func(y int), decide func(*site)) {
	done, due := 0, 0
	for y := range e.rows {
		startRow(y)
		for x := range e.columns {
			if done == due {
				chances := e.counts.expected()
				for _, q := range quantizers {
					q.plan(chances)
				}
				chance := chanceOf(e.full+1, e.empty+1)
				e.emptyPrice = e.luma.price * int64(rateOf(true, chance)-rateOf(false, chance))
				due += min(16+done/4, 512)
			}
			s := e.siteAt(x, y)
			decide(&s)
			done++
		}
	}
}

// decide chooses all chroma first, since luma may make up for its errors.
func (e *encoder) decide(pixels *image.NRGBA) {
	report := func(from, share float64, y int) {
		if e.options.OnProgress != nil {
			e.options.OnProgress(from + share*float64(y)/float64(e.rows))
		}
	}
	e.splitChroma(pixels)
	e.sweep([]*quantizer{e.chroma}, func(y int) { report(0, 0.25, y) }, e.decideChroma)

	// The modes must fit the first partition. A macroblock takes up to about 8 bits there besides those of its blocks.
	allowance := max(maxFirstPartition*8*oneBit*15/16/int64(len(e.macroblocks))-8*oneBit, 0)
	contexts := dcContexts{above: make([]uint8, e.columns)}
	startRow := func(y int) {
		report(0.25, 0.75, y)
		for row := range 16 {
			e.splitLuma(pixels, 16*y+row)
		}
		if luma := e.decoded[0]; y > 0 { // The last macroblock sees the last pixel above it repeated to the right.
			end := luma.pixels[luma.at(luma.width-1, 16*y-1):]
			end[1], end[2], end[3], end[4] = end[0], end[0], end[0], end[0]
		}
	}
	e.sweep([]*quantizer{e.ac, e.dcs, e.luma}, startRow, func(s *site) {
		e.modeBudget += allowance
		context := contexts.at(s)
		e.decideLuma(s, context)
		contexts.pass(s)
		if s.isEmpty() {
			e.empty++
		} else {
			e.full++
			s.eachLuma(context, e.counts.add)
		}
	})
}
