//! Stores sets of ports as ranges, because a set may hold the thirty thousand ports that Ray picks from.

use rangemap::RangeInclusiveSet;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.spelled().join(", "))]
pub struct Ports(RangeInclusiveSet<u16>);

impl Ports {
    /// Returns the ports from `first` to `last`, both included.
    pub fn range(first: u16, last: u16) -> Self {
        [(first, last)].into_iter().collect()
    }

    /// Reads the output of [`Self::spelled`], joined by commas. Entries of any other form are skipped.
    pub fn from_list(text: &str) -> Self {
        let range = |entry: &str| {
            let (first, last) = entry.split_once('-').unwrap_or((entry, entry));
            Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
        };
        text.trim_matches(['"', '\'']).split(',').filter_map(range).collect()
    }

    pub fn add(&mut self, first: u16, last: u16) {
        self.0.extend((first <= last).then_some(first..=last));
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().flat_map(|range| other.0.gaps(range)).collect())
    }

    /// Returns the ports that are in both sets.
    #[must_use]
    pub fn within(&self, other: &Self) -> Self {
        Self(&self.0 & &other.0)
    }

    pub fn first(&self) -> Option<u16> {
        self.iter().next()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first and the last port of each range, ascending.
    pub fn ranges(&self) -> impl Iterator<Item = (u16, u16)> {
        self.0.iter().map(|range| (*range.start(), *range.end()))
    }

    pub fn iter(&self) -> impl Iterator<Item = u16> {
        self.0.iter().cloned().flatten()
    }

    pub fn contains(&self, port: u16) -> bool {
        self.0.contains(&port)
    }

    /// Formats each range as `6379` or `10002-10011`.
    pub fn spelled(&self) -> Vec<String> {
        self.ranges().map(|(a, b)| if a == b { a.to_string() } else { format!("{a}-{b}") }).collect()
    }
}

impl FromIterator<(u16, u16)> for Ports {
    fn from_iter<T: IntoIterator<Item = (u16, u16)>>(ranges: T) -> Self {
        Self(ranges.into_iter().filter(|(first, last)| first <= last).map(|(first, last)| first..=last).collect())
    }
}

impl FromIterator<u16> for Ports {
    fn from_iter<T: IntoIterator<Item = u16>>(ports: T) -> Self {
        ports.into_iter().map(|port| (port, port)).collect()
    }
}

impl<'a> FromIterator<&'a Ports> for Ports {
    fn from_iter<T: IntoIterator<Item = &'a Ports>>(sets: T) -> Self {
        sets.into_iter().flat_map(Self::ranges).collect()
    }
}

/// Splits `first..=last` into ranges so that each port of `cuts`, which must ascend, is a range of its own.
pub fn pieces(first: u16, last: u16, cuts: impl Iterator<Item = u16>) -> Vec<(u16, u16)> {
    let mut pieces = Vec::new();
    let mut next = Some(first);
    for cut in cuts {
        pieces.extend(next.filter(|&next| next < cut).map(|next| (next, cut - 1)));
        pieces.push((cut, cut));
        next = cut.checked_add(1);
    }
    pieces.extend(next.filter(|&next| next <= last).map(|next| (next, last)));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_join_where_they_touch() {
        let mut ports = Ports::default();
        for (first, last) in [(10, 10), (65535, 65535), (1, 3), (12, 20), (11, 11), (5, 5), (15, 16)] {
            ports.add(first, last);
        }
        assert_eq!(ports.to_string(), "1-3, 5, 10-20, 65535");
    }

    #[test]
    fn pieces_cover_the_range_once() {
        assert_eq!(pieces(5, 65535, [5, 8, 65535].into_iter()), [(5, 5), (6, 7), (8, 8), (9, 65534), (65535, 65535)]);
    }
}
