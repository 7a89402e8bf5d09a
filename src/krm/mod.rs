//! Reads and writes ResourceLists and plain YAML streams, as items that keep their text.

pub mod annotations;
mod excerpt;
mod field;
mod item;
mod labels;
mod lines;
mod origin;
mod place;
mod resource;
mod resource_list;
pub mod stream;

pub use excerpt::Excerpt;
pub use field::{Field, Step};
pub use item::Item;
pub use labels::{Labels, labels, selects};
pub use origin::Origin;
pub use place::{Place, Subject};
pub use resource::{Id, Resource, as_text, each, find, id, list_items};
pub use resource_list::ResourceList;
