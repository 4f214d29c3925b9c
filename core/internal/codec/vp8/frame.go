package vp8

import "encoding/binary"

const maxFirstPartition = 1<<19 - 1

type visitor func(l *levels, kind int, context uint8)

func (s *site) eachLuma(dcContext uint8, visit visitor) {
	kind := kindLuma
	if s.lumaMode != modeBlocks {
		kind = kindAC
		visit(&s.dcs, kindDCs, dcContext)
	}
	for i := range s.luma {
		visit(&s.luma[i], kind, s.lumaContext(s.macroblock, i))
	}
}

// eachBlock visits the blocks of a row that have tokens, in the order in which they are written.
func (e *encoder) eachBlock(y int, contexts *dcContexts, visit visitor) {
	for x := range e.columns {
		s := e.siteAt(x, y)
		if context := contexts.at(&s); !s.isEmpty() {
			s.eachLuma(context, visit)
			for i := range s.chroma {
				visit(&s.chroma[i], kindChroma, s.chromaContext(&s.chroma, i))
			}
		}
		contexts.pass(&s)
	}
}

// frame returns the key frame (section 9), or nil if its modes do not fit.
func (e *encoder) frame(filterLevel int) []byte {
	var counts tally
	contexts := dcContexts{above: make([]uint8, e.columns)}
	for y := range e.rows {
		e.eachBlock(y, &contexts, counts.add)
	}
	chances := counts.final()

	// A partition holds 16 MB.
	splits := 0
	if len(e.macroblocks) > 1<<15 {
		splits = 3
	}
	partitions := make([]*boolWriter, 1<<splits)
	for i := range partitions {
		partitions[i] = newBoolWriter()
	}
	clear(contexts.above)
	for y := range e.rows {
		w := partitions[y%len(partitions)]
		e.eachBlock(y, &contexts, func(l *levels, kind int, context uint8) { w.write(l, kind, context, chances) })
	}

	first := e.firstPartition(filterLevel, splits, &counts, chances)
	if len(first) > maxFirstPartition {
		return nil
	}
	const shown = 1 << 4
	frame := append(appendUint24(nil, shown|len(first)<<5), 0x9d, 0x01, 0x2a)
	frame = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(frame, uint16(e.width)), uint16(e.height))
	frame = append(frame, first...)
	for i, w := range partitions {
		if len(w.finish()) >= 1<<24 {
			return nil
		} else if i < len(partitions)-1 {
			frame = appendUint24(frame, len(w.data))
		}
	}
	for _, w := range partitions {
		frame = append(frame, w.data...)
	}
	return frame
}

func appendUint24(data []byte, value int) []byte {
	return append(data, byte(value), byte(value>>8), byte(value>>16))
}

// firstPartition has the header (section 19.2) and the modes.
func (e *encoder) firstPartition(filterLevel, splits int, counts *tally, chances *tokenChances) []byte {
	w := newBoolWriter()
	w.number(0, 4) // The usual colour space, with clamping, no segments, and the normal loop filter.
	w.number(filterLevel, 6)
	w.number(0, 4) // The filter has its full reach, and is the same for all modes.
	w.number(splits, 2)
	w.number(e.index, 7)
	for _, offset := range [5]int{3: e.chromaOffset, 4: e.chromaOffset} {
		w.offset(offset)
	}
	w.number(0, 1) // No later frame needs the chances.
	counts.each(func(_, _ int64, in func(*tokenChances) *uint8) {
		replaced := *in(chances) != *in(&defaultChances)
		if w.put(replaced, *in(&keepChances)); replaced {
			w.number(int(*in(chances)), 8)
		}
	})
	fullChance := chanceOf(e.full, e.empty)
	w.number(1, 1) // Macroblocks say whether they are empty.
	w.number(int(fullChance), 8)
	for y := range e.rows {
		for x := range e.columns {
			s := e.siteAt(x, y)
			w.put(s.isEmpty(), fullChance)
			s.writeModes(w)
		}
	}
	return w.finish()
}

func (s *site) writeModes(w *boolWriter) {
	w.follow(lumaPaths[s.lumaMode], lumaChances)
	for i := 0; i < len(s.modes) && s.lumaMode == modeBlocks; i++ {
		above, a, left, l := s.around(s.macroblock, i)
		w.follow(blockPaths[s.modes[i]], blockModeChances[above.modes[a]][left.modes[l]][:])
	}
	w.follow(chromaPaths[s.chromaMode], chromaChances)
}

// filterLevel is how strongly a decoder smooths the edges of blocks.
func (e *encoder) filterLevel() int { return min(int(acSteps[e.index])/3, 63) }
