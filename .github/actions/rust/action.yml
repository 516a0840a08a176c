name: Rust
description: Installs the toolchain that Cargo.toml names, and caches the build
inputs:
  cache:
    description: Jobs that build the same things give the same name
    required: true
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component rustfmt,clippy
        rustup default "$version"
    - uses: Swatinem/rust-cache@v2
      with:
        shared-key: ${{ inputs.cache }}
        # A job that has found a fault has still built everything.
        cache-on-failure: true
