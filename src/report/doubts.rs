//! Keys of an item on whose value tools disagree, as findings.

use super::{Code, Report};
use crate::krm::{Item, Origin, Subject};
use crate::yaml::Doubt;

impl Report {
    /// `repeated` is the code for a key that stands twice.
    pub fn add_doubts(&mut self, item: &Item, repeated: Code, subject: &Subject) {
        for (Doubt { key, merged, .. }, line) in item.doubts() {
            let place = Subject { origin: line.map_or(Origin::Unknown, Origin::Line), ..subject.clone() }.at("");
            if *merged {
                let message = format!(
                    "this merge key brings in another `{key}` than the one above it. raygate and kustomize take the \
                     one above, and kubectl the merged one. Put `<<` first in its mapping"
                );
                self.add(Code::AmbiguousMerge, &place, message);
            } else {
                self.add(repeated, &place, format!("the key `{key}` stands twice in one mapping. Keep one"));
            }
        }
    }
}
