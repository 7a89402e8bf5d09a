//! Builds the output from the input and from what becomes of each resource.

use serde_json::Value;

use crate::krm::{Code, Item, Report, Subject, list_items};

pub enum Fate {
    Keep,
    Drop,
    Change(Change),
}

pub struct Change {
    /// Without raygate's earlier edits.
    pub clean: Value,
    pub wanted: Value,
}

/// `fates` and `before` have one element for each resource. `last` belongs to no resource.
pub fn assemble(
    items: &[Item],
    fates: Vec<Fate>,
    before: Vec<Vec<Item>>,
    mut last: Vec<Item>,
    report: &mut Report,
) -> Vec<Item> {
    // What belongs to no resource takes the place of its earlier self, so that it does not move past later additions.
    let settled = before.iter().rposition(|items| !items.is_empty()).map_or(0, |position| position + 1);
    let (mut fates, mut before) = (fates.into_iter(), before.into_iter());
    let (mut out, mut passed) = (Vec::new(), 0);
    for item in items {
        let resources = item.resources();
        let own: Vec<_> = fates.by_ref().take(resources.len()).collect();
        out.extend(before.by_ref().take(own.len()).flatten());
        let is_earlier_self = |new: &Item| crate::krm::id(new.value()) == crate::krm::id(item.value());
        if passed >= settled && matches!(own[..], [Fate::Drop]) && last.iter().any(is_earlier_self) {
            out.append(&mut last);
        }
        passed += own.len();
        if own.iter().all(|fate| matches!(fate, Fate::Keep)) {
            out.push(item.clone());
        } else if let Some(Change { clean, wanted }) = changed(item.value(), &mut own.into_iter()) {
            let subject = match resources[..] {
                [only] => only.subject(),
                _ => Subject::file(item.file()),
            };
            let edited = item.edited(&clean, wanted).map_err(|error| {
                format!("raygate cannot edit this YAML without changing it ({error:#}). Write it in plain block style")
            });
            out.extend(report.check(Code::CannotEdit, &subject.at(""), edited));
        }
    }
    out.append(&mut last);
    out
}

/// Follows `Item::resources` through any Lists, taking one fate for each resource.
fn changed(value: &Value, fates: &mut impl Iterator<Item = Fate>) -> Option<Change> {
    let same = || Change { clean: value.clone(), wanted: value.clone() };
    let Some(elements) = list_items(value) else {
        return match if value.is_null() { Fate::Keep } else { fates.next()? } {
            Fate::Keep => Some(same()),
            Fate::Drop => None,
            Fate::Change(change) => Some(change),
        };
    };
    let (clean, wanted) =
        elements.iter().filter_map(|element| changed(element, fates)).map(|c| (c.clean, c.wanted)).unzip();
    let mut list = same();
    list.clean["items"] = Value::Array(clean);
    list.wanted["items"] = Value::Array(wanted);
    Some(list)
}
