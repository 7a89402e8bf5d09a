//! Two teams behind one Gateway, and what must hold for them under every implementation.

use serde_json::{Value, json};

use crate::harness::issuer::Issuer;
use crate::harness::process::command;
use crate::harness::{Namespace, Ray, browser, dashboard, http, ray, wait_for};
use crate::support::audit::{check, verdict};
use crate::support::*;

pub struct Teams {
    pub issuer: Issuer,
    pub namespaces: [Namespace; 2],
    /// It holds the Gateway `edge`.
    pub gateways: Namespace,
    /// Every name below it leads to that Gateway.
    pub domain: String,
    /// The objects that an administrator's repository would hold beside the workload.
    pub platform: String,
    pub workload: String,
}

impl Teams {
    /// A Gateway with TLS for the hosts that these tests use.
    pub fn gateway(&self, class: &str) -> Value {
        let hosts = ["", "shared.", "client.", "serve."].map(|sub| format!("*.{sub}{}", self.domain));
        let certificate = self.issuer.authority.for_hosts(&hosts.each_ref().map(String::as_str));
        self.gateways.apply(&certificate.secret("tls").to_string());
        let listener = json!({
            "name": "https", "port": 443, "protocol": "HTTPS", "tls": {"certificateRefs": [{"name": "tls"}]},
            "allowedRoutes": {"namespaces": {"from": "All"}},
        });
        json!({
            "apiVersion": "gateway.networking.k8s.io/v1", "kind": "Gateway",
            "metadata": {"name": "edge", "namespace": self.gateways.name},
            "spec": {"gatewayClassName": class, "listeners": [listener]},
        })
    }

    /// Renders one file for each team, with these further entries of `spec` and of `httpRoute`, and applies it.
    pub fn deploy(&self, spec: &str, route: &str) -> [String; 2] {
        let route = format!("httpRoute: {{parentRefs: [{{name: edge, namespace: {}}}], {route}}}", self.gateways.name);
        self.namespaces.each_ref().map(|team| {
            let spec =
                format!("namespace: {}, failOn: warning, ingress: {{enabled: false}}, {route}, {spec}", team.name);
            let out = render(&joined(&[&self.workload, &self.platform]), &spec).ok();
            check(&out.stdout, "").are(&[]);
            let own: Vec<_> = out.objects().into_iter().filter(|it| !documents(&self.platform).contains(it)).collect();
            run(&mut command("kubectl apply -f -"), stream(&own)).ok();
            out.stdout
        })
    }

    pub fn of_issuer(&self) -> String {
        format!(
            "issuer: '{}', jwksUri: '{}', allow: {{groups: ['{{namespace}}'], users: [guest@example.com]}}",
            self.issuer.url, self.issuer.keys
        )
    }

    /// A member of that team, as the issuer takes them.
    pub fn member(&self, team: usize) -> String {
        format!("user=member-{team}@example.com&group=staff&group={}", self.namespaces[team].name)
    }

    pub fn status(&self, url: &str, token: Option<&str>, more: &[&str]) -> u16 {
        let bearer = token.iter().flat_map(|token| ["--oauth2-bearer", token]);
        let options: Vec<_> = ["--insecure"].into_iter().chain(bearer).chain(more.iter().copied()).collect();
        http::request(url, &options).status
    }

    /// At `url`, which leads to the dashboard of `team`, tokens are judged as `can-reach` says of `rendered`.
    pub fn judge_tokens(&self, team: usize, url: &str, rendered: &str) {
        let (jobs, own) = (format!("{url}/api/jobs/"), self.issuer.token(&self.member(team)));
        wait_for(|| http::request(&jobs, &["--insecure", "--oauth2-bearer", &own]).with_status(200));
        let flags =
            |team: usize| format!("member-{team}@example.com --group staff --group {}", self.namespaces[team].name);
        for (query, from, admitted) in [
            (Some(self.member(team)), flags(team), true),
            (Some("user=guest@example.com".into()), "guest@example.com".into(), true),
            (Some(self.member(1 - team)), flags(1 - team), false),
            (Some("user=other@example.com".into()), "other@example.com".into(), false),
            (None, "anonymous".into(), false),
        ] {
            let status = self.status(&jobs, query.map(|query| self.issuer.token(&query)).as_deref(), &[]);
            assert!(
                if admitted { status == 200 } else { [302, 401, 403].contains(&status) },
                "{from} at {url}: {status}"
            );
            let answer = verdict(rendered, &format!("--from {from} --to demo --port 8265"));
            assert_eq!(answer != "no", admitted, "{from}: {answer}");
        }
        let for_another = self.issuer.token(&format!("{}&audience=another", self.member(team)));
        for token in [&for_another, &own[..own.len() - 4], "junk"] {
            assert!([302, 401, 403].contains(&self.status(&jobs, Some(token), &[])), "{token}");
        }
        // Other spellings of the same host and path are no way around the login.
        let (host, path) = jobs.trim_start_matches("https://").split_once('/').unwrap();
        for host in [format!("{host}:1"), host.to_uppercase(), format!("{host}.")] {
            assert_ne!(self.status(&jobs, None, &[&format!("-HHost: {host}")]), 200, "{host}");
        }
        for lead in ["/x/../", "//", "/./", "/%2e/"] {
            assert_ne!(self.status(&format!("https://{host}{lead}{path}"), None, &["--path-as-is"]), 200, "{lead}");
        }
    }

