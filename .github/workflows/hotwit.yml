name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, ubuntu-22.04-arm, windows-2022, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: cargo test --locked --no-fail-fast

  # The linters, the bindings and the editor's page. `.ci/run` is written for Debian.
  checks:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$PWD" && apt-get update && apt-get install -y locales
      - run: bash .ci/run

  archive:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, checks]
    strategy:
      matrix:
        # A Linux archive needs the C library of the system that has built it, so that is an old one.
        include:
          - { system: ubuntu-22.04, name: linux }
          - { system: windows-2022, name: windows }
          - { system: macos-15, name: macos }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: python .ci/release ${{ matrix.name }}
      - name: Play a match with what is in it
        run: cd target/archives/${{ matrix.name }}/hotwit-*/ && ./hotwit run fishing --seconds 60
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: |
            target/archives/*.tar.gz
            target/archives/*.zip
          if-no-files-found: error

  release:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum hotwit-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes "CHANGELOG.md has what is new." hotwit-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
