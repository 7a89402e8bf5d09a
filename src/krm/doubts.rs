//! Keys of an item on whose value tools disagree, as findings.

use super::{Code, Item, Origin, Report, Subject};
use crate::yaml::{self, Doubt};

impl Item {
    /// Reports keys on whose value tools disagree. `repeated` is the code for one that stands twice.
    pub fn report_doubts(&self, repeated: Code, subject: &Subject, report: &mut Report) {
        for Doubt { key, merged, at } in &self.0.doubts {
            let below = yaml::line_ends(self.text().get(..*at).unwrap_or_default());
            let origin = self.0.line.map_or(Origin::Unknown, |first| Origin::Line(first + below));
            let place = Subject { origin, ..subject.clone() }.at("");
            if *merged {
                let message = format!(
                    "this merge key brings in another `{key}` than the one above it. raygate and kustomize take the \
                     one above, and kubectl the merged one. Put `<<` first in its mapping"
                );
                report.add(Code::AmbiguousMerge, &place, message);
            } else {
                report.add(repeated, &place, format!("the key `{key}` stands twice in one mapping. Keep one"));
            }
        }
    }
}
