//! The URLs of a workload that come, go, or get another login.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::Presence;
use crate::audit::urls::Url;
use crate::model::{Guard, Login};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct UrlChange {
    pub change: Presence,
    #[serde(flatten)]
    pub url: Url,
    #[serde(skip_serializing_if = "Option::is_none")]
    former_login: Option<Login>,
    /// The ways to pass the URL's login that admit somebody new.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    newly_passes: Vec<String>,
    pub gains_access: bool,
    /// Whether the URL led to every Serve application before the change.
    #[serde(skip)]
    led_to_all: bool,
}

/// Merges the routes that share a URL and an endpoint, which are the key of the result. A merged route has the weakest
/// login, and passes everyone who passes any of the routes.
fn merged(urls: &[Url]) -> BTreeMap<(&str, &str), Url> {
    let merge = |(key, all): (_, Vec<&Url>)| {
        let guard = Guard::any(all.iter().map(|url| url.guard.clone()));
        Some((key, Url { guard, ..all.into_iter().min_by_key(|url| url.login)?.clone() }))
    };
    urls.iter().into_group_map_by(|url| (url.text.as_str(), url.endpoint)).into_iter().filter_map(merge).collect()
}

pub(super) fn changes(old: &[Url], new: &[Url]) -> Vec<UrlChange> {
    // A new URL is no gain for callers whom a login already admits to the same endpoint.
    let behind_logins =
        old.iter().filter(|url| url.login > Login::Unverified).map(|url| (url.endpoint, url.guard.clone()));
    let admitted: BTreeMap<_, _> =
        behind_logins.into_group_map().into_iter().map(|(to, all)| (to, Guard::any(all))).collect();
    let (old, new) = (merged(old), merged(new));
    let differing = new.iter().filter(|(key, url)| old.get(key).is_none_or(|former| former.guard != url.guard));
    let changed = differing.map(|(key, url)| {
        let former = old.get(key);
        let known = former.map(|it| &it.guard).into_iter().chain(admitted.get(url.endpoint));
        let gained = known.fold(url.guard.clone(), |gained, known| gained.beyond(known)).describe_alternatives();
        UrlChange {
            change: if former.is_some() { Presence::Changed } else { Presence::Added },
            url: url.clone(),
            former_login: former.map(|it| it.login),
            led_to_all: former.is_some_and(|it| it.every_application),
            gains_access: !gained.is_empty()
                && former.is_none_or(|it| it.login != Login::None || (url.every_application && !it.every_application)),
            newly_passes: if url.passes.is_empty() { Vec::new() } else { gained },
        }
    });
    let removed = old.iter().filter(|(key, _)| !new.contains_key(key)).map(|(_, url)| {
        let (change, url) = (Presence::Removed, url.clone());
        UrlChange { change, url, former_login: None, newly_passes: Vec::new(), gains_access: false, led_to_all: false }
    });
    changed.chain(removed).collect()
}

impl UrlChange {
    /// Returns the words that follow the URL in a sentence. `quote` makes text from a manifest safe to show.
    pub fn predicate(&self, quote: impl Fn(&str) -> String) -> String {
        let (endpoint, login) = (self.url.endpoint, self.url.login);
        let text = match (self.change, self.former_login) {
            (Presence::Removed, _) => format!("no longer leads to the {endpoint} port"),
            (_, Some(former))
                if former == login && self.gains_access && self.url.every_application && !self.led_to_all =>
            {
                "now leads to every Serve application, since its path is rewritten".into()
            }
            (_, Some(former))
                if former == login && self.led_to_all && !self.url.every_application && !self.gains_access =>
            {
                "now leads only to the Serve application at that path".into()
            }
            (_, Some(former)) if former == login && self.gains_access => {
                format!("leads to the {endpoint} port through a wider login")
            }
            (_, Some(former)) if former == login => {
                format!("leads to the {endpoint} port through a login that admits nobody new")
            }
            (_, Some(former)) => format!("leads to the {endpoint} port with login: {login}, in place of {former}"),
            _ => format!("now leads to the {endpoint} port, with login: {login}"),
        };
        let ways = self.newly_passes.iter().map(|way| quote(way)).join("; or with ");
        if ways.is_empty() { text } else { format!("{text}. It now passes callers with {ways}") }
    }
}
