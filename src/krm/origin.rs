//! Finds the line of the user's text to which a finding points. Lines are worked out only for what is reported.

use std::hash::{Hash, Hasher};

use super::{Field, Item};

/// The source of a subject. All origins compare equal, so that an origin never tells two subjects apart.
#[derive(Clone, Default, derive_more::Debug)]
pub enum Origin {
    #[default]
    Unknown,
    Line(usize),
    /// An item and, if the item is a List, the subject's position in the List.
    Item(#[debug(skip)] Item, Option<usize>),
}

impl Origin {
    pub fn line(&self, field: &Field) -> Option<usize> {
        match self {
            Self::Unknown => None,
            Self::Line(line) => Some(*line),
            Self::Item(item, member) => {
                let within = member.map(|index| Field::new("items").index(index)).unwrap_or_default();
                item.line_of(&Field([within.0, field.0.clone()].concat()))
            }
        }
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Origin {}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
