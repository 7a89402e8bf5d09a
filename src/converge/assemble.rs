//! Builds the output from the input and from what becomes of each resource.

use crate::json::Json;
use crate::krm::{Item, Subject, list_items};
use crate::report::{Code, Report};

pub enum Disposition {
    Keep,
    Drop,
    Change(Change),
}

pub struct Change {
    /// The resource without raygate's earlier edits.
    pub clean: Json,
    pub wanted: Json,
}

/// Builds the output. Each resource has an element in `dispositions`, and one in `before` with the new items that go
/// before it. The items in `last` belong to no resource.
pub fn assemble(
    items: &[Item],
    dispositions: Vec<Disposition>,
    before: Vec<Vec<Item>>,
    mut last: Vec<Item>,
    report: &mut Report,
) -> Vec<Item> {
    // `last` goes where its earlier version was, so that it does not move past items that were added since.
    let settled = before.iter().rposition(|items| !items.is_empty()).map_or(0, |position| position + 1);
    let (mut dispositions, mut before) = (dispositions.into_iter(), before.into_iter());
    let (mut out, mut passed) = (Vec::new(), 0);
    for item in items {
        let resources = item.resources();
        let own: Vec<_> = dispositions.by_ref().take(resources.len()).collect();
        out.extend(before.by_ref().take(own.len()).flatten());
        let is_earlier_self = |new: &Item| crate::krm::id(new.value()) == crate::krm::id(item.value());
        if passed >= settled && matches!(own[..], [Disposition::Drop]) && last.iter().any(is_earlier_self) {
            out.append(&mut last);
        }
        passed += own.len();
        if own.iter().all(|disposition| matches!(disposition, Disposition::Keep)) {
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

/// Applies one disposition to each resource in `value`, which may be a List. Returns `None` if `value` is dropped.
fn changed(value: &Json, dispositions: &mut impl Iterator<Item = Disposition>) -> Option<Change> {
    let same = || Change { clean: value.clone(), wanted: value.clone() };
    let Some(elements) = list_items(value) else {
        return match if value.is_null() { Disposition::Keep } else { dispositions.next()? } {
            Disposition::Keep => Some(same()),
            Disposition::Drop => None,
            Disposition::Change(change) => Some(change),
        };
    };
    let (clean, wanted): (Vec<_>, Vec<_>) =
        elements.iter().filter_map(|element| changed(element, dispositions)).map(|c| (c.clean, c.wanted)).unzip();
    let mut list = same();
    list.clean.set(&["items"], clean);
    list.wanted.set(&["items"], wanted);
    Some(list)
}
