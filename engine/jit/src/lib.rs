//! Internal to Birdstrike: native code, deoptimization and on-stack replacement.
