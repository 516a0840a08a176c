//! Generates JavaScript programs that provoke a speculative JIT.
