//! Value tags.
