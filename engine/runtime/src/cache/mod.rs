//! Inline caches. They are data, which every tier reads: a shape, and what to do for it.

pub(crate) mod element;
mod handler;
mod megamorphic;
mod property;
mod stress;

pub use element::ElementSite;
pub use handler::{Access, CacheEntry, Handler};
pub use megamorphic::MegamorphicCache;
pub use property::PropertyCache;
pub(crate) use stress::ShapeStress;
