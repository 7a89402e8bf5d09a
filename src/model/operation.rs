//! An operation selects some of the requests to one port by their methods and paths.

use std::fmt;

use itertools::{Itertools, chain};

use crate::istio::path_matches;
use crate::ray::viewer;

/// An operation matches requests by method and path. An empty list matches any method, or any path.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operation {
    pub methods: Vec<String>,
    /// The paths use the syntax of `paths` in an Istio AuthorizationPolicy.
    pub paths: Vec<String>,
}

/// Whether `path` is `prefix` or lies below it, by whole segments.
pub fn is_within(path: &str, prefix: &str) -> bool {
    path.strip_prefix(prefix.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

const START: &str = "^(?:";
const END: &str = r")(?:\?.*)?$";
/// Each pair holds a special part of a path, and its spelling in a regular expression.
const SPELLINGS: [(&str, &str); 3] = [(".", r"\."), ("{*}", "[^/?]+"), ("*", "[^?]*")];

impl Operation {
    /// Returns the requests that the role `view` may send to a dashboard at `base`, which has no final slash.
    pub fn reading(base: &str) -> Self {
        let paths = viewer::PATHS.iter().map(|path| format!("{base}{path}"));
        let paths = chain((!base.is_empty()).then(|| base.into()), paths).collect();
        Self { methods: viewer::METHODS.map(Into::into).into(), paths }
    }

    /// Returns the operation that matches `prefix`, which has no final slash, and every path below it.
    pub fn below(prefix: &str) -> Self {
        Self { methods: Vec::new(), paths: vec![prefix.into(), format!("{prefix}/*")] }
    }

    /// Returns the prefix from which [`Self::below`] would make this operation, if there is one.
    pub fn prefix(&self) -> Option<&str> {
        self.paths.first().map(String::as_str).filter(|prefix| *self == Self::below(prefix))
    }

    pub fn matches(&self, method: &str, path: &str) -> bool {
        (self.methods.is_empty() || self.methods.iter().any(|it| it == method))
            && (self.paths.is_empty() || self.paths.iter().any(|it| path_matches(it, path)))
    }

    /// Returns regular expressions that match the paths with any query. Each expression holds as many paths as fit into
    /// `longest` characters.
    pub fn patterns(&self, longest: usize) -> Vec<String> {
        let spell =
            |path: &String| SPELLINGS.iter().fold(path.clone(), |path, (sign, as_regex)| path.replace(sign, as_regex));
        let join = |left: String, right: String| match START.len() + left.len() + 1 + right.len() + END.len() {
            length if length <= longest => Ok(format!("{left}|{right}")),
            _ => Err((left, right)),
        };
        self.paths.iter().map(spell).coalesce(join).map(|choices| format!("{START}{choices}{END}")).collect()
    }

    /// Returns the paths of a regular expression, if [`Self::patterns`] could have written that expression.
    pub fn paths_of(pattern: &str) -> Option<Vec<String>> {
        let read =
            |choice: &str| SPELLINGS.iter().fold(choice.to_owned(), |it, (sign, as_regex)| it.replace(as_regex, sign));
        let paths = pattern.strip_prefix(START)?.strip_suffix(END)?.split('|').map(read).collect_vec();
        let is_plain = |path: &String| {
            let literal = path.strip_suffix('*').unwrap_or(path).replace("/{*}", "");
            literal.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.:~".contains(&byte))
        };
        let read = Self { methods: Vec::new(), paths };
        (read.paths.iter().all(is_plain) && read.patterns(usize::MAX) == [pattern]).then_some(read.paths)
    }

    fn only_reads(&self) -> bool {
        let mut bases = viewer::PATHS.iter().filter_map(|path| self.paths.last()?.strip_suffix(path));
        self.methods == viewer::METHODS
            && bases.any(|base| self.paths.iter().all(|path| Self::reading(base).paths.contains(path)))
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.prefix() {
            Some(prefix) => write!(f, "only for {prefix}"),
            None if self.only_reads() => f.write_str("only to read"),
            None => write!(f, "only for {}", chain(&self.methods, &self.paths).join(" ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_patterns_match_what_the_paths_do_and_are_read_back() {
        let reading = Operation::reading("/ray/v1.0");
        let patterns = reading.patterns(1024);
        assert!(patterns.iter().all(|it| it.len() <= 1024));
        assert_eq!(patterns.iter().flat_map(|it| Operation::paths_of(it).unwrap()).collect_vec(), reading.paths);
        let matches = |path: &str| patterns.iter().any(|it| regex::Regex::new(it).unwrap().is_match(path));
        for path in
            ["", "/", "/nodes/a", "/nodes/a/b", "/nodes/", "/static/a/b.js", "/api/jobs/x/stop", "/nodes;x", "x"]
        {
            let path = format!("/ray/v1.0{path}");
            assert_eq!(matches(&path), reading.matches("GET", &path), "{path}");
            assert_eq!(matches(&format!("{path}?to=/nodes")), reading.matches("GET", &path), "{path}");
        }
        assert!(!matches("/ray/v1x0/"));
    }

    #[test]
    fn a_pattern_of_another_form_is_not_read() {
        for choices in ["/a.b", "/a|.*", "/a+", "/a[^?]*/b", "/a)|(?:/b", "[^?]*/b", "/a*"] {
            assert_eq!(Operation::paths_of(&format!("{START}{choices}{END}")), None, "{choices}");
        }
    }
}
