package fileset

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Where a model's images lie when they are not beside it, best first.
var imageFolders = []string{"textures", "textures_exr"}

// Endings that tell the two tables of one draw apart, and that its images do not have.
var stageEndings = []string{"vsin", "vs_in", "vsinput", "vs_input", "vsout", "vs_out", "vsoutput", "vs_output"}

// Images of no model are tried on every model, unless they are more than one material's and the tries too many.
const mostInASet, mostTried = 16, 2000

// Shares divides images among models by their names.
type Shares struct {
	own    map[string][]string
	common []string
}

// OwnerName returns what the names of a model's own images start with.
func OwnerName(model string) string {
	name := strings.TrimPrefix(fold(Stem(model)), "fbx_")
	for _, ending := range stageEndings {
		if rest, found := strings.CutSuffix(name, ending); found && rest != "" {
			return strings.TrimRight(rest, "_-. ")
		}
	}
	return name
}

// ShareImages gives each image to the owner with the longest name that its own starts with. Owners are file names.
func ShareImages(images, owners []string) Shares {
	shares := Shares{own: map[string][]string{}}
	for _, owner := range owners {
		shares.own[OwnerName(owner)] = nil
	}
	for _, image := range images {
		if owner, found := shares.ownerOf(image); found {
			shares.own[owner] = append(shares.own[owner], image)
		} else {
			shares.common = append(shares.common, image)
		}
	}
	return shares
}

func (s Shares) ownerOf(image string) (string, bool) {
	name := OwnerName(image)
	for end := len(name); end > 0; end-- {
		// "draw12_albedo" is not for "draw1".
		splitsNumber := end < len(name) && unicode.IsDigit(rune(name[end])) && unicode.IsDigit(rune(name[end-1]))
		if _, known := s.own[name[:end]]; known && !splitsNumber && (end > 2 || end == len(name) || !unicode.IsLetter(rune(name[end]))) {
			return name[:end], true
		}
	}
	return "", false
}

// Own returns the images that are named after an owner.
func (s Shares) Own(owner string) []string { return s.own[OwnerName(owner)] }

// Common returns the images that are named after no owner.
func (s Shares) Common() []string { return s.common }

// of returns a model's own images. One that has none, or is the only model, also gets those of no model.
func (s Shares) of(model string) []string {
	own := s.Own(model)
	if len(own) > 0 && len(s.own) > 1 {
		return own
	}
	return slices.Concat(own, s.common)
}

// ImagesWith returns the images that lie with a model which names none: those in a folder of its name, or
// else its share of those beside it and in the usual folders.
func (s *Set) ImagesWith(model string) []string {
	folder := path.Dir(model)
	if own := s.imagesIn(s.subfolder(folder, Stem(model))); len(own) > 0 && !s.holdsModels(path.Dir(own[0]), model) {
		return own
	}
	key := folder + "/*" + Extension(model)
	s.mutex.Lock()
	shares, known := s.shares[key]
	s.mutex.Unlock()
	if !known {
		models := slices.DeleteFunc(slices.Clone(s.List(folder)), func(file string) bool { return Extension(file) != Extension(model) })
		shares = ShareImages(s.imagesIn(folder), models)
		s.mutex.Lock()
		s.shares[key] = shares
		s.mutex.Unlock()
	}
	if len(shares.own) > 1 && len(shares.common) > mostInASet && len(shares.own)*len(shares.common) > mostTried {
		if len(shares.Own(model)) == 0 && s.log != nil {
			s.log.Warn("images-unclaimed", 1, "Its folder has %d images that are named after none of its %d models, too many to be one set of textures. "+
				"Name this model's images after it, or use %v.", len(shares.common), len(shares.own), diag.Flag("texture"))
		}
		return shares.Own(model)
	}
	return shares.of(model)
}

// holdsModels tells whether a folder has files of the model's kind, to which its images would belong.
func (s *Set) holdsModels(folder, model string) bool {
	return slices.ContainsFunc(s.List(folder), func(file string) bool { return Extension(file) == Extension(model) })
}

func (s *Set) imagesIn(folder string) []string {
	images := slices.Clone(s.List(folder))
	for _, name := range imageFolders {
		images = append(images, s.List(s.subfolder(folder, name))...)
	}
	return slices.DeleteFunc(images, func(file string) bool { return !IsImage(file) })
}
