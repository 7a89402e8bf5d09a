//! Sets of ports, which may hold the thirty thousand that Ray picks from.

use std::fmt;

/// Ascending ranges that do not touch, with both ends included.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ports(Vec<(u16, u16)>);

impl Ports {
    pub fn range(first: u16, last: u16) -> Self {
        Self(Vec::from_iter((first <= last).then_some((first, last))))
    }

    /// Reads what [`Self::spelled`] gives, joined by commas. It passes over anything else.
    pub fn from_list(text: &str) -> Self {
        let range = |entry: &str| {
            let (first, last) = entry.split_once('-').unwrap_or((entry, entry));
            Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
        };
        text.trim_matches(['"', '\'']).split(',').filter_map(range).filter(|(first, last)| first <= last).collect()
    }

    pub fn add(&mut self, mut first: u16, mut last: u16) {
        let start = self.0.partition_point(|&(_, end)| end.saturating_add(1) < first);
        let end = self.0.partition_point(|&(begin, _)| begin <= last.saturating_add(1));
        for &(begin, end) in &self.0[start..end] {
            (first, last) = (first.min(begin), last.max(end));
        }
        self.0.splice(start..end, [(first, last)]);
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|&(first, last)| self.add(first, last));
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let mut rest = Self::default();
        for &(first, last) in &self.0 {
            let mut next = Some(first);
            for &(begin, end) in other.0.iter().filter(|&&(begin, end)| begin <= last && first <= end) {
                rest.0.extend(next.filter(|&next| next < begin).map(|next| (next, begin - 1)));
                next = end.checked_add(1);
            }
            rest.0.extend(next.filter(|&next| next <= last).map(|next| (next, last)));
        }
        rest
    }

    pub fn first(&self) -> Option<u16> {
        self.0.first().map(|range| range.0)
    }

    #[must_use]
    pub fn within(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first and the last port of each range.
    pub fn ranges(&self) -> impl Iterator<Item = (u16, u16)> {
        self.0.iter().copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = u16> {
        self.ranges().flat_map(|(first, last)| first..=last)
    }

    pub fn contains(&self, port: u16) -> bool {
        self.0.get(self.0.partition_point(|&(_, last)| last < port)).is_some_and(|&(first, _)| first <= port)
    }

    /// `6379` or `10002-10011` for each range.
    pub fn spelled(&self) -> Vec<String> {
        self.0.iter().map(|&(a, b)| if a == b { a.to_string() } else { format!("{a}-{b}") }).collect()
    }
}

impl FromIterator<(u16, u16)> for Ports {
    fn from_iter<T: IntoIterator<Item = (u16, u16)>>(ranges: T) -> Self {
        let mut ports = Self::default();
        ranges.into_iter().for_each(|(first, last)| ports.add(first, last));
        ports
    }
}

impl FromIterator<u16> for Ports {
    fn from_iter<T: IntoIterator<Item = u16>>(ports: T) -> Self {
        ports.into_iter().map(|port| (port, port)).collect()
    }
}

impl<'a> FromIterator<&'a Ports> for Ports {
    fn from_iter<T: IntoIterator<Item = &'a Ports>>(sets: T) -> Self {
        sets.into_iter().flat_map(|ports| ports.0.iter().copied()).collect()
    }
}

impl fmt::Display for Ports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled().join(", "))
    }
}

/// `first..=last` cut so that each of the ascending `cuts` in it stands alone.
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
