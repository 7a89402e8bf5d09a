//! The URLs of a workload, as `explain` and `diff` list them.

use std::collections::HashSet;

use serde::Serialize;

use crate::access::{Deployed, Purpose};
use crate::model::{Guard, Login};

#[derive(Clone, Serialize)]
pub struct Url {
    #[serde(rename = "url")]
    pub text: String,
    pub endpoint: &'static str,

    pub login: Login,
    /// `Kind/name`.
    pub via: String,
    /// Each way through the login, where its gateway tells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<String>,
    #[serde(skip)]
    pub guard: Guard,
}

pub fn of(deployed: &Deployed) -> Vec<Url> {
    let (mut urls, mut seen) = (Vec::new(), HashSet::new());
    for route in &deployed.routes {
        let (subject, login) = (&route.place.subject, route.login);
        let Some(endpoint) = route.purpose.map(Purpose::name) else { continue };
        let passes = route.own_guard().map(Guard::ways).unwrap_or_default();
        if seen.insert((&route.url, endpoint, login, subject, passes.clone())) {
            urls.push(Url {
                text: route.url.clone(),
                endpoint,
                login,
                via: format!("{}/{}", subject.kind, subject.name),
                passes,
                guard: route.guard(),
            });
        }
    }
    // A path that only redirects to itself with a slash is not worth a line.
    let known: HashSet<_> = seen.into_iter().map(|(url, _, login, _, passes)| (url.clone(), login, passes)).collect();
    urls.retain(|it| !known.contains(&(format!("{}/", it.text), it.login, it.passes.clone())));
    urls
}
