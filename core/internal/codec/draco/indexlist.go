package draco

// readIndexList reads the triangles of a sequential mesh, which keeps the order of its vertices.
func (d *decoder) readIndexList() {
	corners, points := 3*d.count(), d.count()
	d.mesh.Points = points
	switch d.byte() {
	case 0:
		d.readIndexSteps(corners)
	case 1:
		d.readPlainIndices(corners)
	default:
		d.damaged(partTriangles)
	}
	for _, index := range d.mesh.Indices {
		if index >= uint32(points) {
			d.damaged(partTriangles)
			return
		}
	}
}

// readIndexSteps reads each index as its distance from the last, with the sign in the lowest bit.
func (d *decoder) readIndexSteps(corners int) {
	steps := d.readNumbers(corners, 1)
	if !d.afford(corners, 4) {
		return
	}
	d.mesh.Indices = make([]uint32, corners)
	var index uint32
	for i, step := range steps {
		if step&1 == 0 {
			index += uint32(step) >> 1
		} else {
			index -= uint32(step) >> 1
		}
		d.mesh.Indices[i] = index
	}
}

func (d *decoder) readPlainIndices(corners int) {
	if !d.has(corners, 1) || !d.afford(corners, 4) {
		return
	}
	d.mesh.Indices = make([]uint32, corners)
	size := 4
	switch points := d.mesh.Points; {
	case points < 1<<8:
		size = 1
	case points < 1<<16:
		size = 2
	case points < 1<<21:
		for i := range d.mesh.Indices {
			d.mesh.Indices[i] = d.varint()
		}
		return
	}
	readWords(d.input, d.mesh.Indices, size)
}

// readWords fills a slice with numbers of 1 to 4 bytes each.
func readWords[T int32 | uint32](in *input, words []T, size int) {
	if in.has(len(words), size) {
		data := in.take(len(words) * size)
		for i := range words {
			words[i] = T(littleEndian(data[i*size : (i+1)*size]))
		}
	}
}
