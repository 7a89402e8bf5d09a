//! Wire formats: the ResourceList, plain streams, items that keep their text, and results.

pub mod annotations;
mod code;
mod doubts;
mod excerpt;
mod field;
mod finding;
mod item;
mod labels;
mod lines;
mod manual;
mod origin;
mod resource;
mod resource_list;
pub mod sarif;
pub mod stream;

pub use code::{Code, Severity};
pub use excerpt::Excerpt;
pub use field::{Field, Step};
pub use finding::{Finding, Findings, Place, Report, Subject, printable};
pub use item::Item;
pub use labels::{Labels, labels, selects};
pub use manual::Entry;
pub use origin::Origin;
pub use resource::{Id, Resource, as_text, each, find, id, list_items};
pub use resource_list::ResourceList;
