LINTER_VERSION := v2.15.0
LINTER := .tools/golangci-lint
PACKAGES := web/node_modules/.package-lock.json
WASM := GOOS=js GOARCH=wasm
PINNED_GO = GOTOOLCHAIN=$(shell node --input-type=module -e 'console.log((await import("./web/tools/go.js")).GOTOOLCHAIN)')
WASM_TEST = $(PINNED_GO) $(WASM) go test -exec "node '$(CURDIR)/web/tools/wasm/run.js'"
# Installs Debian packages unless all are there.
APT = $(if $(filter 0,$(shell id -u)),,sudo) apt-get -qq
need = dpkg -s $(1) >/dev/null 2>&1 || { $(APT) update && $(APT) install -y --no-install-recommends $(1); }

.PHONY: run site cli test test-go test-web test-firefox test-frames outside-readers lint lint-python bench bench-rewriter size codes dist clean options

run: site
	@node web/tools/serve.js

site: options
	node web/tools/build.js

cli:
	go build -trimpath -o bin/ ./core/cmd/meshferry

test: test-go test-web

test-go: $(PACKAGES)
	go test ./...
	$(WASM_TEST) ./wasm ./core ./core/internal/base/codepage ./core/internal/build/mesh ./core/internal/pass/texture ./core/internal/codec/raster

test-web: site cli
	node web/tools/browser.js
	node --test --test-concurrency=1 --test-reporter=spec web/test/*.test.js

test-firefox: site
	node web/tools/browser.js firefox
	node --test --test-reporter=spec web/test/firefox/*.test.js

# Exports captures with RenderDoc's own module, which replays them on Mesa's software drivers.
test-frames: cli
	@$(call need,python3-renderdoc xvfb xauth libgl1 libegl1 libgl1-mesa-dri mesa-vulkan-drivers)
	xvfb-run -a /usr/bin/python3 testdata/renderdoc/frames/check_export.py bin/meshferry

# The programs with which .ci/score reads written files back.
outside-readers:
	@$(call need,blender python3-numpy assimp-utils)
	npm install --prefix .tools --no-save --no-package-lock --ignore-scripts --loglevel=error fbx2gltf@0.9.7
	chmod +x .tools/node_modules/fbx2gltf/bin/Linux/FBX2glTF
	test -x .tools/usd/bin/usdchecker || micromamba create -q -y -p "$(CURDIR)/.tools/usd" -c conda-forge openusd=25.11

lint-python:
	@command -v mypy >/dev/null && command -v pyflakes3 >/dev/null || { $(call need,mypy pyflakes3); }
	pyflakes3 web/public/renderdoc testdata
	mypy --strict --ignore-missing-imports --cache-dir=/dev/null web/public/renderdoc/meshferry_frame.py

lint: options $(LINTER) lint-python
	$(LINTER) run
	$(WASM) $(LINTER) run ./wasm/... ./core/cmd/... ./core/internal/base/codepage
	cd web && npx prettier --check "**/*.{js,ts}"
	cd web && npx eslint --max-warnings 0 .
	web/node_modules/.bin/eslint --max-warnings 0 --config web/eslint.config.js testdata
	cd web && npx tsc && npx tsc -p src/service-worker && npx tsc -p src/node && npx tsc -p tools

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
