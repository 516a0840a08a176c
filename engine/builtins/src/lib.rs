//! Internal to Birdstrike: the JavaScript standard library.
