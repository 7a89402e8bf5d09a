//! The texts that are valid in each dimension, so that every example request is one that a caller could send.

use super::Dimension;
use crate::config::{EDITOR, names};

/// A namespace that no policy is likely to name.
pub const OTHER_PROFILE: &str = "other-profile";
/// A user whom no policy is likely to name.
pub const STRANGER: &str = "stranger@example.com";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Grammar {
    Namespace,
    Account,
    Method,
    Path,
    Host,
    /// The value of a header, a TLS server name or a JWT's principal, which may be absent.
    Value,
}

/// The state at the end of a text, which decides the bytes that may follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tail {
    Empty,
    Word,
    /// The last byte is a hyphen or a space, with which the text cannot end.
    Open,
    /// The text ends in a slash and this many dots.
    Slash(u8),
    Query,
}

impl Grammar {
    /// Returns `None` for a dimension of numbers.
    pub fn of(dimension: &Dimension) -> Option<Self> {
        Some(match dimension {
            Dimension::Namespace => Self::Namespace,
            Dimension::Account => Self::Account,
            Dimension::Method => Self::Method,
            Dimension::Path => Self::Path,
            Dimension::Host => Self::Host,
            Dimension::Header(_) | Dimension::Sni | Dimension::JwtPrincipal => Self::Value,
            _ => return None,
        })
    }

    /// Returns the values that make the most readable examples, the best first.
    pub fn preferred(self) -> &'static [&'static str] {
        match self {
            Self::Namespace => &[OTHER_PROFILE, "another-profile"],
            Self::Account => &[EDITOR, "default", "other"],
            Self::Method => &["GET", "POST", "PUT", "DELETE", "PATCH", "OPTIONS", "HEAD"],
            Self::Path => &["/", "/api/jobs/", "/other"],
            Self::Host => &["ray.example.com", "ray"],
            Self::Value => &[STRANGER],
        }
    }

    /// Returns the text that an example puts in place of a star.
    pub fn filler(self) -> &'static str {
        match self {
            Self::Namespace | Self::Account => "other",
            Self::Host => "ray",
            Self::Value => "stranger",
            Self::Method | Self::Path => "",
        }
    }

    /// Returns every byte that a text may contain, in groups of bytes that [`Self::step`] treats alike.
    pub fn alphabet(self) -> &'static [&'static [u8]] {
        const LOWER: &[u8] = b"xabcdefghijklmnopqrstuvwyz0123456789";
        const VISIBLE: &[u8] =
            b"xabcdefghijklmnopqrstuvwyz0123456789XABCDEFGHIJKLMNOPQRSTUVWYZ-_~:@=+,;!$&'()*%\"<>[\\]^`{|}";
        match self {
            Self::Namespace => &[LOWER, b"-"],
            Self::Account => &[LOWER, b"-", b"."],
            Self::Method => &[b"XABCDEFGHIJKLMNOPQRSTUVWYZ0123456789-_"],
            Self::Path => &[VISIBLE, b"/", b".", b"?"],
            Self::Host => &[VISIBLE, b"."],
            Self::Value => &[VISIBLE, b"./?#", b" "],
        }
    }

    /// Returns the state after `byte`, or `None` if no valid text continues with that byte.
    pub fn step(self, tail: Tail, byte: u8) -> Option<Tail> {
        let is_word = byte.is_ascii_lowercase() || byte.is_ascii_digit();
        match (self, tail, byte) {
            (Self::Namespace | Self::Account, _, _) if is_word => Some(Tail::Word),
            (Self::Namespace | Self::Account, Tail::Word | Tail::Open, b'-') => Some(Tail::Open),
            (Self::Account, Tail::Word, b'.') => Some(Tail::Empty),
            (Self::Namespace | Self::Account, _, _) => None,
            (Self::Value, _, b' ') => (tail != Tail::Empty).then_some(Tail::Open),
            _ if byte.is_ascii_control() || byte == b' ' => None,
            (Self::Method, _, _) => (!byte.is_ascii_lowercase()).then_some(Tail::Word),
            // Normalization leaves no fragment, and no segment of one or two dots.
            (Self::Path, _, b'#') | (Self::Path, Tail::Slash(1..), b'/' | b'?') => None,
            (Self::Path, Tail::Empty, _) => (byte == b'/').then_some(Tail::Slash(0)),
            (Self::Path, Tail::Query, _) | (Self::Path, _, b'?') => Some(Tail::Query),
            (Self::Path, _, b'/') => Some(Tail::Slash(0)),
            (Self::Path, Tail::Slash(dots @ ..2), b'.') => Some(Tail::Slash(dots + 1)),
            _ => Some(Tail::Word),
        }
    }

    /// Whether a valid text may end in the state `tail`.
    pub fn ends(self, tail: Tail) -> bool {
        matches!(tail, Tail::Word | Tail::Slash(0) | Tail::Query) || (tail == Tail::Empty && self == Self::Value)
    }

    /// Whether `text` is a valid value in this grammar.
    pub fn holds(self, text: &str) -> bool {
        match self {
            Self::Namespace => names::namespace(text).is_ok(),
            Self::Account => names::is_domain(text),
            _ => text.bytes().try_fold(Tail::Empty, |tail, byte| self.step(tail, byte)).is_some_and(|t| self.ends(t)),
        }
    }
}
