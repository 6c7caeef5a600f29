# A tag such as v1.2.3 becomes a release: a wheel and an archive for Linux on x86-64 and on AArch64,
# and a wheel for macOS. Each is uploaded only after it has judged programs on its runner.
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
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    # If macOS fails, the release goes out without its wheel.
    continue-on-error: ${{ startsWith(matrix.runner, 'macos') }}
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: scripts/wheel
      - run: .ci/wheel target/dist/*.whl
      - if: runner.os == 'Linux'
        run: scripts/release && .ci/archive target/dist/*.tgz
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

  # PyPI takes the wheels once it lists this workflow and environment as a trusted publisher.
  pypi:
    needs: publish
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: target/dist
          merge-multiple: true
      - run: mkdir target/wheels && cp target/dist/*.whl target/wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: target/wheels
