# Improves src. After an escalation, start it again with the id of that workflow run and your decision.
name: Improve

on:
  workflow_dispatch:
    inputs:
      resume:
        description: The id of the workflow run to carry on from
      decision:
        description: Your decision

permissions:
  contents: read
  actions: read

jobs:
  improve:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - if: inputs.resume != ''
        uses: actions/download-artifact@v8
        with:
          name: code-improver-src
          path: ${{ runner.temp }}/earlier
          run-id: ${{ inputs.resume }}
          github-token: ${{ github.token }}
      - id: base
        if: inputs.resume != ''
        run: jq -r '"commit=" + (.base_commit | scan("^[0-9a-f]{40,64}$"))' "$RUNNER_TEMP/earlier/artifact.json" >> "$GITHUB_OUTPUT"
      - uses: actions/checkout@v6
        with:
          ref: ${{ steps.base.outputs.commit }}
          persist-credentials: false
      - run: npm ci && npm install --global @anthropic-ai/claude-code
      - uses: OWNER/code-improver@main # your copy of code-improver
        with:
          target: src
          reviewer: claude
          scope: |
            src/**
            test/**
          check: npm test
          args: |
            --max-cost 5
            --max-minutes 60
          decision: ${{ inputs.decision }}
          resume-from: ${{ inputs.resume != '' && format('{0}/earlier', runner.temp) || '' }}
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
