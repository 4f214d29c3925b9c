package vp8

// A macroblock is all that is decided about 16 by 16 pixels.
type macroblock struct {
	lumaMode, chromaMode uint8
	modes                [16]uint8 // of its blocks, or what its lumaMode counts as for its neighbours
	dcs                  levels
	luma                 [16]levels
	chroma               [8]levels
}

func allZero(blocks []levels) bool {
	for i := range blocks {
		if blocks[i].end > 0 {
			return false
		}
	}
	return true
}

// isEmpty says that it is written as a flag, without tokens.
func (m *macroblock) isEmpty() bool {
	return m.dcs.end == 0 && allZero(m.luma[:]) && allZero(m.chroma[:])
}

// A site is a macroblock with its neighbours, which are empty outside the picture.
type site struct {
	*macroblock
	above, left *macroblock
	x, y        int // in macroblocks
}

func (e *encoder) siteAt(x, y int) site {
	at := y*e.columns + x
	s := site{&e.macroblocks[at], &e.outside, &e.outside, x, y}
	if y > 0 {
		s.above = &e.macroblocks[at-e.columns]
	}
	if x > 0 {
		s.left = &e.macroblocks[at-1]
	}
	return s
}

// around returns the macroblocks that have the luma blocks above one and to its left, and their numbers there.
func (s *site) around(own *macroblock, i int) (above *macroblock, a int, left *macroblock, l int) {
	above, left = own, own
	if i < 4 {
		above = s.above
	}
	if i&3 == 0 {
		left = s.left
	}
	return above, (i + 12) & 15, left, i&12 | (i+3)&3
}

func (s *site) lumaContext(own *macroblock, i int) uint8 {
	above, a, left, l := s.around(own, i)
	return above.luma[a].used() + left.luma[l].used()
}

func (s *site) chromaContext(own *[8]levels, i int) uint8 {
	above, left := own, own
	if i&2 == 0 {
		above = &s.above.chroma
	}
	if i&1 == 0 {
		left = &s.left.chroma
	}
	return above[i^2].used() + left[i^1].used()
}

// dcContexts has whether the last DCs of each column and of the row were used. Macroblocks without leave it alone.
type dcContexts struct {
	above []uint8
	left  uint8
}

func (c *dcContexts) at(s *site) uint8 {
	if s.x == 0 {
		c.left = 0
	}
	return c.above[s.x] + c.left
}

func (c *dcContexts) pass(s *site) {
	if s.lumaMode != modeBlocks {
		c.above[s.x], c.left = s.dcs.used(), s.dcs.used()
	}
}

func (e *encoder) decideChroma(s *site) {
	var source, prediction, chosen [8]block
	var trial [8]levels
	var coefficients block
	e.source[1].load(source[:4], 8*s.x, 8*s.y, 2)
	e.source[2].load(source[4:], 8*s.x, 8*s.y, 2)
	best := int64(never)
	for mode := range wholeModes {
		e.decoded[1].predictWhole(prediction[:4], 8*s.x, 8*s.y, 2, mode)
		e.decoded[2].predictWhole(prediction[4:], 8*s.x, 8*s.y, 2, mode)
		score := e.chroma.price * int64(rateOfPath(chromaPaths[mode], chromaChances))
		for i := 0; i < len(trial) && score < best; i++ {
			forwardDCT(&coefficients, &source[i], &prediction[i])
			score += e.chroma.quantize(&trial[i], &coefficients, s.chromaContext(&trial, i))
		}
		if score < best {
			best, chosen, s.chroma, s.chromaMode = score, prediction, trial, uint8(mode)
		}
		if mode == modeMean && source == prediction { // as in a grey picture
			break
		}
	}
	for i := range chosen {
		e.chroma.reconstruct(&chosen[i], &s.chroma[i], 0)
		e.decoded[1+i/4].store(&chosen[i], 8*s.x+i&1*4, 8*s.y+i&2*2)
		e.counts.add(&s.chroma[i], kindChroma, s.chromaContext(&s.chroma, i))
	}
}

