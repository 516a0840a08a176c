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
      - uses: actions/checkout@v7
      - uses: ./.github/actions/rust
        with:
          cache: release
      - run: cargo build --release --locked --bin birdstrike
      - uses: actions/upload-artifact@v7
        with:
          name: binary
          overwrite: true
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
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: binary
      - uses: actions/setup-node@v6
        with:
          node-version: latest
      - name: Fetch the last night's campaign
        uses: actions/cache/restore@v6
        with:
          path: nightly
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-
      - name: Fuzz
        env:
          TIME: ${{ inputs.time || '2h' }}
          SEED: ${{ inputs.seed || github.run_id }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x birdstrike
          if [ -d nightly ]; then ./birdstrike merge birdstrike-out nightly; fi
          ./birdstrike fuzz --time "$TIME" --seed "$SEED" --shard "$SHARD" --juror node \
            --known .github/known-findings
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          overwrite: true
          path: birdstrike-out
          retention-days: 3

  merge:
    needs: [build, shard]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # Each artifact gets a folder of its name.
      - uses: actions/download-artifact@v8
        with:
          pattern: "{binary,shard-*}"
      - name: Join the shards
        run: |
          chmod +x binary/birdstrike
          binary/birdstrike merge nightly shard-*
          binary/birdstrike report nightly --junit nightly/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: nightly
          overwrite: true
          path: nightly
      - name: Keep the campaign for the next night
        uses: actions/cache/save@v6
        with:
          path: nightly
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
