//! Checks which fields of `auth` a login reads. A user would mistake an ignored field for a limit that is enforced.

use itertools::Itertools;

use crate::config::AuthMode;
use crate::model::{Input, Route};
use crate::report::{Code, Report};

/// Reports the first field that the login of `route` needs and lacks, or would ignore. `reads` lists each field that
/// the login reads, and whether the field is required. Returns true if nothing was reported.
pub fn check_fields(route: &Route, mode: AuthMode, reads: &[(&str, bool)], input: &Input, report: &mut Report) -> bool {
    let ((auth, place), via) = (route.configured_auth(input.config), route.via);
    let name = via.name(input);
    // Grants can replace `allow` only on a route to Ray.
    let is_granted = |key| key == "allow" && route.ray.is_some() && input.config.grants_to_logins();
    let fields = [
        ("url", auth.url.is_some(), "the URL to ask"),
        ("signIn", auth.sign_in.is_some(), "the page on which a browser logs in"),
        ("provider", auth.provider.is_some(), "the name of an extension provider in Istio's mesh configuration"),
        ("issuer", auth.issuer.is_some(), "the `iss` of your users' tokens"),
        (
            "jwksUri",
            auth.jwks_uri.is_some(),
            "the `jwks_uri` that the issuer gives at /.well-known/openid-configuration",
        ),
        ("clientID", auth.client_id.is_some(), "the name of the OAuth client"),
        ("clientSecret", auth.client_secret.is_some(), "the name of the Secret that holds the client's secret"),
        ("audiences", !auth.audiences.is_empty(), "those for whom a token must be"),
        ("scopes", !auth.scopes.is_empty(), "what to ask the issuer for"),
        (
            "allow",
            auth.allow.is_some(),
            "`users` or `groups`, since whoever gets in runs code, or else `everyone: true`. Or give them roles in \
             access.grants",
        ),
        ("keysSecret", auth.keys_secret.is_some(), "the name of the Secret whose values are the keys"),
        ("header", auth.header.is_some(), "the header that brings the key"),
    ];
    let problem = |(key, is_set, meaning): (&'static str, bool, &str)| match reads.iter().find(|(read, _)| *read == key)
    {
        Some((_, true)) if !is_set && !is_granted(key) => {
            Some((key, format!("mode `{mode}` on {name} needs this field. Give {meaning}")))
        }
        None if is_set => {
            let offered = reads.iter().map(|(key, _)| format!("`{key}`")).join(", ");
            let fix =
                if reads.is_empty() { via.gateway(input).other_logins.into() } else { format!("It takes {offered}") };
            Some((key, format!("mode `{mode}` on {name} would not act on this field. {fix}")))
        }
        _ => None,
    };
    let Some((key, message)) = fields.into_iter().find_map(problem) else { return true };
    report.add(Code::LoginIneffective, &place.key(key), message);
    false
}
