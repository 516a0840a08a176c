//! Number operations.
