# Each target installs what it needs first; see .ci/setup.
export PATH := $(PATH):$(HOME)/.cargo/bin:$(CURDIR)/target/tools/bin

NODE_BIN := extension/node_modules/.bin
RUFF := target/ruff/bin/ruff
TSX := pkg/node_modules/.bin/tsx
SYSTEMS := x86_64-pc-windows-gnu aarch64-apple-darwin
# Each file starts a browser, so more at once than there are cores only slows them all.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
NODE_TEST := node --test --test-concurrency=$(JOBS) --test-reporter=spec
# A file named *.full.test.mjs is too slow for every change.
FULL_TESTS := $(wildcard tests/*/*.full.test.mjs)
# These take minutes in a debug build, and would time out beside a test that compiles.
LOAD_TESTS := tests/diagnostics/limits.full.test.mjs
TESTS ?= $(filter-out $(FULL_TESTS),$(wildcard tests/*/*.test.mjs))

.PHONY: run build debug extension test test-full lint format test-native test-wasm test-e2e soak
.PHONY: generate page-model bench bench-search dist release-check test-dist lint-workflows lint-systems
.PHONY: setup-build setup-run setup-test setup-tools setup-apps
.NOTPARALLEL:

run: setup-run build tests/node_modules
	TABWRIGHT_BIN=target/release/tabwright node tests/support/demo.mjs

# Panic messages would otherwise name the builder's home folder.
build: setup-build
	cargo build --release --locked --config "build.rustflags=['''--remap-path-prefix=$(HOME)=~''']"

debug: setup-build
	cargo build --locked

# The extension alone, for a quick loop. Load extension/dist, or point TABWRIGHT_EXTENSION at it.
extension: extension/node_modules
	CARGO_TARGET_DIR=$(CURDIR)/target/extension wasm-pack build ext-core --mode no-install --target no-modules \
		--out-name ext_core --no-pack --no-opt --no-typescript --profile wasm-dev --out-dir ../pkg/wasm
	node extension/build.mjs

# With TABWRIGHT_BIN it packs that program and builds none. OTHERS is a folder of other systems' programs.
dist: $(if $(TABWRIGHT_BIN),,build) extension/node_modules pkg/node_modules
	$(TSX) pkg/release/dist.ts --program "$(or $(TABWRIGHT_BIN),target/release/tabwright)" $(OTHERS:%=--others %)

release-check: pkg/node_modules
	$(TSX) pkg/release/check.ts $(TAG:%=--tag %)

# Installs what `make dist` has packed, and runs the main job with it.
test-dist: setup-test tests/node_modules
	TABWRIGHT_DIST=target/dist $(NODE_TEST) tests/packages/installed.full.test.mjs

test: lint test-native test-wasm test-e2e

test-full: test build soak lint-workflows lint-systems setup-apps tests/packages/node_modules tests/clients/node_modules target/wordpress target/versions
	TABWRIGHT_BIN=target/release/tabwright $(NODE_TEST) $(LOAD_TESTS)
	$(NODE_TEST) $(filter-out $(LOAD_TESTS),$(FULL_TESTS))

lint: setup-test extension/node_modules pkg/node_modules
	cargo fmt --check
	$(NODE_BIN)/biome ci --config-path .biome.json
	$(NODE_BIN)/tsc --project extension
	$(NODE_BIN)/tsc --project pkg
	$(RUFF) check --no-cache
	$(RUFF) format --no-cache --check
	python3 .ci/structure.py
	shellcheck .ci/run .ci/setup pkg/container/toolhive.sh tests/flows/versions/install
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --package tabwright --no-default-features -- -D warnings
	cargo clippy --locked --package ext-core --all-targets --target wasm32-unknown-unknown -- -D warnings

# Without the search models, whose TLS library needs each system's C compiler. Nothing is linked.
lint-systems: setup-test
	rustup target add $(SYSTEMS)
	cargo clippy --locked --package tabwright --no-default-features $(SYSTEMS:%=--target %) -- -D warnings

lint-workflows: setup-tools
	actionlint .github/workflows/*.yml

format: setup-test extension/node_modules
	cargo fmt
	$(RUFF) format --no-cache
	$(NODE_BIN)/biome check --write --config-path .biome.json

# The TypeScript types of what crosses to Rust, the shell's manual and the reference.
generate: setup-build
	UPDATE=1 cargo test --locked --package fake generated

test-native: setup-build
	cargo test --locked --workspace

test-wasm: setup-test
	cd ext-core && CHROMEDRIVER="$$(command -v chromedriver)" \
		wasm-pack test --mode no-install --headless --chrome -- --locked --lib

# The page model alone, for the tests that compare it with Chromium's own tree.
page-model: debug
	CARGO_TARGET_DIR=target/extension cargo build --locked --package ext-core --example page_model \
		--target wasm32-unknown-unknown --profile wasm-dev
	wasm-bindgen --target no-modules --out-dir target/page-model \
		target/extension/wasm32-unknown-unknown/wasm-dev/examples/page_model.wasm

test-e2e: setup-test page-model tests/node_modules tests/libraries/node_modules extension/node_modules pkg/node_modules
	$(NODE_TEST) $(TESTS)

soak: setup-test build tests/node_modules
	TABWRIGHT_BIN=target/release/tabwright node tests/host/soak.mjs

bench: setup-test build tests/node_modules tests/libraries/node_modules tests/bench/node_modules
	PYTHONPATH=tests/bench python3 -m peerbench
	TABWRIGHT_BIN=target/release/tabwright node tests/bench/index.mjs

bench-search: setup-test build tests/node_modules tests/search/node_modules
	TABWRIGHT_BIN=target/release/tabwright node tests/search/bench.mjs

setup-build setup-run setup-test setup-tools setup-apps: setup-%:
	@.ci/setup $*

target/versions:
	tests/flows/versions/install $(CURDIR)/$@

target/wordpress:
	cd target && apt-get download wordpress && dpkg -x wordpress_*.deb wordpress && rm wordpress_*.deb

%/node_modules: %/package-lock.json
	cd $* && npm ci --include=dev --no-audit --no-fund
	@touch $@
