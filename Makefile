# Each target installs what it needs first; see .ci/setup.
export PATH := $(PATH):$(HOME)/.cargo/bin:$(CURDIR)/target/tools/bin

NODE_BIN := extension/node_modules/.bin
RUFF := target/ruff/bin/ruff
TSX := pkg/node_modules/.bin/tsx
CARGO_WASM := CARGO_TARGET_DIR=target/extension cargo build --locked --package ext-core \
	--target wasm32-unknown-unknown --profile wasm-dev
WASM_DIR := target/extension/wasm32-unknown-unknown/wasm-dev
SYSTEMS := x86_64-pc-windows-gnu aarch64-apple-darwin
# Each file starts a browser, so more at once than there are cores only slows them all.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
NODE_TEST := node --test --test-concurrency=$(JOBS) --test-reporter=spec
# A file named *.full.test.mjs is too slow for every change.
FULL_TESTS := $(wildcard tests/*/*.full.test.mjs)
SIZES := tests/packages/sizes.full.test.mjs
# The first takes minutes in a debug build, and would time out beside a test that compiles.
RELEASE_TESTS := tests/diagnostics/limits.full.test.mjs $(SIZES)
TESTS ?= $(filter-out $(FULL_TESTS),$(wildcard tests/*/*.test.mjs))

.PHONY: run build debug extension test test-full lint format test-native test-wasm test-e2e soak
.PHONY: generate page-model bench bench-search dist release-check test-dist test-sizes lint-workflows lint-systems windows
.PHONY: setup-build setup-run setup-test setup-tools setup-apps
.NOTPARALLEL:

# Unoptimised and without the search models, the program builds in a fraction of the time.
run: setup-run tests/node_modules
	cargo build --locked --no-default-features --package tabwright
	node tests/support/demo.mjs

# Panic messages would otherwise name the builder's home folder.
build: setup-build
	cargo build --release --locked --config "build.rustflags=['''--remap-path-prefix=$(HOME)=~''']"

debug: setup-build
	cargo build --locked

# The extension alone, for a quick loop. Load extension/dist, or point TABWRIGHT_EXTENSION at it.
extension: setup-test extension/node_modules
	$(CARGO_WASM)
	wasm-bindgen --target no-modules --no-typescript --out-dir target/core $(WASM_DIR)/ext_core.wasm
	node extension/build.mjs --wasm target/core

# With TABWRIGHT_BIN it packs that program and builds none. OTHERS is a folder of other systems' programs.
dist: $(if $(TABWRIGHT_BIN),,build) extension/node_modules pkg/node_modules
	$(TSX) pkg/release/dist.ts --program "$(or $(TABWRIGHT_BIN),target/release/tabwright)" $(OTHERS:%=--others %)

release-check: pkg/node_modules
	$(TSX) pkg/release/check.ts $(TAG:%=--tag %)

# Installs what `make dist` has packed, and runs the main job with it.
test-dist: setup-test tests/node_modules
	TABWRIGHT_DIST=target/dist $(NODE_TEST) tests/packages/installed.full.test.mjs

test-sizes: build
	TABWRIGHT_BIN=target/release/tabwright $(NODE_TEST) $(SIZES)

test: lint lint-systems test-native test-wasm test-e2e

test-full: test build soak lint-workflows windows setup-apps tests/packages/node_modules tests/clients/node_modules target/wordpress target/versions
	TABWRIGHT_BIN=target/release/tabwright $(NODE_TEST) $(RELEASE_TESTS)
	$(NODE_TEST) $(filter-out $(RELEASE_TESTS),$(FULL_TESTS))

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

# Nothing is linked, so the C of the TLS library, which needs each system's own compiler, is left out.
lint-systems: setup-test
	rustup target add $(SYSTEMS)
	$(foreach system,$(subst -,_,$(SYSTEMS)),CC_$(system)=true AR_$(system)=true) \
		cargo clippy --locked --workspace --all-targets $(SYSTEMS:%=--target %) -- -D warnings

# The Windows program and its tests, for Wine. The search models have no code of their own for Windows.
windows: setup-apps
	rustup target add x86_64-pc-windows-gnu
	cargo build --locked --package tabwright --bins --tests --no-default-features --target x86_64-pc-windows-gnu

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
		CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner WASM_BINDGEN_TEST_ONLY_WEB=1 \
		CARGO_TARGET_DIR=../target/extension cargo test --locked --lib --target wasm32-unknown-unknown --profile wasm-dev

# The page model alone, for the tests that compare it with Chromium's own tree.
page-model: debug
	$(CARGO_WASM) --example page_model
	wasm-bindgen --target no-modules --out-dir target/page-model $(WASM_DIR)/examples/page_model.wasm

test-e2e: setup-test page-model tests/node_modules tests/libraries/node_modules extension/node_modules pkg/node_modules
	$(NODE_TEST) $(TESTS)

soak: setup-test build tests/node_modules
	TABWRIGHT_BIN=target/release/tabwright node tests/host/soak.mjs

bench: setup-test setup-apps build tests/node_modules tests/libraries/node_modules tests/bench/node_modules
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
