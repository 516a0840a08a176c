//! What patterns need from the Unicode database.

pub mod case;
pub mod properties;
