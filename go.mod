module github.com/meshferry/meshferry

go 1.26.0

ignore ./web

require (
	github.com/HugoSmits86/nativewebp v0.9.3
	github.com/klauspost/compress v1.20.5
	github.com/mokiat/goexr v0.1.0
	github.com/spf13/pflag v1.1.0
	github.com/woozymasta/bcn v0.7.0
	golang.org/x/image v0.48.0
	golang.org/x/term v0.48.0
	golang.org/x/text v0.44.0
	golang.org/x/tools v0.53.0
)

require (
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)
