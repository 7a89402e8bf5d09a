//! The requests that some formulas tell apart, and the algebra of their sets.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::classes::{Classes, Ranges, ranges};
use super::diagrams::{Bits, Diagrams, Set};
use super::formula::{Dimension, FIRST_IPV6, JWT, Requests, Term, Test, address};
use super::grammar::OTHER_PROFILE;
use crate::config::Account;
use crate::istio::{Request, TrustDomains};

pub(super) struct Axis {
    pub dimension: Dimension,
    pub classes: Rc<Classes>,
    pub bits: Bits,
}

/// Every part of the declared formulas, with its set once that set has been computed.
pub(super) type Terms = FxHashMap<*const Term, Option<Set>>;

pub struct Space<'s> {
    diagrams: &'s mut Diagrams,
    trust: &'s TrustDomains,
    /// The axes are in the order of their variables. The dimensions that manifests do not show come last.
    axes: Vec<Axis>,
    positions: FxHashMap<Dimension, usize>,
    sets: Terms,
    /// A cache for [`Self::unnamed`] and [`Self::in_groups`], which are called often and cost as much as all the names.
    unnamed: FxHashMap<Dimension, Set>,
}

/// Values of a dimension of texts that no formula tells apart.
pub struct Class {
    /// The example is empty for an absent header.
    pub example: String,
    /// Whether the class is a single value that a formula names.
    pub is_named: bool,
    /// Every request with such a value.
    pub set: Set,
}

impl<'s> Space<'s> {
    pub(super) fn new(diagrams: &'s mut Diagrams, trust: &'s TrustDomains, axes: Vec<Axis>, sets: Terms) -> Self {
        let positions = axes.iter().zip(0..).map(|(axis, position)| (axis.dimension.clone(), position)).collect();
        Self { diagrams, trust, axes, positions, sets, unnamed: FxHashMap::default() }
    }

    /// Returns the set of a formula that the solver was given. Any other formula makes the whole question fail.
    pub fn set(&mut self, formula: &Requests) -> Set {
        let key = Rc::as_ptr(&formula.0);
        match (self.sets.get(&key), formula.constant()) {
            (_, Some(every)) => return if every { Set::EVERY } else { Set::NONE },
            (Some(Some(known)), _) => return *known,
            (Some(None), _) => {}
            (None, _) => self.diagrams.budget.set(0),
        }
        let set = match &*formula.0 {
            Term::Test(dimension, test) => {
                let passing = self.axis(dimension).map(|axis| axis.classes.passing(test));
                self.of_classes(dimension, passing.unwrap_or_default())
            }
            Term::Not(inner) => {
                let inner = self.set(inner);
                self.minus(Set::EVERY, inner)
            }
            Term::All(parts) => self.joined(parts, Diagrams::and),
            Term::Any(parts) => self.union_in_one_dimension(parts).unwrap_or_else(|| self.joined(parts, Diagrams::or)),
        };
        self.sets.insert(key, Some(set));
        set
    }

    /// Returns the union of `parts` in one step, if they all test one dimension, as a list of paths or of ports does.
    fn union_in_one_dimension(&mut self, parts: &[Requests]) -> Option<Set> {
        let Term::Test(dimension, _) = &*parts.first()?.0 else { return None };
        let (axis, mut passing) = (self.axis(dimension)?, Ranges::new());
        for part in parts {
            match &*part.0 {
                Term::Test(its, test) if its == dimension => passing.extend(axis.classes.passing(test)),
                _ => return None,
            }
        }
        passing.sort_unstable();
        passing.dedup_by(|later, earlier| {
            let touches = later.0 <= earlier.1;
            earlier.1 = if touches { earlier.1.max(later.1) } else { earlier.1 };
            touches
        });
        Some(self.of_classes(dimension, passing))
    }

