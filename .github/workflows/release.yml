# Pushing a tag such as v0.1.0 publishes a release: an archive and a checksum for each platform, and install.sh.
# Started by hand on a branch, it builds and tries the archives and publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/gitflow-hooks
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - name: Build
        run: cargo +stable build --release --locked --target "$TARGET"
      - name: Check that it is static
        if: runner.os == 'Linux'
        run: file "$PROGRAM" | grep -E 'statically linked|static-pie linked'
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$("$PROGRAM" --version)" = "gitflow-hooks ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: .ci/archive "$PROGRAM" "$TARGET" dist
      # `install` ends by running the hooks it has registered, and fails unless they deny and fail closed.
      - name: Install from the archive into a scratch home
        run: env -i PATH="$PATH" HOME="$(mktemp -d)" sh install.sh --from dist -- --yes
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [ci, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Point install.sh at this release
        run: |
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          sed "s|^release=''\$|release='$url'|" install.sh >dist/install.sh
          grep -F "$url" dist/install.sh
      - name: Publish, with this version's part of the changelog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { ours = $2 == version || $2 == "[" version "]"; next } ours' \
            CHANGELOG.md >notes.md
          test -s notes.md
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file notes.md
