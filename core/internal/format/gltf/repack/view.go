package repack

import (
	"encoding/json"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
)

// When an image leaves the buffer, its view cannot just go, as that would renumber the later ones.
// It shrinks to one byte and gets these extras, by which the image finds it again in the next GLB.
func vacancyOf(image int) json.RawMessage {
	return json.RawMessage(`{"vacatedByImage":` + strconv.Itoa(image) + `}`)
}

// putPicturesInViews gives a view to each image that has none.
func (p *repacker) putPicturesInViews() {
	vacancies := map[string]int{}
	for i, view := range p.rawViews {
		if extras := view.get("extras"); extras != nil && p.viewSpans[i] != nil && p.viewSpans[i].length == 1 {
			vacancies[string(extras)] = i
		}
	}
	placed := map[write.Identity[byte]]int{}
	for i, picture := range p.pictures {
		if picture.view.Set() {
			continue
		}
		p.pictures[i].view = document.RefTo(write.Once(&placed, write.IdentityOf(picture.data), func(write.Identity[byte]) int {
			index, vacant := vacancies[string(vacancyOf(i))]
			if vacant {
				p.viewSpans[index].length = 0
				p.vacated[p.viewSpans[index].source] = true
				p.rawViews[index].remove("extras")
			} else {
				index, p.rawViews = len(p.rawViews), append(p.rawViews, &rawObject{})
			}
			view := p.rawViews[index]
			view.setInt("byteLength", len(picture.data))
			p.spans = append(p.spans, &span{len(p.Data) + i, picture.data, 0, len(picture.data), view.moveTo})
			return index
		}))
	}
}

// vacateViews takes the images out of the buffer.
func (p *repacker) vacateViews() {
	tenants := p.imageViews()
	// Views at the end, in the order of their images, would come back the same. They need no stand-in.
	for later := len(p.Images); len(p.rawViews) > 0; {
		last := len(p.rawViews) - 1
		image, isImage := tenants[last]
		if !isImage || image > later || p.rawViews[last].get("name") != nil {
			break
		}
		p.viewSpans[last].length, p.vacated[p.viewSpans[last].source] = 0, true
		p.rawViews, later = p.rawViews[:last], image
		delete(tenants, last)
	}
	for view, image := range tenants {
		p.viewSpans[view].length, p.vacated[p.viewSpans[view].source] = 1, true
		p.rawViews[view].setInt("byteLength", 1)
		p.rawViews[view].put("extras", vacancyOf(image))
	}
}

// imageViews maps the plain views that hold only an image to the first image in each.
func (p *repacker) imageViews() map[int]int {
	tenants := map[int]int{}
	for i := len(p.Images) - 1; i >= 0; i-- {
		view := p.Images[i].BufferView.Index()
		if view >= 0 && p.viewSpans[view] != nil && p.rawViews[view].get("extras") == nil && p.rawViews[view].get("extensions") == nil {
			tenants[view] = i
		}
	}
	for i := range p.Accessors {
		delete(tenants, p.Accessors[i].BufferView.Index())
		if sparse := p.Accessors[i].Sparse; sparse != nil {
			delete(tenants, sparse.Indices.BufferView.Index())
			delete(tenants, sparse.Values.BufferView.Index())
		}
	}
	return tenants
}
