# Building, serving and testing need only Go. Linting, and the tests in browsers and of the Worker, need Node too.

ADDR    ?= 127.0.0.1:8080
BASE    ?= /
DISK    ?= build/steps
SHARED  ?= ../shared
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)

LDFLAGS  = -ldflags='-s -w -X github.com/lsmlab/lsmlab/internal/version.stamped=$(VERSION)'
SITE     = go run $(LDFLAGS) ./cmd/site
WASM     = GOOS=js GOARCH=wasm
WASMPKGS = ./cmd/wasm ./cmd/worker
READER   = ./cmd/imagewasm
DIST     = lsmlab-$(shell go env GOOS)-$(shell go env GOARCH)
TAGS     = firefox,hosts,kernel,slow,steps,worker
FUZZTIME ?= 3m

.PHONY: help serve site worker dist test test-browser test-worker test-hosts test-firefox test-images test-kernel \
	test-steps lint generate catalog presets recorded bench fuzz screenshot

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

serve: ## build everything and serve it; rebuilds when content changes
	@$(SITE) serve -addr $(ADDR)

site: ## write the static site to public/
	$(SITE) build -o public -base $(BASE)

worker: ## write the site, and the Cloudflare Worker to build/worker/
	$(SITE) build -o public -worker build/worker

dist: ## write an archive to dist/ that serves the site without Go
	rm -rf dist/$(DIST)
	CGO_ENABLED=0 go build -trimpath $(LDFLAGS) -o dist/$(DIST)/ ./cmd/site ./cmd/lsmlab
	GOOS= GOARCH= $(SITE) build -o dist/$(DIST)/public
	cp LICENSE README.md dist/$(DIST)/
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

test: ## run the tests that need only Go
	go test -timeout 30m $$(go list ./... | grep -v /internal/browser)
	@command -v objdump >/dev/null || echo 'SKIPPED: the comparison with objdump, which is not on the PATH.'
	@test -d ../shared || echo 'SKIPPED: the tests on whole configs and real machine code, because ../shared is absent.'

test-browser: node_modules ## go through every page and figure in Chromium, and weigh the wasm
	go test -tags slow -timeout 60m ./internal/browser
	go test -tags slow -timeout 30m -run WasmSize ./internal/site

test-worker: node_modules ## run the Worker in workerd, and compare it with the native handler
	go test -tags worker -count 1 -run Worker ./internal/api

test-hosts: node_modules ## build the embedding recipes with Sphinx, MkDocs, Hugo and reveal.js, and use each
	LSMLAB_STRICT=1 go test -tags hosts -count 1 -timeout 30m -run '^TestHost' ./internal/browser

test-firefox: ## go through the main flows in firefox-esr
	go test -tags firefox -count 1 -timeout 30m -run '^TestFirefox' ./internal/browser

test-images: ## download Debian's current kernel, and hold the reader of images to its config
	LSMLAB_IMAGE=$$(.ci/debian-kernel build/kernel) && export LSMLAB_IMAGE && \
		go test -p 1 -count 1 -timeout 30m -run RealImage ./engine/kernelimage ./engine/internal/vmlinux ./internal/browser

test-kernel: ## boot a real kernel in QEMU with lsmlab inside; see docs/check.md
	go test -tags kernel -count 1 -timeout 30m -v ./internal/kerneltest

test-steps: $(DISK)/disk.img ## follow check's steps on a small Debian system in QEMU; see docs/steps.md
	LSMLAB_DISK=$(abspath $(DISK)) go test -tags steps -count 1 -timeout 90m -v ./internal/stepstest

$(DISK)/disk.img: internal/stepstest/testdata/disk internal/stepstest/testdata/init
	internal/stepstest/testdata/disk $(DISK)

lint: node_modules ## check all Go and TypeScript, and that generated files are current
	@unformatted=$$(gofmt -l *.go cmd engine internal templates web); test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	go vet -tags $(TAGS) ./...
	$(WASM) go vet $(WASMPKGS) $(READER)
	GOOS=darwin GOARCH=arm64 go vet ./cmd/lsmlab
	go tool -modfile=tools.mod staticcheck -tags $(TAGS) ./...
	$(WASM) "$$(go tool -modfile=tools.mod -n staticcheck)" $(WASMPKGS) $(READER)
	@! $(WASM) go list -deps $(WASMPKGS) | grep -E 'goldmark|chroma|esbuild|brotli' || { echo 'these belong to the builder, not the wasm'; exit 1; }
	@! $(WASM) go list -deps $(WASMPKGS) | grep -E 'klauspost|lz4|/xz$$|x/arch|debug/elf' || \
		{ echo 'these belong to the reader of images, which is a wasm of its own'; exit 1; }
	@! go list -f '{{join .Imports "\n"}}' ./engine ./engine/internal/... | grep -E '^(net/http|syscall/js)$$|lsmlab/(internal|templates|web)' || \
		{ echo 'the engine must know nothing of networks, browsers or views'; exit 1; }
	npx oxlint --deny-warnings
	npx tsc
	go mod tidy -diff
	@before=$$(cat templates/* | cksum); $(MAKE) -s generate; test "$$before" = "$$(cat templates/* | cksum)" || \
		{ echo 'templates were not current; make generate has now rewritten them'; exit 1; }

generate: ## format the templates and regenerate their Go
	cd templates && go tool templ fmt -log-level warn . && go generate

catalog: ## add or refresh a release's catalog: make catalog TREE=/path/to/linux
	go run ./engine/internal/kernel/catalog/gen engine/internal/kernel/catalog/catalog.tsv $(TREE)

presets: ## derive the presets from whole configs in SHARED
	go run ./engine/internal/kernel/preset/gen $(SHARED) engine/internal/kernel/preset/configs

recorded: ## pack the facts of SHARED/recordings for the tests
	go run ./internal/recorded/gen $(SHARED)/recordings internal/recorded/recorded.json.gz
	go run ./engine/internal/reference/gen $(SHARED)/recordings/syscalls.json engine/internal/reference/syscalls.tsv

bench: ## time the engine, the commands and an edit in Chromium
	go test -p 1 -timeout 30m -run '^$$' -bench . ./...

fuzz: ## fuzz each parser for FUZZTIME
	@for file in $$(grep -rl '^func Fuzz' --include '*_test.go' cmd engine internal); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x ./$$(dirname $$file) || exit; done; done

screenshot: ## remake the README's picture, and the one that previews links
	go test -count 1 ./internal/browser -run TestScreenshot -screenshot $(CURDIR)/docs/playground.png
	go test -count 1 ./internal/browser -run TestHomePage -preview $(CURDIR)/web/static/preview.png

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch node_modules
