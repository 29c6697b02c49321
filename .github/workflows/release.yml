name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      NAME: wattsheet-${{ matrix.target }}
      BINARY: target/release/wattsheet${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: cargo build --release --locked
      - name: Try the binary
        run: |
          "$BINARY" table --demo --limit 3
          "$BINARY" build --demo --out "$RUNNER_TEMP/site"
          if [ "$GITHUB_REF_TYPE" = tag ]; then test "$("$BINARY" --version)" = "wattsheet ${GITHUB_REF_NAME#v}"; fi
      - name: Pack it
        run: |
          mkdir "$NAME" dist
          cp "$BINARY" README.md CREDITS.md LICENSE-* "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*

  npm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: mkdir dist && npm pack ./npm --pack-destination dist
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: [binary, npm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum wattsheet-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes wattsheet-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
