package vp8

// A score is squared error plus what the bits are worth. An error of 1 in one pixel scores pixelScore.
const pixelScore = 4 << (2 * fineBits) * fullWeight

// fullWeight is that of an error in a coefficient whose every bit shows.
const fullWeight = 64

// A quantizer chooses the levels of one kind of block.
type quantizer struct {
	kind, first int
	// By place in zigzag order:
	steps   [16]int64 // with fineBits
	inverse [16]int64 // 2^32 / step
	weights [16]int64
	price   int64 // the score of one unit of rate
	// prices are by place and context.
	prices [17][3]tokenPrices
}

type tokenPrices struct {
	// token includes the word that the block goes on, where it could end after the last coefficient.
	token     [16]int64
	end, goOn int64
}

func newQuantizer(kind, dcStep, acStep int, price int64, weightOf func(place int) int64) *quantizer {
	q := &quantizer{kind: kind, first: firstOf(kind), price: price}
	for at, place := range zigzag {
		q.steps[at], q.weights[at] = int64(acStep)<<fineBits, weightOf(int(place))
		if at == 0 {
			q.steps[at] = int64(dcStep) << fineBits
		}
		q.inverse[at] = 1<<32/q.steps[at] + 1
	}
	return q
}

func (q *quantizer) plan(all *tokenChances) {
	for at := range 16 {
		for context := range 3 {
			chances, p := all[q.kind][bands[at]][context][:], &q.prices[at][context]
			p.end, p.goOn = q.price*int64(rateOf(false, chances[0])), q.price*int64(rateOf(true, chances[0]))
			for i := range tokens {
				if p.token[i] = q.price * int64(rateOfPath(tokens[i].path, chances)); context > 0 {
					p.token[i] += p.goOn
				}
			}
		}
	}
}

const never = 1 << 60

// quantize finds the levels of the least score, and returns that. Each coefficient is rounded either to its
// nearest level or to the next towards zero, and since a level is the context of the next, the best way through is
// found as in a trellis.
func (q *quantizer) quantize(out *levels, coefficients *block, context uint8) int64 {
	var sizes, nearest [16]int64
	var dropped int64 // the score of all coefficients as zeros; the scores below are relative to it
	last := -1
	for at := q.first; at < 16; at++ {
		size := int64(coefficients[zigzag[at]&15])
		size = size ^ size>>63 - size>>63
		sizes[at] = size
		dropped += size * size * q.weights[at]
		if 2*size > q.steps[at] {
			last, nearest[at] = at, min((size*q.inverse[at]+1<<31)>>32, maxLevel)
		}
	}
	*out = levels{}
	start := &q.prices[q.first][context]
	if last < 0 {
		return dropped + start.end
	}

	// The two ways that reach a place: by its nearest level, and by the lower one.
	near, low := int64(0), int64(never)
	nearPrices, lowPrices := start, start
	if context == 0 {
		near = start.goOn
	}
	var afterLow uint // bit 2 × place + way: the way before it was the lower one
	best, bestEnd, bestWay := start.end, 0, uint(0)
	for at := q.first; at <= last; at++ {
		at &= 15
		level, step, weight, following := nearest[at], q.steps[at], q.weights[at], &q.prices[at+1]
		oldNear, oldLow, oldNearPrices, oldLowPrices := near, low, nearPrices, lowPrices
		low = never
		for way := uint(0); way < 2 && level >= 0; way, level = way+1, level-1 {
			s := spellings[level&maxLevel]
			score := oldNear + oldNearPrices.token[s.token&15]
			if other := oldLow + oldLowPrices.token[s.token&15]; other < score {
				score, afterLow = other, afterLow|1<<(2*uint(at)+way)
			}
			prices := &following[min(level, 2)]
			if level > 0 {
				score += int64(s.rate)*q.price + level*step*(level*step-2*sizes[at])*weight
				if score+prices.end < best {
					best, bestEnd, bestWay = score+prices.end, at+1, way
				}
			}
			if way == 0 {
				near, nearPrices = score, prices
			} else {
				low, lowPrices = score, prices
			}
		}
	}
	out.end = uint8(bestEnd)
	for at, way := bestEnd-1, bestWay; at >= q.first; at-- {
		if out.values[at] = int16(nearest[at]) - int16(way); coefficients[zigzag[at]] < 0 {
			out.values[at] = -out.values[at]
		}
		way = afterLow >> (2*uint(at) + way) & 1
	}
	return dropped + best
}

// restore gives the coefficients that a decoder has.
func (q *quantizer) restore(out *block, l *levels) {
	*out = block{}
	for at := q.first; at < int(l.end); at++ {
		out[zigzag[at]] = int32(l.values[at]) * int32(q.steps[at]>>fineBits)
	}
}

// reconstruct adds the residue of levels to a prediction.
func (q *quantizer) reconstruct(pixels *block, l *levels, dc int32) {
	if l.end > 0 || dc != 0 {
		var coefficients block
		q.restore(&coefficients, l)
		coefficients[0] += dc
		addInverseDCT(pixels, &coefficients)
	}
}
