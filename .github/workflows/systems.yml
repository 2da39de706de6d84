name: Systems

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  main-job:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: windows-2025
            chrome: C:\Program Files\Google\Chrome\Application\chrome.exe
            edge: C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe
          - runner: macos-15
            chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
            edge: /Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup update stable && rustup default stable
      - run: .ci/setup build
      - run: cargo build --locked
      - run: cargo test --locked --package tabwright
      - name: Fill in a form in each browser, which the server judges
        env:
          CHROME: ${{ matrix.chrome }}
          EDGE: ${{ matrix.edge }}
        run: |
          for browser in "$CHROME" "$EDGE"; do
            TABWRIGHT_HOME="$RUNNER_TEMP/$(basename "$browser")" \
              target/debug/tabwright verify --launch always --browser-path "$browser"
          done
