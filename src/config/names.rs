//! Kubernetes' rules for names. Each check's error says what the rule is.

use anyhow::{Result, ensure};

fn is_label(text: &str) -> bool {
    (1..=63).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        && text.trim_matches('-') == text
}

pub fn is_domain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_label)
}

pub(super) fn is_url(text: &str) -> bool {
    let rest = text.strip_prefix("http://").or(text.strip_prefix("https://")).unwrap_or_default();
    !rest.is_empty()
        && !rest.starts_with('/')
        && rest.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"'".contains(&byte))
}

pub fn namespace(text: &str) -> Result<&str> {
    ensure!(is_label(text), "{text:?} is not a namespace. Use at most 63 lower-case letters, digits and inner hyphens");
    Ok(text)
}

/// The name of most kinds of object: a ServiceAccount, a Secret, a RayAccess.
pub fn object(text: &str) -> Result<&str> {
    ensure!(is_domain(text), "{text:?} is not a valid name. Use lower-case letters, digits, and inner hyphens or dots");
    Ok(text)
}

/// A name that is, or becomes part of, a Service's.
pub fn service(text: &str, longest: usize) -> Result<&str> {
    ensure!(
        is_label(text) && text.len() <= longest && text.starts_with(|c: char| c.is_ascii_lowercase()),
        "{text:?} is not a valid name here. Use at most {longest} lower-case letters, digits and inner hyphens, \
         starting with a letter"
    );
    Ok(text)
}

pub fn annotation_key(text: &str) -> Result<&str> {
    let (prefix, name) = text.split_once('/').unwrap_or(("x", text));
    let name = name.to_ascii_lowercase().replace(['_', '.'], "-");
    ensure!(is_domain(&prefix.to_ascii_lowercase()) && is_label(&name), "{text:?} is not a valid annotation key");
    Ok(text)
}

/// The name of a header or a cookie, as far as it can stand in a policy's key and in a script.
pub fn token(text: &str) -> Result<&str> {
    ensure!(
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)),
        "{text:?} is not a valid name. Use letters, digits and `-_.`"
    );
    Ok(text)
}

pub fn label(key: &str, value: &str) -> Result<()> {
    ensure!(annotation_key(key).is_ok(), "{key:?} is not a valid label key");
    ensure!(
        value.is_empty() || is_label(&value.to_ascii_lowercase().replace(['_', '.'], "-")),
        "{value:?} is not a valid label value. Use at most 63 letters, digits, and inner hyphens, dots or underscores"
    );
    Ok(())
}

/// Eight hexadecimal digits that stand for `text` in every release (FNV-1a).
pub fn digest(text: &str) -> String {
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}

pub fn ends_in_digest(name: &str) -> bool {
    name.rsplit_once('-').is_some_and(|(_, last)| last.len() == 8 && last.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// An ASCII `name` cut to `longest` characters, with a digest in place of what was cut.
pub fn fit(name: &str, longest: usize) -> String {
    if name.len() <= longest {
        return name.to_owned();
    }
    let kept: String = name.chars().take(longest.saturating_sub(9)).collect();
    format!("{}-{}", kept.trim_end_matches(['-', '.']), digest(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_names_never_change() {
        assert_eq!(digest("a"), "e40c292c");
        assert_eq!(fit("short", 20), "short");
        assert_ne!(fit(&format!("{}a", "x".repeat(70)), 63), fit(&format!("{}b", "x".repeat(70)), 63));
        assert_eq!(fit(&"x".repeat(70), 63).len(), 63);
    }
}
