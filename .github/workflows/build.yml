# Builds and tests Skulk on each desktop platform. A tag such as v0.2.0 also makes a draft of a release.
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    container: debian:bookworm
    timeout-minutes: 40
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: make test test-slow test-packages dist
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: build/skulk-*.tar.gz

  platform:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: windows-x64, runner: windows-2022, options: "" }
          - { name: windows-x64-clang, runner: windows-2022, options: -T ClangCL }
          - { name: macos, runner: macos-14, options: "'-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64'" }
          - { name: linux-x64, runner: ubuntu-22.04, options: "" }
          - { name: linux-arm64, runner: ubuntu-22.04-arm, options: "" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Configure
        run: >
          cmake -S bindings/cmake -B build/cmake -DSKULK_USE_INSTALLED=OFF -DSKULK_FETCH_FROM=release -DSKULK_BUILD_SANDBOX=OFF
          ${{ matrix.options }}
      - name: Build
        run: cmake --build build/cmake --config Release --parallel 4
      - name: Test
        run: ctest --test-dir build/cmake -C Release --output-on-failure --no-tests=error -j 4
      - name: Pack
        run: |
          cmake --install build/cmake --config Release --prefix "build/skulk-${{ matrix.name }}"
          cmake -E chdir build cmake -E tar czf "skulk-${{ matrix.name }}.tar.gz" "skulk-${{ matrix.name }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: build/skulk-${{ matrix.name }}.tar.gz

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [checks, platform]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
