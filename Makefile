LINTER_VERSION := v2.15.0
LINTER := .tools/golangci-lint
PACKAGES := web/node_modules/.package-lock.json
WASM := GOOS=js GOARCH=wasm
PINNED_GO = GOTOOLCHAIN=$(shell node --input-type=module -e 'console.log((await import("./web/tools/go.js")).GOTOOLCHAIN)')
WASM_TEST = $(PINNED_GO) $(WASM) go test -exec "node '$(CURDIR)/web/tools/wasm/run.js'"

.PHONY: run site cli test test-go test-web lint bench bench-rewriter size codes dist clean options

run: site
	@node web/tools/serve.js

site: options
	node web/tools/build.js

cli:
	go build -trimpath -o bin/ ./core/cmd/meshferry

test: test-go test-web

test-go: $(PACKAGES)
	go test ./...
	$(WASM_TEST) ./wasm ./core ./core/internal/build/mesh ./core/internal/pass/texture ./core/internal/codec/raster

test-web: site cli
	node web/tools/browser.js
	node --test --test-concurrency=1 --test-reporter=spec web/test/*.test.js

lint: options $(LINTER)
	$(LINTER) run
	$(WASM) $(LINTER) run ./wasm/...
	cd web && npx prettier --check "**/*.{js,ts}"
	cd web && npx eslint --max-warnings 0 .
	cd web && npx tsc && npx tsc -p src/service-worker && npx tsc -p tools

# Natively, then as wasm, which is what the page runs. BENCH narrows the choice.
BENCH := .
bench:
	go test -p 1 -run '^$$' -bench '$(BENCH)' ./...
	$(WASM_TEST) -p 1 -run '^$$' -bench '$(BENCH)' ./core/internal/...

bench-rewriter:
	node web/tools/wasm/bench.js

size: site
	node web/tools/size.js

codes:
	go run ./core/internal/diag/catalogue -write

dist: site
	node web/tools/dist.js

clean:
	rm -rf bin dist web/build web/dist

options: $(PACKAGES)
	node web/tools/options.js

$(PACKAGES): web/package-lock.json
	npm ci --prefix web --ignore-scripts --include=dev --loglevel=error

$(LINTER):
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
