//! The one form into which all of Istio's kinds of pattern are read.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum GlobToken {
    Byte(u8),
    /// This lower-case letter, in either case.
    Letter(u8),
    /// One byte of a path's segment.
    One,
    /// Any number of bytes, up to the first byte that the span excludes.
    Many(Span),
    /// The end of the text, or the `?` that starts a query.
    Query,
}

/// The bytes that a wildcard matches: any in `Text`, all but `?` in `Path`, and all but `?` and `/` in `Segment`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Span {
    Text,
    Path,
    Segment,
}

impl Span {
    pub fn takes(self, byte: u8) -> bool {
        match self {
            Self::Text => true,
            Self::Path => byte != b'?',
            Self::Segment => byte != b'?' && byte != b'/',
        }
    }
}

const STAR: GlobToken = GlobToken::Many(Span::Text);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Glob(pub Vec<GlobToken>);

fn bytes(text: &str) -> impl Iterator<Item = GlobToken> {
    text.bytes().map(GlobToken::Byte)
}

impl Glob {
    pub fn of_text(text: &str) -> Self {
        Self(bytes(text).collect())
    }

    /// Reads a pattern with one wildcard, at the start or else at the end. Any other `*` is literal.
    pub fn of_pattern(pattern: &str) -> Self {
        Self::with_star(pattern, STAR)
    }

    fn with_star(pattern: &str, star: GlobToken) -> Self {
        Self(match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(suffix), _) => [star].into_iter().chain(bytes(suffix)).collect(),
            (None, Some(prefix)) => bytes(prefix).chain([star]).collect(),
            (None, None) => bytes(pattern).collect(),
        })
    }

    /// Reads a pattern in which every `*` matches any text.
    pub fn of_stars(pattern: &str) -> Self {
        let mut tokens: Vec<_> = pattern.bytes().map(|b| if b == b'*' { STAR } else { GlobToken::Byte(b) }).collect();
        tokens.dedup_by(|a, b| *a == STAR && *b == STAR);
        Self(tokens)
    }

    /// Reads a value of `paths`. Returns `None` if the value has a `?`, since a path is compared without its query.
    pub fn of_path(pattern: &str) -> Option<Self> {
        let mut tokens = Vec::new();
        if pattern.contains("{*}") || pattern.contains("{**}") {
            let many = pattern.split('/').position(|segment| segment == "{**}");
            for (index, segment) in pattern.split('/').enumerate() {
                tokens.extend((index > 0).then_some(GlobToken::Byte(b'/')));
                match segment {
                    "{*}" => tokens.extend([GlobToken::One, GlobToken::Many(Span::Segment)]),
                    _ if many == Some(index) => tokens.push(GlobToken::Many(Span::Path)),
                    _ => tokens.extend(bytes(segment)),
                }
            }
        } else {
            tokens = Self::with_star(pattern, GlobToken::Many(Span::Path)).0;
        }
        tokens.extend([GlobToken::Query, STAR]);
        (!pattern.contains('?')).then_some(Self(tokens))
    }

    pub fn ignoring_case(self) -> Self {
        let fold = |token| match token {
            GlobToken::Byte(byte) if byte.is_ascii_alphabetic() => GlobToken::Letter(byte.to_ascii_lowercase()),
            other => other,
        };
        Self(self.0.into_iter().map(fold).collect())
    }

    pub fn is_star(&self) -> bool {
        self.0 == [STAR]
    }

    /// Returns the text that the glob matches, if it matches only one.
    pub fn literal(&self) -> Option<String> {
        let byte = |token: &GlobToken| if let GlobToken::Byte(byte) = token { Some(*byte) } else { None };
        String::from_utf8(self.0.iter().map(byte).collect::<Option<_>>()?).ok()
    }

    /// Returns a text that the glob matches, with `filler` for each star.
    pub fn example(&self, filler: &str) -> Vec<u8> {
        let mut text = Vec::new();
        for token in self.0.iter().take_while(|token| **token != GlobToken::Query) {
            match token {
                GlobToken::Byte(byte) | GlobToken::Letter(byte) => text.push(*byte),
                GlobToken::One => text.push(b'x'),
                _ => text.extend(filler.bytes()),
            }
        }
        text
    }

    /// Returns each rest of the glob that may remain after matching `text`.
    /// The glob must have only bytes and plain stars.
    pub fn after(&self, text: &str) -> Vec<Self> {
        let past_stars = |at: usize| [Some(at), (self.0.get(at) == Some(&STAR)).then_some(at + 1)];
        let mut places = vec![0];
        for byte in text.bytes() {
            let step = |at: usize| match self.0.get(at)? {
                &STAR => Some(at),
                token => (*token == GlobToken::Byte(byte)).then_some(at + 1),
            };
            places = places.into_iter().flat_map(past_stars).flatten().filter_map(step).collect();
            places.sort_unstable();
            places.dedup();
        }
        places.into_iter().map(|at| Self(self.0[at..].into())).collect()
    }

    /// Returns each pair of globs for two texts without slashes, such that this glob matches the texts joined by
    /// `joint`. `joint` starts with a slash, and the glob must have only bytes and plain stars.
    pub fn around(&self, joint: &str) -> Vec<(Self, Self)> {
        const SLASH: GlobToken = GlobToken::Byte(b'/');
        let slash = self.0.iter().position(|token| *token == SLASH);
        let stars = (0..slash.unwrap_or(self.0.len())).filter(|&at| self.0[at] == STAR);
        // A star that matches the slash may match a part of the first text too.
        let cuts = stars.map(|at| (at + 1, at)).chain(slash.map(|at| (at, at)));
        let pairs = cuts.flat_map(|(end, start)| {
            let rests = Self(self.0[start..].into()).after(joint).into_iter();
            rests.filter(|rest| !rest.0.contains(&SLASH)).map(move |rest| (Self(self.0[..end].into()), rest))
        });
        pairs.collect()
    }
}