func (e *encoder) decideLuma(s *site, dcContext uint8) {
	var source, pixels [16]block
	e.source[0].load(source[:], 16*s.x, 16*s.y, 4)
	score := e.tryWhole(s, &source, &pixels, dcContext)
	if e.modeBudget > 0 && e.tryBlocks(s, &source, score) {
		return
	}
	var dcs block
	e.dcs.restore(&dcs, &s.dcs)
	hadamard(&dcs, 3, 3)
	for i := range pixels {
		e.ac.reconstruct(&pixels[i], &s.luma[i], dcs[i])
		e.decoded[0].store(&pixels[i], 16*s.x+i&3*4, 16*s.y+i&12)
		s.modes[i] = s.lumaMode
	}
}

// tryWhole gives the site the closest prediction of all its luma at once, and returns that with its score.
func (e *encoder) tryWhole(s *site, source, prediction *[16]block, dcContext uint8) int64 {
	var trial [16]block
	miss, score := int64(never), int64(0)
	for mode := range wholeModes {
		e.decoded[0].predictWhole(trial[:], 16*s.x, 16*s.y, 4, mode)
		price := e.ac.price * int64(rateOfPath(lumaPaths[mode], lumaChances))
		if own := price + pixelScore*int64(squaredError(source[:], trial[:])); own < miss {
			miss, score, *prediction, s.lumaMode = own, price, trial, uint8(mode)
		}
	}
	var coefficients, dcs block
	for i := range source {
		forwardDCT(&coefficients, &source[i], &prediction[i])
		dcs[i] = coefficients[0]
		score += e.ac.quantize(&s.luma[i], &coefficients, s.lumaContext(s.macroblock, i))
	}
	hadamard(&dcs, 1, 1)
	score += e.dcs.quantize(&s.dcs, &dcs, dcContext)
	if empty := miss + e.emptyPrice; empty <= score && allZero(s.chroma[:]) {
		s.dcs, s.luma = levels{}, [16]levels{}
		return empty
	}
	return score
}

// Of the modes whose predictions of a block come closest, so many are coded on trial. All ten would gain 0.04 dB.
const blockTrials = 3

// takeLeast returns the place of the least score, and puts that one out of the running.
func takeLeast(scores []int64) int {
	least := 0
	for i, score := range scores {
		if score < scores[least] {
			least = i
		}
	}
	scores[least] = never
	return least
}

// tryBlocks predicts each block of luma on its own, and gives the site the result if that beats a score.
// It writes the decoded pixels as it goes.
func (e *encoder) tryBlocks(s *site, source *[16]block, toBeat int64) bool {
	trial := macroblock{lumaMode: modeBlocks, chromaMode: s.chromaMode, chroma: s.chroma}
	total := e.luma.price * int64(rateOfPath(lumaPaths[modeBlocks], lumaChances))
	spent := 0
	for i := range source {
		above, a, left, l := s.around(&trial, i)
		rates := &e.modeRates[above.modes[a]][left.modes[l]]
		total += e.tryBlock(&trial, i, &source[i], rates, s.lumaContext(&trial, i), 16*s.x+i&3*4, 16*s.y+i&12)
		// The blocks to come will need half a bit each, at least.
		if spent += int(rates[trial.modes[i]]); total+int64(15-i)*e.luma.price*oneBit/2 >= toBeat {
			return false
		}
	}
	*s.macroblock = trial
	e.modeBudget -= int64(spent)
	return true
}

func (e *encoder) tryBlock(m *macroblock, i int, source *block, rates *[blockModes]int32, context uint8, x, y int) int64 {
	var misses [blockModes]int64
	var prediction, coefficients, chosen block
	var trial levels
	colors, q := &e.colors, e.luma
	e.decoded[0].mix(colors, x, y)
	for mode := range misses {
		// Levels will mend much of the miss, and nothing of the mode's rate.
		misses[mode] = pixelScore*int64(colors.miss(source, mode)) + 3*q.price*int64(rates[mode])
	}
	best := int64(never)
	for range blockTrials {
		mode := takeLeast(misses[:])
		score := q.price * int64(rates[mode])
		if score >= best {
			continue
		}
		colors.paint(&prediction, mode)
		forwardDCT(&coefficients, source, &prediction)
		if score += q.quantize(&trial, &coefficients, context); score < best {
			best, chosen, m.luma[i], m.modes[i] = score, prediction, trial, uint8(mode)
		}
	}
	q.reconstruct(&chosen, &m.luma[i], 0)
	e.decoded[0].store(&chosen, x, y)
	return best
}
