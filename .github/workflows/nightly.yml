name: Nightly campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long each shard runs, up to 5h
        default: 2h
      seed:
        description: The seed; the run's id if empty

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
        with:
          cache: release
      - run: cargo build --release --locked --bin birdstrike
      - uses: actions/upload-artifact@v4
        with:
          name: binary
          path: target/release/birdstrike

  shard:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 330
    strategy:
      # A finding in one shard does not end the others.
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: binary
      - uses: actions/setup-node@v4
        with:
          node-version: latest
      - name: Fuzz
        env:
          TIME: ${{ inputs.time || '2h' }}
          SEED: ${{ inputs.seed || github.run_id }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x birdstrike
          ./birdstrike fuzz --time "$TIME" --seed "$SEED" --shard "$SHARD" --juror node \
            --known .github/known-findings
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: birdstrike-out
          retention-days: 3

  merge:
    needs: [build, shard]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # Each artifact gets a folder of its name.
      - uses: actions/download-artifact@v4
      - name: Join the shards
        run: |
          chmod +x binary/birdstrike
          binary/birdstrike merge nightly shard-*
          binary/birdstrike report nightly --junit nightly/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: nightly
          path: nightly
