//! Describes one caller and one of its requests, in the form that `can-reach` takes.

use std::net::IpAddr;

use super::Pods;
use super::requests::{Dimension, OTHER_PROFILE, Requests};
use crate::cluster::Installation;
use crate::config::Account;
use crate::istio::{Request, TrustDomains, Verdict};
use crate::krm::Labels;
use crate::report::shell_word;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requester {
    /// `None` for a plaintext caller.
    pub account: Option<Account>,
    /// The trust domain of the caller's identity, if that domain is an alias of the mesh's own.
    pub alias: Option<String>,
    /// The user who logged in at Kubeflow's gateway, as the name and the value of the gateway's user header.
    pub user: Option<(String, String)>,
    /// The groups that the user's token lists.
    pub groups: Vec<String>,
    pub ip: Option<IpAddr>,
    /// The namespace in which the caller runs, if it has no account.
    pub namespace: Option<String>,
    /// The labels of the caller's pod, if they are known.
    pub labels: Option<Labels>,
}

impl Requester {
    pub fn of(account: Account) -> Self {
        Self { account: Some(account), ..Self::default() }
    }

    pub fn user(installation: &Installation, login: &str) -> Self {
        Self {
            user: Some((installation.user_header().into(), installation.user(login))),
            ..Self::of(installation.gateway.clone())
        }
    }

    /// Parses `plaintext`, `NAMESPACE/ACCOUNT` or a whole principal.
    pub fn parse(name: &str) -> anyhow::Result<Self> {
        Ok(match name.split('/').collect::<Vec<_>>()[..] {
            ["plaintext"] => Self::default(),
            [domain, "ns", namespace, "sa", account] => {
                Self { alias: Some(domain.into()), ..Self::of(format!("{namespace}/{account}").parse()?) }
            }
            _ => Self::of(name.parse()?),
        })
    }

    /// Returns the caller's name in the form that [`Self::parse`] takes.
    pub fn name(&self) -> String {
        match (&self.account, &self.alias) {
            (None, _) => "plaintext".into(),
            (Some(account), None) => account.to_string(),
            (Some(account), Some(domain)) => account.principal_in(domain),
        }
    }

    /// Returns the index of the caller's trust domain. As in a policy, a name that is no alias means the mesh's own.
    fn trust_domain_index(&self, trust: &TrustDomains) -> usize {
        trust.all().iter().position(|domain| Some(domain) == self.alias.as_ref()).unwrap_or(0)
    }

    /// Returns a `GET /` from this caller to `port`.
    pub fn request(&self, trust: &TrustDomains, port: u16) -> Request {
        let domain = &trust.all()[self.trust_domain_index(trust)];
        let principal = self.account.as_ref().map(|it| it.principal_in(domain));
        let headers = self.user.iter().cloned().collect();
        let (namespace, labels) = (self.namespace.clone(), self.labels.clone());
        Request {
            ip: self.ip,
            headers,
            namespace,
            labels,
            groups: self.groups.clone(),
            ..Request::new(principal, port)
        }
    }

    /// Returns the set of all requests that this caller can send.
    pub fn requests(&self, trust: &TrustDomains) -> Requests {
        let there = Requests::is(Dimension::Namespace, self.namespace.as_deref().unwrap_or(OTHER_PROFILE));
        let identity = self.account.as_ref().map_or(Requests::plaintext() & there, |account| {
            Requests::from_domain(self.trust_domain_index(trust)) & Requests::from_account(account)
        });
        let user = self.user.iter().map(|(header, user)| Requests::is(Dimension::Header(header.clone()), user));
        let ip = self.ip.map(|ip| Requests::within(Dimension::SourceIp, ip.into()));
        Requests::all([identity].into_iter().chain(user).chain(ip))
    }
}

/// A request that `can-reach` can repeat.
#[derive(Clone, Debug)]
pub struct ExampleRequest {
    pub caller: Requester,
    pub request: Request,
}

impl ExampleRequest {
    /// Returns a `GET /` from `caller` to `port`.
    pub fn plain(caller: &Requester, trust: &TrustDomains, port: u16) -> Self {
        Self { caller: caller.clone(), request: caller.request(trust, port) }
    }

    /// Makes an example of `member`, a request from a set, and drops the fields for which `can-reach` has no flag.
    pub fn of(member: Request, trust: &TrustDomains) -> Self {
        let mut caller = member.principal.as_deref().and_then(|name| Requester::parse(name).ok()).unwrap_or_default();
        caller.alias = caller.alias.take().filter(|domain| Some(domain) != trust.all().first());
        (caller.ip, caller.groups) = (member.ip.or(member.remote_ip), member.groups.clone());
        let forwarded = member.remote_ip.filter(|remote| Some(*remote) != caller.ip);
        let mut request = Request { ip: caller.ip, remote_ip: None, destination_ip: None, sni: None, ..member };
        if let Some(remote) = forwarded {
            request.set_header("x-forwarded-for", remote.to_string());
        }
        Self { caller, request }
    }

    /// Drops the addresses, the namespace and the host, as far as `pods` then still give `wanted` or a better verdict.
    pub fn plainest(mut self, pods: &Pods, wanted: Verdict) -> Self {
        let mut unplaced = Request { ip: None, remote_ip: None, ..self.request.clone() };
        unplaced.headers.retain(|name, _| name != "x-forwarded-for" || self.request.remote_ip.is_none());
        if unplaced != self.request && pods.decide(&unplaced).verdict >= wanted {
            (self.request, self.caller.ip) = (unplaced, None);
        }
        let anywhere = Request { namespace: None, ..self.request.clone() };
        if anywhere != self.request && pods.decide(&anywhere).verdict >= wanted {
            self.request = anywhere;
        }
        let hostless = Request { host: None, ..self.request.clone() };
        if hostless != self.request && pods.decide(&hostless).verdict == Verdict::Yes {
            self.request = hostless;
        }
        self
    }

    /// Returns the flags of `can-reach` that turn a plain `GET /` into this request.
    pub fn flags(&self) -> Vec<String> {
        let Request { method, path, host, headers, ip, namespace, groups, .. } = &self.request;
        let headers = headers.iter().map(|(name, value)| (name.as_str(), value));
        let headers = headers.chain(host.iter().map(|host| ("host", host)));
        let line = [("method", method, "GET"), ("path", path, "/")].into_iter();
        let line = line.filter(|(_, value, default)| value != default).map(|(flag, value, _)| flag_with(flag, value));
        let headers = headers.map(|(name, value)| flag_with("header", &format!("{name}={value}")));
        let namespace = namespace.iter().map(|name| flag_with("from-namespace", name));
        namespace
            .chain(line)
            .chain(headers)
            .chain(groups.iter().map(|it| flag_with("group", it)))
            .chain(ip.map(|ip| format!("--ip {ip}")))
            .collect()
    }
}

/// Writes a flag with its value quoted, because the value comes from a manifest and will be pasted into a shell.
pub fn flag_with(flag: &str, value: &str) -> String {
    format!("--{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_word(value))
}
