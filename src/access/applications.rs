//! Finds the path prefixes on Serve's port that policies and routes name, since a caller may be admitted to only some.

use itertools::{Itertools, chain};

use super::requests::{Requests, Set, Space};
use super::{AuditedWorkload, Destination, Purpose};
use crate::config::Endpoint;
use crate::gateways::Rewrite;
use crate::istio::{Action, Attribute, Author};
use crate::model::is_within;

impl AuditedWorkload<'_> {
    /// Returns the paths on Serve's port that the ALLOW policies on the head name, apart from Kubeflow's policies.
    fn paths_at_pods(&self) -> impl Iterator<Item = &str> {
        let port = self.cluster.port(Endpoint::Serve).to_string();
        let policies = self.head().policies().filter(|it| it.enforces(Action::Allow) && it.author != Author::Kubeflow);
        let rules =
            policies.flat_map(|it| &it.rules).filter(move |it| it.wants(&Attribute::Port).any(|own| own == port));
        let paths = rules.flat_map(|rule| rule.wants(&Attribute::Path)).map(|it| it.strip_suffix("/*").unwrap_or(it));
        paths.filter(|it| it.starts_with('/') && !it.contains(['*', '{']))
    }

    /// Returns `/` and the paths that the policies, the routes and their logins name, as Serve receives them.
    pub fn serve_paths(&self) -> Vec<&str> {
        let routes = self.destinations.iter().filter(|it| it.purpose == Some(Purpose::Serve));
        chain!(["/"], self.paths_at_pods(), routes.flat_map(Destination::named_paths)).unique().collect()
    }
}

impl Destination<'_> {
    /// Returns the paths that the route or its login names, as Ray receives them.
    fn named_paths(&self) -> Vec<&str> {
        let without_prefix = |path: &'_ str| {
            self.paths.iter().find_map(|it| path.strip_prefix(it.text.trim_end_matches('/')).map(str::len))
        };
        match self.rewrite {
            Rewrite::None => chain(
                self.paths.iter().filter_map(|it| Some(it.start()).filter(|start| !start.is_empty())),
                self.guard.prefixes(),
            )
            .collect(),
            _ => self.guard.prefixes().filter_map(|it| it.get(it.len() - without_prefix(it)?..)).collect(),
        }
    }
}

/// `/` and the paths that the policies on some pods name, each with the requests for that path.
pub(super) struct NamedPaths(Vec<(String, Requests)>);

impl NamedPaths {
    pub fn of<'d, 's: 'd>(versions: impl IntoIterator<Item = &'d AuditedWorkload<'s>>) -> Self {
        let named = versions.into_iter().flat_map(AuditedWorkload::paths_at_pods).sorted().dedup().collect_vec();
        let all = chain((!named.is_empty()).then_some("/"), named);
        Self(all.map(|path| (path.to_owned(), Requests::path(path))).collect())
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Requests> {
        self.0.iter().map(|(_, requests)| requests)
    }

    /// Returns the shortest named paths that `set` includes.
    /// The list is empty if `set` includes `/`, and so has no limit.
    pub fn within(&self, space: &mut Space, set: Set) -> Vec<String> {
        let mut found = Vec::<String>::new();
        for (path, requests) in &self.0 {
            if !found.iter().any(|it| is_within(path, it)) && !space.within(set, requests).is_empty() {
                found.push(path.clone());
            }
        }
        found.retain(|it| it != "/");
        found
    }
}
