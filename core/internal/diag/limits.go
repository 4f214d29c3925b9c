package diag

// In WebAssembly, running out of memory or stack is fatal, so input past these is refused first.
const (
	MaxFileBytes      int64 = 1 << 30 // one input file
	MaxUnpackedBytes  int64 = 2 << 30 // unpacked from one zip, or inflated from one FBX
	MaxImageSide            = 16384
	MaxPathDepth            = 100
	MaxRecordDepth          = 256
	MaxHierarchyDepth       = 10000
)
