package vp8

// The kinds of block, each with its own chances (section 13.3).
const (
	kindAC  = iota // luma whose DC is in the next kind
	kindDCs        // the DCs of a macroblock's luma
	kindChroma
	kindLuma
)

var (
	zigzag = [16]uint8{0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15}
	bands  = [17]uint8{0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7, 0}
)

// levels are the quantized coefficients of a block, in zigzag order.
type levels struct {
	values [16]int16
	end    uint8 // all from here on are zero; 0 if all are
}

// used is what a block adds to the context of its neighbours.
func (l *levels) used() uint8 { return min(l.end, 1) }

func firstOf(kind int) int {
	if kind == kindAC {
		return 1
	}
	return 0
}

const maxLevel = 2047

// A token stands for the levels from `least` up; further bits with fixed chances tell which (section 13.2).
// Its path leaves out the first branch, which says whether the block goes on.
type token struct {
	least int
	path  []branch
	extra []uint8
}

var tokens = [...]token{
	{0, path("1-"), nil},
	{1, path("1+2-"), nil},
	{2, path("1+2+3-4-"), nil},
	{3, path("1+2+3-4+5-"), nil},
	{4, path("1+2+3-4+5+"), nil},
	{5, path("1+2+3+6-7-"), []uint8{159}},
	{7, path("1+2+3+6-7+"), []uint8{165, 145}},
	{11, path("1+2+3+6+8-9-"), []uint8{173, 148, 140}},
	{19, path("1+2+3+6+8-9+"), []uint8{176, 155, 140, 135}},
	{35, path("1+2+3+6+8+a-"), []uint8{180, 157, 141, 134, 130}},
	{67, path("1+2+3+6+8+a+"), []uint8{254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129}},
}

// A spelling is the token of a level, and the rate of its further bits and its sign.
type spelling struct {
	token uint8
	rate  uint16
}

var spellings = func() (table [maxLevel + 1]spelling) {
	at := 0
	for level := 1; level <= maxLevel; level++ {
		if at+1 < len(tokens) && level == tokens[at+1].least {
			at++
		}
		rate := oneBit
		for i, chance := range tokens[at].extra {
			rate += rateOf(tokens[at].extraBit(level, i), chance)
		}
		table[level] = spelling{uint8(at), uint16(rate)}
	}
	return table
}()

func (t *token) extraBit(level, i int) bool { return (level-t.least)>>(len(t.extra)-1-i)&1 == 1 }

// A tally counts how often each branch is taken.
type tally [4][8][3][2 * 11]uint32

// add and write go through a block alike. After a zero, a block cannot end.
func (t *tally) add(l *levels, kind int, context uint8) {
	at, mayEnd := firstOf(kind), true
	for ; at < int(l.end); at++ {
		counts, level := &t[kind][bands[at]][context], max(l.values[at], -l.values[at])
		if mayEnd {
			counts[1]++
		}
		for _, b := range tokens[spellings[level].token].path {
			counts[b]++
		}
		context, mayEnd = uint8(min(level, 2)), level > 0
	}
	if at < 16 {
		t[kind][bands[at]][context][0]++
	}
}

func (w *boolWriter) write(l *levels, kind int, context uint8, all *tokenChances) {
	at, mayEnd := firstOf(kind), true
	for ; at < int(l.end); at++ {
		chances, level := &all[kind][bands[at]][context], max(l.values[at], -l.values[at])
		if mayEnd {
			w.put(true, chances[0])
		}
		t := &tokens[spellings[level].token]
		w.follow(t.path, chances[:])
		for i, chance := range t.extra {
			w.put(t.extraBit(int(level), i), chance)
		}
		if context, mayEnd = uint8(min(level, 2)), level > 0; mayEnd {
			w.put(l.values[at] < 0, 128)
		}
	}
	if at < 16 {
		w.put(false, all[kind][bands[at]][context][0])
	}
}

func chanceOf(zeros, ones int64) uint8 {
	all := max(zeros+ones, 1)
	return uint8(min(max((256*zeros+all/2)/all, 1), 255))
}

// each visits the counts of every decision, with the place of its chance.
func (t *tally) each(visit func(zeros, ones int64, in func(*tokenChances) *uint8)) {
	var kind, band, context, node int
	in := func(c *tokenChances) *uint8 { return &c[kind][band][context][node] }
	for kind = range t {
		for band = range t[kind] {
			for context = range t[kind][band] {
				for node = range 11 {
					counts := t[kind][band][context][2*node:]
					visit(int64(counts[0]), int64(counts[1]), in)
				}
			}
		}
	}
}

// final returns the chances to write: those counted, where they save more than it takes to state them.
func (t *tally) final() *tokenChances {
	chances := defaultChances
	t.each(func(zeros, ones int64, in func(*tokenChances) *uint8) {
		rate := func(chance uint8) int64 { return zeros*int64(rateOf(false, chance)) + ones*int64(rateOf(true, chance)) }
		keep, counted := *in(&keepChances), chanceOf(zeros, ones)
		if rate(*in(&chances))-rate(counted) > int64(8*oneBit+rateOf(true, keep)-rateOf(false, keep)) {
			*in(&chances) = counted
		}
	})
	return &chances
}

// expected returns the chances to plan with, which start as the defaults and follow the counts as those grow.
func (t *tally) expected() *tokenChances {
	const trust = 16 // The defaults count as so many decisions.
	chances := defaultChances
	t.each(func(zeros, ones int64, in func(*tokenChances) *uint8) {
		prior := int64(*in(&chances))
		*in(&chances) = chanceOf(256*zeros+trust*prior, 256*ones+trust*(256-prior))
	})
	return &chances
}
