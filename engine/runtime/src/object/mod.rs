//! Objects: how they store named properties and elements, and the standard's internal methods.

mod arguments;
mod array;
mod buffer;
mod bulk;
mod cell;
mod copy;
mod create;
mod descriptor;
mod elements;
mod methods;
mod named;
mod private;
mod prototype;
mod reflection;
mod reshape;
mod slots;
mod template;
mod typed_array;
mod typed_element;

pub use array::ArraySite;
pub use cell::Object;
pub use descriptor::{Descriptor, Property};
pub(crate) use named::MAX_SHARED_PROPERTIES;
pub use slots::InternalSlots;
pub use template::Template;
pub use typed_array::ViewBounds;
