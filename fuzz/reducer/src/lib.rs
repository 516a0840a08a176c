//! Internal to Birdstrike: shrinks a JavaScript program while a predicate holds.
