name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The oldest Rust that we support, so that a new lint cannot fail an unrelated change.
      - name: Install Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
          rustup default "$version"
      # As root, because Ubuntu lets no other user set up the network namespace that the client's tests run in.
      - name: Run .ci/run
        run: sudo env PATH="$PATH" RUSTUP_HOME="$HOME/.rustup" CI=true .ci/run
