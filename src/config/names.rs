//! Checks names by Kubernetes' rules, and shortens long ones. Each check's error says what the rule is.

use anyhow::{Result, ensure};

/// Whether `text` is a DNS label by RFC 1123.
fn is_label(text: &str) -> bool {
    (1..=63).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        && text.trim_matches('-') == text
}

pub fn is_domain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_label)
}

/// Returns the host of a URL if its host and port are well formed. Placeholders and a proxy's variables are allowed.
pub(super) fn url_host(text: &str) -> Option<&str> {
    let authority = text.split_once("://")?.1.split(['/', '?', '#']).next()?.rsplit('@').next()?;
    let with_port = if authority.ends_with(']') { None } else { authority.rsplit_once(':') };
    let (host, port) = with_port.unwrap_or((authority, "80"));
    let is_host = match host.strip_prefix('[') {
        Some(address) => address.strip_suffix(']')?.parse::<std::net::Ipv6Addr>().is_ok(),
        None => !host.is_empty() && !host.contains([':', '[', ']', '\\', '^', '|', '`']),
    };
    let is_port = port.starts_with('$') || port.parse::<u16>().is_ok_and(|port| port > 0);
    (is_host && is_port).then_some(host)
}

pub(super) fn is_url(text: &str) -> bool {
    let rest = text.strip_prefix("http://").or(text.strip_prefix("https://")).unwrap_or_default();
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let path = rest.split('?').next().unwrap_or_default();
    // Istio accepts no longer `jwksUri`.
    text.len() <= 2048
        && !rest.is_empty()
        && url_host(text).is_some()
        && path.split('%').skip(1).all(is_escape)
        && rest.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"'".contains(&byte))
}

pub fn namespace(text: &str) -> Result<&str> {
    ensure!(is_label(text), "{text:?} is not a namespace. Use at most 63 lower-case letters, digits and inner hyphens");
    Ok(text)
}

/// Checks the name of most kinds of object, such as a ServiceAccount, a Secret or a RayAccess.
pub fn object(text: &str) -> Result<&str> {
    ensure!(is_domain(text), "{text:?} is not a valid name. Use lower-case letters, digits, and inner hyphens or dots");
    Ok(text)
}

/// Checks a name that is, or becomes part of, the name of a Service.
pub fn service(text: &str, longest: usize) -> Result<&str> {
    ensure!(
        is_label(text) && text.len() <= longest && text.starts_with(|c: char| c.is_ascii_lowercase()),
        "{text:?} is not a valid name here. Use at most {longest} lower-case letters, digits and inner hyphens, \
         starting with a letter"
    );
    Ok(text)
}

/// Checks the name of a port, which Kubernetes calls an `IANA_SVC_NAME`.
pub(super) fn port(text: &str) -> Result<&str> {
    ensure!(
        is_label(text) && text.len() <= 15 && !text.contains("--") && text.contains(|c: char| c.is_ascii_lowercase()),
        "{text:?} is not a port. Write its number, or its name of at most 15 characters: lower-case letters, of which \
         it needs one, digits and single inner hyphens"
    );
    Ok(text)
}

/// Checks an API group. The core group has the empty name.
pub(super) fn group(text: &str) -> Result<&str> {
    ensure!(
        text.is_empty() || is_domain(text),
        "{text:?} is not an API group. Write it in lower case, with no version"
    );
    Ok(text)
}

pub(super) fn kind(text: &str) -> Result<&str> {
    ensure!(
        service(&text.to_ascii_lowercase(), 63).is_ok(),
        "{text:?} is not a kind. Use at most 63 letters, digits and inner hyphens, starting with a letter"
    );
    Ok(text)
}

/// Whether `text` is valid as a label's value, or as the part of a label's key after the prefix.
fn is_label_text(text: &str) -> bool {
    is_label(&text.to_ascii_lowercase().replace(['_', '.'], "-"))
}

fn is_qualified(text: &str) -> bool {
    text.split_once('/').map_or_else(|| is_label_text(text), |(prefix, name)| is_domain(prefix) && is_label_text(name))
}

const KEY_RULE: &str = "Use at most 63 letters, digits, and inner hyphens, dots or underscores, which may follow a \
                        domain in lower case and a slash";

/// Checks an annotation's key. Unlike in a label's key, the prefix may have capitals.
pub fn annotation_key(text: &str) -> Result<&str> {
    ensure!(is_qualified(&text.to_ascii_lowercase()), "{text:?} is not a valid annotation key. {KEY_RULE}");
    Ok(text)
}

pub(super) fn label_key(text: &str) -> Result<&str> {
    ensure!(is_qualified(text), "{text:?} is not a valid label key. {KEY_RULE}");
    Ok(text)
}

pub(super) fn label_value(text: &str) -> Result<&str> {
    ensure!(
        text.is_empty() || is_label_text(text),
        "{text:?} is not a valid label value. Use at most 63 letters, digits, and inner hyphens, dots or underscores"
    );
    Ok(text)
}

/// Checks the name of a header or a cookie. Only characters that are safe in a policy's key and in a script pass.
pub fn token(text: &str) -> Result<&str> {
    ensure!(
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)),
        "{text:?} is not a valid name. Use letters, digits and `-_.`"
    );
    Ok(text)
}

/// Returns the FNV-1a hash of `text` as eight hexadecimal digits, which must be the same in every release.
pub fn digest(text: &str) -> String {
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}

pub fn ends_in_digest(name: &str) -> bool {
    name.rsplit_once('-').is_some_and(|(_, last)| last.len() == 8 && last.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Cuts an ASCII `name` to `longest` characters, with a digest in place of what was cut.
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
