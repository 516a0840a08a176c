//! Internal to Birdstrike: values, heap, objects, inline caches and the interpreter.
