name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  program:
    strategy:
      matrix:
        # A program built on Linux needs that runner's glibc or a later one.
        include:
          - { platform: linux-x64, runner: ubuntu-22.04, file: tabwright }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm, file: tabwright }
          - { platform: darwin-x64, runner: macos-15-intel, file: tabwright }
          - { platform: darwin-arm64, runner: macos-15, file: tabwright }
          - { platform: win32-x64, runner: windows-2025, file: tabwright.exe }
    runs-on: ${{ matrix.runner }}
    steps:
      # The skill and the extension are embedded, and must be the same bytes on each system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup update stable && rustup default stable
      - run: .ci/setup build
      # As `make build`, which Windows lacks.
      - run: RUSTFLAGS="--remap-path-prefix=${USERPROFILE:-$HOME}=~ $STATIC_RUNTIME" cargo build --release --locked
        env:
          # A clean PC has no VCRUNTIME140.dll.
          STATIC_RUNTIME: ${{ runner.os == 'Windows' && '-C target-feature=+crt-static' || '' }}
      - run: test "$(target/release/tabwright --version)" = "tabwright ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: target/release/${{ matrix.file }}
          if-no-files-found: error

  pack:
    needs: program
    runs-on: ubuntu-24.04
    container:
      image: rust:1-bookworm
      options: --init --shm-size=1g
    env:
      TABWRIGHT_BIN: target/programs/linux-x64/tabwright
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          pattern: "{linux,darwin,win32}-*"
          path: target/programs
      - run: chmod +x "$TABWRIGHT_BIN"
      - run: make dist OTHERS=target/programs
      - run: make release-check TAG="$GITHUB_REF_NAME"
      - run: make test-dist
      - uses: actions/upload-artifact@v5
        with:
          name: dist
          path: target/dist

  images:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build each image, and see it answer
        run: |
          for target in bridge headless; do
            docker build -f pkg/container/Dockerfile --target "$target" -t "tabwright:$target" .
            docker run -d --name "$target" -e AGENT_BROWSER_AUTH_TOKEN=smoke "tabwright:$target"
            docker exec "$target" curl -fsS --retry 10 --retry-connrefused http://127.0.0.1:3210/healthz
          done

  publish:
    needs: [test, pack, images]
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      contents: write
      id-token: write
    steps:
      # Trusted Publishing needs npm 11.5.1, which Node 24 brings.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Publish to npm, the programs first
        run: |
          version=${GITHUB_REF_NAME#v}
          for tarball in ./dist/tabwright-*-"$version".tgz "./dist/tabwright-$version.tgz"; do
            # A run that is repeated goes on from where it failed.
            published=$(npm view "$(basename "$tarball" "-$version.tgz")@$version" version 2>/dev/null || true)
            [ "$published" = "$version" ] || npm publish "$tarball" --access public
          done
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
