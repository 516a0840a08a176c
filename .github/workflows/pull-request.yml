name: Pull request

on:
  pull_request:
  # Fills the caches that pull requests read.
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          # With the commit that a pull request is merged into.
          fetch-depth: 2
      - uses: ./.github/actions/rust
        with:
          cache: test
      - name: Run the lints and the tests
        run: .ci/run
        env:
          # Insta leaves no changed snapshot behind in CI unless it is asked to.
          INSTA_UPDATE: new
          CHROMIUM: /usr/bin/google-chrome
      - name: Show the snapshot diffs
        if: ${{ !cancelled() }}
        run: .github/snapshot-summary HEAD^ >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: new-snapshots
          overwrite: true
          path: |
            engine/**/*.snap.new
            snapshots/**/*.snap.new
          if-no-files-found: ignore

  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/rust
        with:
          cache: release
      - name: Build
        id: build
        run: |
          cargo build --release --locked --bin birdstrike
          echo "$PWD/target/release" >>"$GITHUB_PATH"
      - name: Replay the corpus
        run: >-
          birdstrike check corpus --no-fault
          --junit birdstrike-out/check.xml --summary "$GITHUB_STEP_SUMMARY"
      - name: Fuzz
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: >-
          birdstrike fuzz --time 5m --seed "$GITHUB_RUN_ID" --known .github/known-findings
          --junit birdstrike-out/fuzz.xml --summary "$GITHUB_STEP_SUMMARY"
      - name: Write the report
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: birdstrike report birdstrike-out
      - name: Upload the reproducers
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: birdstrike-out
          overwrite: true
          path: birdstrike-out
