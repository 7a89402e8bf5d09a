//! Which certificates go with a host.

use super::{Written, address};
use crate::config::placeholder::{NAME, Values};
use crate::config::{Tls, names};
use crate::krm::Place;
use crate::report::{Code, Report};

/// The entries that cover `host`, filled in. With any entries at all, one of them must.
pub fn for_host(
    (entries, place): &(Vec<Tls>, Place),
    host: &str,
    values: Values,
    report: &mut Report,
) -> Option<Vec<Tls>> {
    let mut covering = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let place = place.index(index);
        let mut hosts = Vec::new();
        // A host that belongs to no workload has no use for those that do.
        for (index, text) in
            entry.hosts.iter().enumerate().filter(|(_, text)| values.name.is_some() || !text.contains(NAME))
        {
            hosts.push(address::host(&Written::new(text, place.key("hosts").index(index)), values, report)?);
        }
        if entry.hosts.is_empty() {
            hosts.push(host.into());
        } else if !host.is_empty() && !hosts.iter().any(|listed| covers(listed, host)) {
            continue;
        }
        hosts.retain(|host| !host.is_empty());
        let mut secret_name = None;
        if let Some(text) = &entry.secret_name {
            if values.name.is_none() && entry.hosts.is_empty() && text.contains(NAME) {
                continue;
            }
            let written = Written::new(text, place.key("secretName"));
            let name = secret_name.insert(written.fill(values, report)?);
            report.check(Code::InvalidConfig, &written.place, names::object(name))?;
        }
        covering.push(Tls { hosts, secret_name });
    }
    if covering.is_empty() && !entries.is_empty() {
        let message = format!(
            "no entry covers {host}, which would be served without its certificate. Add it to `hosts`; a wildcard \
             covers one label only"
        );
        report.add(Code::TlsGap, place, message);
    }
    Some(covering)
}

fn covers(listed: &str, host: &str) -> bool {
    listed == host
        || listed.strip_prefix("*.").is_some_and(|parent| host.split_once('.').is_some_and(|(_, rest)| rest == parent))
}
