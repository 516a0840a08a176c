//! Internal to Birdstrike: fuzzing campaigns and their findings.
