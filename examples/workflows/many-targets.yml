# Improves each folder under plugins/ on a machine of its own, then totals the figures.
name: Improve every plugin

on: workflow_dispatch

permissions:
  contents: read

env:
  CODE_IMPROVER: OWNER/code-improver # your copy of code-improver

jobs:
  targets:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.list.outputs.matrix }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git clone --depth 1 "$GITHUB_SERVER_URL/$CODE_IMPROVER" "$RUNNER_TEMP/code-improver"
      - id: list
        run: |
          matrix=$(node "$RUNNER_TEMP/code-improver/dist/cli.js" targets 'plugins/*')
          printf 'matrix=%s\n' "$matrix" >> "$GITHUB_OUTPUT"

  improve:
    needs: targets
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix: ${{ fromJSON(needs.targets.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: npm install --global @anthropic-ai/claude-code
      - uses: OWNER/code-improver@main # your copy of code-improver
        with:
          target: ${{ matrix.target }}
          reviewer: claude
          artifact-name: code-improver-${{ matrix.name }}
          args: --max-cost 5
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

  total:
    needs: improve
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: code-improver-*
          path: artifacts
      - run: git clone --depth 1 "$GITHUB_SERVER_URL/$CODE_IMPROVER" "$RUNNER_TEMP/code-improver"
      - id: total
        run: node "$RUNNER_TEMP/code-improver/dist/cli.js" metrics --total artifacts > total.json
      - uses: actions/upload-artifact@v7
        with:
          name: total
          path: total.json
