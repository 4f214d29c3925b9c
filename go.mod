module github.com/meshferry/meshferry

go 1.26.0

ignore ./web

require (
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/mokiat/goexr v0.1.0 // indirect
	github.com/spf13/pflag v1.1.0 // indirect
	github.com/woozymasta/bcn v0.7.0 // indirect
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/term v0.48.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	pgregory.net/rapid v1.3.0 // indirect
)
