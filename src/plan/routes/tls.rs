//! Finds the certificates that go with a host.

use itertools::{Itertools, chain};

use super::{Written, address};
use crate::config::placeholder::{NAME, Values};
use crate::config::{ObjectName, Tls};
use crate::k8s::Typed;
use crate::k8s::addons::Certificate;
use crate::krm::Place;
use crate::model::{Input, Risk, Route};
use crate::report::{Code, Report};

/// Returns the TLS entries that cover `host`, with placeholders filled. Reports if entries exist and none covers it.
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
        // A route that belongs to no workload skips the TLS hosts that contain `{name}`.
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
            let name: ObjectName = Written::new(text, place.key("secretName")).name(values, report)?;
            secret_name = Some(name.to_string());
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

/// Finds a certificate that the gateway will not read. cert-manager makes the Secret in the namespace of the Ingress
/// or Certificate that orders it.
pub fn unread_certificate(input: &Input, route: &Route) -> Option<Risk> {
    let is_annotated = route.asks_cert_manager();
    let is_its = |it: &Typed<Certificate>| {
        route.tls.iter().any(|tls| tls.secret_name.as_deref().is_some_and(|name| it.secret_name == name))
    };
    let certificates = input.inventory.objects.all::<Certificate>().filter(is_its);
    let here = route.meta.namespace.as_deref();
    let made_in =
        chain(is_annotated.then_some(here), certificates.map(|it| it.object.namespace().or(here))).collect_vec();
    let message = match (route.via.gateway(input).secrets_in)(route, input) {
        _ if made_in.is_empty() => return None,
        Err(instead) => format!("nothing reads the certificate that cert-manager is asked for, since {instead}"),
        Ok(_) if route.tls.iter().all(|it| it.secret_name.is_none()) => {
            "cert-manager orders nothing without a `secretName`. Add one here".into()
        }
        Ok(Some(read_in)) if !made_in.contains(&Some(&read_in)) => format!(
            "cert-manager puts the Secret in {}, and {} reads it in {read_in}. Order it there with a Certificate, and not with \
             cert-manager's annotations",
            made_in[0].unwrap_or("the workload's namespace"),
            route.via.name(input)
        ),
        Ok(_) => return None,
    };
    Some(Risk::new(input.config.at("ingress.tls"), message))
}
