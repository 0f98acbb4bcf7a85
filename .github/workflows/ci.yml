# Runs .ci/run on Debian 12, and keeps the packages of each release tag.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: debian:12
      # The tests of packages hide folders in mount namespaces.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined --security-opt seccomp=unconfined
    steps:
      - name: Install what the next steps need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build, test and lint
        run: git config --global --add safe.directory "$PWD" && .ci/run
      - name: Make the packages
        if: github.ref_type == 'tag'
        run: |
          test "hipshift ${GITHUB_REF_NAME#v}" = "$(build/bin/hipshift --version)"
          cpack --config build/CPackConfig.cmake -B build/packages
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: packages
          path: build/packages/hipshift*
