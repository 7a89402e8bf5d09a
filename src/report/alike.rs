//! Groups findings that differ only in their namespace, so that one cause in many profiles is reported once.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Finding, Findings};

/// A list of namespaces is cut after this many. The JSON and SARIF outputs still have every result.
const MOST_NAMES: usize = 50;

/// Returns `text` with `{namespace}` wherever `namespace` appears as a word.
pub fn without_namespace(text: &str, namespace: &str) -> String {
    if namespace.is_empty() {
        return text.into();
    }
    let is_inside = |c: char| c.is_ascii_alphanumeric();
    let mut out = String::new();
    let mut done = 0;
    for (at, _) in text.match_indices(namespace) {
        let (before, after) = (&text[..at], &text[at + namespace.len()..]);
        // Between spaces a short name may be an English word.
        let is_prose =
            before.ends_with(' ') && after.starts_with(' ') && namespace.len() < 3 && !before.ends_with("-n ");
        if !before.ends_with(is_inside) && !after.starts_with(is_inside) && !is_prose {
            out.extend([&text[done..at], "{namespace}"]);
            done = at + namespace.len();
        }
    }
    out + &text[done..]
}

/// Groups the `items` whose text differs only in the namespace. The groups are in the order of their first items.
pub fn alike<T>(items: impl IntoIterator<Item = T>, text: impl Fn(&T) -> (String, &str)) -> Vec<Vec<T>> {
    let mut groups = IndexMap::<_, Vec<T>>::new();
    for item in items {
        let (text, namespace) = text(&item);
        groups.entry(without_namespace(&text, namespace)).or_default().push(item);
    }
    groups.into_values().collect()
}

pub fn listed<'n>(namespaces: impl IntoIterator<Item = &'n str>) -> String {
    let all = namespaces.into_iter().collect_vec();
    let rest = all.len().saturating_sub(MOST_NAMES);
    all.iter().take(MOST_NAMES).join(", ") + &if rest > 0 { format!(" and {rest} more") } else { String::new() }
}

/// Returns a sentence that lists the other namespaces of a group, or `None` if there are none.
pub fn also_in<'n>(others: impl IntoIterator<Item = &'n str>) -> Option<String> {
    Some(listed(others)).filter(|names| !names.is_empty()).map(|names| format!("The same holds in {names}"))
}

/// Returns the first finding of each cause, with the [`also_in`] sentence for the other findings of that cause.
pub fn causes(findings: &Findings) -> impl Iterator<Item = (&Finding, Option<String>)> {
    fn namespace(finding: &Finding) -> &str {
        finding.place.subject.namespace.as_deref().unwrap_or_default()
    }
    let groups = alike(findings, |it @ Finding { code, severity, place, message }| {
        // Without a namespace, only the file tells two objects of the same name apart.
        let own = if namespace(it).is_empty() { it.heading() } else { format!("{} {}", place.subject, place.field) };
        (format!("{severity} {code} {own} {message}"), namespace(it))
    });
    groups.into_iter().map(|group| (group[0], also_in(group.iter().map(|it| namespace(it)).unique().skip(1))))
}
