//! A part of a text that keeps the whole alive, so that the items of a file need no copies of it.

use std::ops::{Deref, Range};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Excerpt {
    whole: Rc<String>,
    range: Range<usize>,
}

impl Excerpt {
    /// Nothing if `range` is no part of this text.
    pub fn part(&self, range: Range<usize>) -> Option<Self> {
        let (start, size) = (self.range.start + range.start, self.get(range)?.len());
        Some(Self { whole: Rc::clone(&self.whole), range: start..start + size })
    }
}

impl From<String> for Excerpt {
    fn from(text: String) -> Self {
        Self { range: 0..text.len(), whole: Rc::new(text) }
    }
}

impl From<&str> for Excerpt {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        &self.whole[self.range.clone()]
    }
}