    /// Joins `parts` by halves, since joining one at a time would copy the growing result each time.
    fn joined(&mut self, parts: &[Requests], join: fn(&mut Diagrams, Set, Set) -> Set) -> Set {
        if let [only] = parts {
            return self.set(only);
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let (left, right) = (self.joined(left, join), self.joined(right, join));
        join(self.diagrams, left, right)
    }

    fn axis(&self, dimension: &Dimension) -> Option<&Axis> {
        self.axes.get(*self.positions.get(dimension)?)
    }

    /// Returns the requests in `classes`.
    /// Numbers beyond the last class count as that class, so that each means a request.
    fn of_classes(&mut self, dimension: &Dimension, mut classes: Vec<(usize, usize)>) -> Set {
        let Some(axis) = self.axis(dimension) else { return Set::NONE };
        classes.retain(|(first, end)| first < end);
        if let Some((_, end)) = classes.last_mut().filter(|(_, end)| *end == axis.classes.len()) {
            *end = 1 << axis.bits.count;
        }
        self.diagrams.numbers(axis.bits, &classes)
    }

    pub fn and(&mut self, left: Set, right: Set) -> Set {
        self.diagrams.and(left, right)
    }

    pub fn or(&mut self, left: Set, right: Set) -> Set {
        self.diagrams.or(left, right)
    }

    pub fn minus(&mut self, left: Set, right: Set) -> Set {
        self.diagrams.minus(left, right)
    }

    /// Returns the members of `set` that satisfy `formula`.
    pub fn within(&mut self, set: Set, formula: &Requests) -> Set {
        // Such a pair is typically ports and paths. The paths go first, since they often leave nothing, and the cached
        // result serves other ports too.
        if let Term::All(parts) = &*formula.0
            && let [first, second] = &parts[..]
        {
            return [second, first].into_iter().fold(set, |set, part| self.within_whole(set, part));
        }
        self.within_whole(set, formula)
    }

    fn within_whole(&mut self, set: Set, formula: &Requests) -> Set {
        if set.is_empty() {
            return set;
        }
        let other = self.set(formula);
        self.and(set, other)
    }

    /// Returns every request that differs from a member of `set` only along `dimension`.
    pub fn forget(&mut self, set: Set, dimension: &Dimension) -> Set {
        self.axis(dimension).map(|axis| axis.bits).map_or(set, |bits| self.diagrams.forget(set, bits))
    }

    /// Returns every request that equals some member of `set` along all of `dimensions`.
    pub fn alike_along(&mut self, mut set: Set, dimensions: &[Dimension]) -> Set {
        let mut kept: Vec<_> = dimensions.iter().filter_map(|dimension| Some(self.axis(dimension)?.bits)).collect();
        kept.sort_by_key(|bits| std::cmp::Reverse((bits.first, bits.count)));
        let mut end = self.diagrams.variables();
        for bits in kept.into_iter().chain([Bits { first: 0, count: 0 }]) {
            let first = bits.first + bits.count;
            set = self.diagrams.forget(set, Bits { first, count: end - first });
            end = bits.first;
        }
        set
    }

    fn axes_not_in_manifests(&self) -> &[Axis] {
        &self.axes[self.axes.partition_point(|axis| axis.dimension.condition().is_none())..]
    }

    /// Returns the requests that are in `set` for some value of the dimensions that manifests do not show.
    pub fn possible(&mut self, set: Set) -> Set {
        let Some(first) = self.axes_not_in_manifests().first().map(|axis| axis.bits.first) else { return set };
        self.diagrams.forget(set, Bits { first, count: self.diagrams.variables() - first })
    }

    /// Returns the requests that are in `set` for every value of the dimensions that manifests do not show. Addresses
    /// are assumed to be IPv4, and the JWT to be omitted, as any caller can do.
    pub fn certain(&mut self, set: Set) -> Set {
        if self.axes_not_in_manifests().is_empty() {
            return set;
        }
        let mut outside = self.minus(Set::EVERY, set);
        let usual = self.axes_not_in_manifests().iter().filter_map(|Axis { dimension, classes, .. }| match dimension {
            _ if dimension.is_address() => {
                Some((dimension.clone(), classes.passing(&Test::Between(0, FIRST_IPV6 - 1))))
            }
            _ => (dimension.condition() == Some(JWT)).then(|| (dimension.clone(), vec![(0, 1)])),
        });
        for (dimension, classes) in usual.collect_vec() {
            let usual = self.of_classes(&dimension, classes);
            outside = self.and(outside, usual);
        }
        let outside = self.possible(outside);
        self.minus(Set::EVERY, outside)
    }

    /// Returns the facts that manifests do not show and on which membership in `set` depends.
    pub fn conditions(&self, set: Set) -> BTreeSet<String> {
        let unseen = self.axes_not_in_manifests();
        let axis = |variable| unseen.get(unseen.partition_point(|axis| axis.bits.first <= variable).checked_sub(1)?);
        self.diagrams
            .support(set)
            .filter_map(|variable| axis(variable)?.dimension.condition())
            .map(Into::into)
            .collect()
    }

    /// Returns the requests whose value along `dimension` is not named by any formula.
    pub fn unnamed(&mut self, dimension: &Dimension) -> Set {
        let Some(Classes::Texts(texts)) = self.axis(dimension).map(|axis| &*axis.classes) else { return Set::EVERY };
        if let Some(known) = self.unnamed.get(dimension) {
            return *known;
        }
        let mut named: Vec<_> = texts.named.values().copied().collect();
        named.sort_unstable();
        let named = self.of_classes(dimension, ranges(named));
        let unnamed = self.minus(Set::EVERY, named);
        self.unnamed.insert(dimension.clone(), unnamed);
        unnamed
    }

    /// Returns the requests whose value along `dimension` matches neither a value nor a wildcard of any formula.
    pub fn others(&mut self, dimension: &Dimension) -> Set {
        let Some(Classes::Texts(texts)) = self.axis(dimension).map(|axis| &*axis.classes) else { return Set::EVERY };
        self.of_classes(dimension, ranges(texts.others.iter().copied()))
    }

    /// Returns the user groups that the formulas name.
    pub fn groups(&self) -> Vec<String> {
        let name = |axis: &Axis| if let Dimension::Group(name) = &axis.dimension { Some(name.clone()) } else { None };
        self.axes.iter().filter_map(name).collect()
    }

    /// Returns the requests of users who are in the `wanted` groups, and in no other group that a formula names.
    pub fn in_groups(&mut self, wanted: &[String]) -> Set {
        let key = Dimension::Group(String::new());
        if !self.unnamed.contains_key(&key) {
            let outside = self.groups().into_iter().rev().fold(Set::EVERY, |set, name| {
                let outside = self.of_classes(&Dimension::Group(name), vec![(0, 1)]);
                self.and(outside, set)
            });
            self.unnamed.insert(key.clone(), outside);
        }
        wanted.iter().fold(self.unnamed.get(&key).copied().unwrap_or(Set::EVERY), |set, name| self.joining(set, name))
    }

    /// Returns the requests of `set`, as sent by users who are also in the group `name`.
    pub fn joining(&mut self, set: Set, name: &str) -> Set {
        let dimension = Dimension::Group(name.into());
        if self.axis(&dimension).is_none() {
            return set;
        }
        let (either, inside) = (self.forget(set, &dimension), self.of_classes(&dimension, vec![(1, 2)]));
        self.and(either, inside)
    }

    /// Returns every request that differs from a member of `set` only in the user's groups.
    pub fn forget_groups(&mut self, set: Set) -> Set {
        let mut all = self.axes.iter().filter(|it| matches!(it.dimension, Dimension::Group(_))).map(|it| it.bits);
        let Some(Bits { first, .. }) = all.next() else { return set };
        self.diagrams.forget(set, Bits { first, count: 1 + all.count() })
    }

    /// Returns the classes that members of `set` have along `dimension`, as ascending, half-open ranges.
    fn spelled(&mut self, set: Set, dimension: &Dimension) -> Option<(Rc<Classes>, Ranges)> {
        let (classes, bits) = self.axis(dimension).map(|axis| (Rc::clone(&axis.classes), axis.bits))?;
        let ranges = self.diagrams.spelled(set, bits).into_iter().map(|(first, end)| (first, end.min(classes.len())));
        let ranges = ranges.filter(|(first, end)| first < end).collect();
        Some((classes, ranges))
    }

    /// Returns the classes that members of `set` have along a dimension of texts, the most readable example first.
    pub fn classes(&mut self, set: Set, dimension: &Dimension) -> Vec<Class> {
        let Some((classes, ranges)) = self.spelled(set, dimension) else { return Vec::new() };
        let Classes::Texts(texts) = &*classes else { return Vec::new() };
        let class = |class: usize| {
            let example = texts.examples[class].clone();
            let is_named = example.as_ref().is_some_and(|text| texts.named.contains_key(text));
            Class {
                example: example.unwrap_or_default(),
                is_named,
                set: self.of_classes(dimension, vec![(class, class + 1)]),
            }
        };
        ranges.into_iter().flat_map(|(first, end)| first..end).map(class).collect()
    }

    /// Returns the ports of the members of `set`, as ascending ranges with both ends included.
    pub fn ports(&mut self, set: Set) -> Vec<(u16, u16)> {
        let Some((classes, ranges)) = self.spelled(set, &Dimension::Port) else { return Vec::new() };
        let ends = |(first, end): (usize, usize)| {
            Some((classes.bounds(first)?.0.try_into().ok()?, classes.bounds(end - 1)?.1.try_into().ok()?))
        };
        ranges.into_iter().filter_map(ends).collect()
    }

    /// Returns the simplest member of `set`. Of what manifests do not show, the request has only the addresses and the
    /// server name. Those fields and the host are set only if a formula tests them.
    pub fn witness(&self, set: Set) -> Option<Request> {
        let ones = self.diagrams.least(set)?;
        let (mut request, mut domain, mut namespace) = (Request::default(), None, "");
        for Axis { dimension, classes, bits } in &self.axes {
            let own = ones[ones.partition_point(|&one| one < bits.first)..].iter().take_while(|&&one| bits.holds(one));
            let class = own.map(|one| 1 << (bits.first + bits.count - 1 - one)).sum::<usize>().min(classes.len() - 1);
            let (least, greatest) = classes.bounds(class).unwrap_or_default();
            let text = if let Classes::Texts(texts) = &**classes { texts.examples[class].as_deref() } else { None };
            let ip = Some(address(least, greatest));
            match dimension {
                Dimension::Port => request.port = least.try_into().ok()?,
                Dimension::Peer => domain = usize::try_from(least).ok()?.checked_sub(1).map(|at| &self.trust.all()[at]),
                Dimension::Namespace => {
                    namespace = text?;
                    request.namespace = (domain.is_none() && namespace != OTHER_PROFILE).then(|| namespace.into());
                }
                Dimension::Account => {
                    request.principal =
                        domain.zip(text).map(|(domain, name)| Account::new(namespace, name).principal_in(domain));
                }
                Dimension::Method => request.method = text?.into(),
                Dimension::Path => request.path = text?.into(),
                Dimension::Host => request.host = text.map(Into::into),
                Dimension::Header(name) => request.headers.extend(text.map(|text| (name.clone(), text.into()))),
                Dimension::Group(name) => request.groups.extend((class == 1).then(|| name.clone())),
                Dimension::SourceIp => request.ip = ip,
                Dimension::RemoteIp => request.remote_ip = ip,
                Dimension::DestinationIp => request.destination_ip = ip,
                Dimension::Sni => request.sni = Some(text.unwrap_or_default().into()),
                Dimension::JwtPrincipal | Dimension::Fact { .. } => {}
            }
        }
        Some(request)
    }
}
