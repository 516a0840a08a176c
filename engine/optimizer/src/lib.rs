//! Internal to Birdstrike: the speculative optimizer, from bytecode to scheduled block IR.
