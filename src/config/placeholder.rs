//! Fills in `{name}` and `{namespace}`. Other braces are left alone, because annotations hold JSON and paths
//! hold regular expressions.

pub const NAME: &str = "{name}";
pub const NAMESPACE: &str = "{namespace}";

/// What the placeholders stand for in one route.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub name: Option<&'a str>,
    pub namespace: Option<&'a str>,
}

impl Values<'_> {
    /// Fills in `template`. The error is the placeholder that has no value.
    pub fn fill(self, template: &str) -> Result<String, &'static str> {
        [(NAME, self.name), (NAMESPACE, self.namespace)].into_iter().try_fold(template.to_owned(), |text, pair| {
            match pair {
                (placeholder, Some(value)) => Ok(text.replace(placeholder, value)),
                (placeholder, None) if text.contains(placeholder) => Err(placeholder),
                (_, None) => Ok(text),
            }
        })
    }
}

/// Whether `template` gives `host` for some values of the placeholders.
pub fn fits(template: &str, host: &str) -> bool {
    let literal = regex_lite::escape(&template.trim().trim_end_matches('.').to_ascii_lowercase());
    let pattern = [NAME, NAMESPACE].iter().fold(literal, |text, it| text.replace(&regex_lite::escape(it), "[^.]+"));
    regex_lite::Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(host))
}

/// Returns a message if a filled host or path still has a word in braces, such as `{namepsace}`. `{2,3}` is no word.
pub fn near_miss(text: &str) -> Option<String> {
    let word = text
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .find(|inner| inner.bytes().filter(u8::is_ascii_alphabetic).count() > 1)?;
    Some(format!("`{{{word}}}` is not a placeholder. Write `{NAME}` or `{NAMESPACE}`"))
}
