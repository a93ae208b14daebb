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
        run: sudo apt-get update && sudo apt-get install --yes fish git-lfs tmux zsh
      - name: Install the optional programs that tests use (macOS)
        if: runner.os == 'macOS'
        run: brew install fish git-lfs tmux
      - run: npm test
