package scene

// File is one file that a writer makes of a scene.
type File struct {
	Name string // without a folder
	Data []byte
}

// Twin is an image in another format, such as KTX2, that viewers may take instead of the plain one.
// It holds for as long as an image has exactly the plain one's bytes.
type Twin struct {
	Plain []byte
	Image *Image
}
