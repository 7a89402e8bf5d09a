//! Writes a literal path as a pattern, and checks whether a controller can compile the user's pattern.

use regex_syntax::ast::ErrorKind;
use regex_syntax::ast::parse::Parser;

use crate::config::{Endpoint, PathType};
use crate::gateways::is_literal;
use crate::model::Route;
use crate::report::{Code, Report};

/// Returns a literal path as a regular expression. The dot is the only special character that the plan allows in one.
pub fn escaped(path: &str) -> String {
    path.replace('.', "\\.")
}

/// Checks an `ImplementationSpecific` path for a controller that matches it exactly unless it ends in one of
/// `wildcards`.
pub fn check_wildcard_path(route: &Route, wildcards: &[&str], report: &mut Report) {
    if route.path_type != PathType::ImplementationSpecific {
        return;
    }
    let stem = wildcards.iter().find_map(|wildcard| route.path.strip_suffix(wildcard));
    if !is_literal(stem.unwrap_or(&route.path)) {
        let message = format!(
            "this controller takes no regular expression, only a final `{}`. Use that, or pathType: Prefix",
            wildcards[0]
        );
        report.add(Code::InvalidPath, &route.place, message);
    } else if stem.is_none() && route.endpoint() == Some(Endpoint::Dashboard) {
        let message = format!(
            "this matches one page only, so the dashboard cannot load. End it in `{}`, or use pathType: Prefix",
            wildcards[0]
        );
        report.add(Code::InvalidPath, &route.place, message);
    }
}

/// Reports a path that is no regular expression. With `pcre`, groups that RE2 lacks pass too, such as a lookahead.
pub fn check_regex(route: &Route, pcre: bool, report: &mut Report) {
    let groups = if pcre { &["(?=", "(?!", "(?<=", "(?<!", "(?>"][..] } else { &[] };
    let pattern = groups.iter().fold(route.path.clone(), |pattern, group| pattern.replace(group, "(?:"));
    let Err(error) = Parser::new().parse(&pattern) else { return };
    // The regex dialects differ in their escapes and flags, but all refuse these errors.
    let refused = match error.kind() {
        ErrorKind::GroupUnclosed
        | ErrorKind::GroupUnopened
        | ErrorKind::ClassUnclosed
        | ErrorKind::ClassRangeInvalid
        | ErrorKind::RepetitionMissing
        | ErrorKind::RepetitionCountInvalid
        | ErrorKind::FlagUnexpectedEof => true,
        ErrorKind::UnsupportedLookAround | ErrorKind::UnsupportedBackreference => !pcre,
        _ => false,
    };
    if refused {
        let message = format!(
            "{:?} is no regular expression that the controller compiles: {}. Correct it",
            route.path,
            error.kind()
        );
        report.add(Code::InvalidPath, &route.place, message);
    }
}
