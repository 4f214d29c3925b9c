package scene

// File is one file that a writer makes of a scene.
type File struct {
	Name string // without a folder
	Data []byte
}