    /// A member's browser shows the cluster of `team`, and no other browser does.
    pub fn judge_browsers(&self, team: usize, cluster: &Ray, url: &str, picture: &str) {
        let page = format!("{url}#/cluster");
        dashboard::renders(cluster, &self.issuer.login(&self.member(team), &page), picture);
        let other = browser::open(&self.issuer.login(&self.member(1 - team), &page), &format!("{picture}-other"));
        assert!(other.contains("RBAC: access denied"), "{other:.500}");
        let nobody = browser::open(&page, &format!("{picture}-nobody"));
        assert!(nobody.contains("Log in first"), "{nobody:.500}");
    }

    /// The first team's jobs, uploads, streams and Ray Client pass, and Serve sees nothing of the login. `session` are
    /// curl's options for a caller with the login's cookies.
    pub fn carry_traffic(&self, cluster: &Ray, dashboard: &str, serve: &str, client: &str, session: &[&str]) {
        let (root, token) = (self.issuer.authority.root(), self.issuer.token(&self.member(0)));
        let headers = |token: &str| json!({"Authorization": format!("Bearer {token}")}).to_string();
        let (own, other) = (headers(&token), self.issuer.token(&self.member(1)));
        let options = ["--verify", &root, "--headers", &own];
        dashboard::takes_a_job(cluster, dashboard, &options);
        let mut refused = ray::client("ray");
        refused.args([
            "job",
            "submit",
            "--address",
            dashboard,
            "--verify",
            &root,
            "--headers",
            &headers(&other),
            "--",
            "true",
        ]);
        let refused = run(&mut refused, "");
        assert!(refused.status != 0 && refused.stderr.contains("RBAC: access denied"), "{refused:?}");

        assert_eq!(cluster.submit(dashboard, &options, "mirror.py", &[]), "deployed");
        let bearer = ["--insecure", "--oauth2-bearer", &token];
        for options in [&bearer[..], session] {
            let seen = wait_for(|| http::request(&format!("{serve}/x"), options).json());
            assert_eq!(seen, json!({"path": "/x", "headers": [], "bytes": 0}), "{options:?}");
        }
        assert_eq!(self.status(&format!("{serve}/x"), Some(&other), &[]), 403);
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(100 << 20).unwrap();
        let upload = [&bearer[..], &["--upload-file", file.path().to_str().unwrap()]].concat();
        assert_eq!(http::request(&format!("{serve}/x"), &upload).json().unwrap()["bytes"], 100 << 20);

        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(cluster.submit(dashboard, &options, "quiet.py", &[]), "heard"));
            assert_eq!(http::request(&format!("{serve}/stream"), &bearer).body, "first last");
            let mut python = ray::client("python");
            python.arg(repository("tests/cluster/jobs/client.py")).args([client, &root, &token]);
            let node = ray::result(&run(&mut python, ""));
            assert!(cluster.nodes().any(|it| node == it.address), "{node}");
            let call = [http::GRPC, &["--insecure", "--oauth2-bearer", &other]].concat();
            let answer = http::request(&format!("https://{client}/ray.rpc.RayletDriver/ClusterInfo"), &call);
            assert!(answer.body.contains("grpc-status: 7"), "{answer:?}");
        });
    }

    /// The dashboards under one host, and a host each for Serve and Ray Client.
    pub fn hosts(&self) -> String {
        let own =
            |name: &str| format!("{{host: '{{namespace}}.{name}.{}', paths: [{{endpoint: {name}}}]}}", self.domain);
        format!(
            "hosts: [{{host: ray.shared.{}, paths: [{{path: '/{{namespace}}/{{name}}'}}]}}, {}, {}]",
            self.domain,
            own("serve"),
            own("client")
        )
    }

    /// The dashboard, Serve and Ray Client of that team, under [`Self::hosts`].
    pub fn addresses(&self, team: usize) -> [String; 3] {
        let (name, domain) = (&self.namespaces[team].name, &self.domain);
        [
            format!("https://ray.shared.{domain}/{name}/demo"),
            format!("https://{name}.serve.{domain}"),
            format!("{name}.client.{domain}"),
        ]
    }

    /// oauth2-proxy as the Service `login`, beside the issuer. It takes a bearer token too, and hands on the ID token.
    pub fn start_oauth2_proxy(&self) -> String {
        let arguments = format!(
            "oauth2-proxy --http-address=:4180 --provider=oidc --oidc-issuer-url={} --provider-ca-file=/roots/ca-certificates.crt \
             --client-id=ray --client-secret=secret --email-domain=* --cookie-secret=0123456789abcdef --upstream=static://200 \
             --reverse-proxy --skip-provider-button --skip-jwt-bearer-tokens --set-authorization-header",
            self.issuer.url
        );
        let mut pod = crate::harness::Pod::idle("login", "default", false);
        pod["spec"]["volumes"] = json!([{"name": "roots", "configMap": {"name": "roots"}}]);
        let container = &mut pod["spec"]["containers"][0];
        container["command"] = arguments.split_whitespace().chain(["--scope=openid email groups"]).collect();
        container["volumeMounts"] = json!([{"name": "roots", "mountPath": "/roots"}]);
        let service = "{apiVersion: v1, kind: Service, metadata: {name: login}, spec: {selector: {app: login}, ports: [{name: http, port: 4180}]}}";
        self.issuer.namespace.apply(&stream(&[yaml(&self.issuer.roots()), pod, yaml(service)]));
        self.issuer.namespace.ready_pods("app=login", 1);
        format!("login.{}.svc.cluster.local", self.issuer.namespace.name)
    }
}
