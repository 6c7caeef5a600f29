# A tag such as v1.2.3 becomes a release, with a static binary for x86-64 and one for AArch64.
name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - name: Build, and check that the tag is the version
        run: |
          archive=$(scripts/release)
          [[ $archive == *"-$GITHUB_REF_NAME.tgz" ]] || { echo "$archive is not $GITHUB_REF_NAME"; exit 1; }
      - run: .ci/archive target/dist/*-"$GITHUB_REF_NAME".tgz
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: target/dist
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: target/dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes target/dist/*
