PACKAGES := web/node_modules/.package-lock.json

.PHONY: site cli

site: $(PACKAGES)
	node web/tools/build.js

cli:
	go build -trimpath -o bin/ ./core/cmd/meshferry

$(PACKAGES): web/package-lock.json
	npm ci --prefix web --ignore-scripts
