//! Defines a slice of a shared text, so that the items of a file need no copies of the file's text.

use std::ops::{Deref, Range};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Excerpt {
    whole: Rc<String>,
    range: Range<usize>,
}

impl Excerpt {
    /// Returns the slice at `range`, or `None` if `range` is not a valid range of this text.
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
