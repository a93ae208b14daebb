name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - name: Install the optional programs that tests use (Linux)
        if: runner.os == 'Linux'
        run: sudo apt-get update && grep -v '^#' .ci/programs | cut -d' ' -f2 | xargs sudo apt-get install --yes
      - name: Install the optional programs that tests use (macOS)
        if: runner.os == 'macOS'
        run: brew install fish git-crypt git-lfs tmux
      - run: npm test
