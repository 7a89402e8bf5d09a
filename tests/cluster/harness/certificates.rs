//! A certificate authority for the length of one test.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::command;
use crate::support::*;

pub struct Authority(TempDir);

/// The paths of two PEM files.
pub struct Certificate {
    chain: String,
    key: String,
}

impl Authority {
    pub fn new() -> Self {
        let authority = Self(tempfile::tempdir().unwrap());
        authority.make("root", "");
        authority
    }

    pub fn root(&self) -> String {
        self.path("root.pem")
    }

    pub fn for_hosts(&self, hosts: &[&str]) -> Certificate {
        let names = hosts
            .iter()
            .map(|host| format!("{}:{host}", if host.parse::<std::net::IpAddr>().is_ok() { "IP" } else { "DNS" }))
            .collect::<Vec<_>>()
            .join(",");
        let number = files_in(self.0.path()).len();
        let options =
            format!("-CA root.pem -CAkey root.key -addext basicConstraints=CA:FALSE -addext subjectAltName={names}");
        self.make(&format!("leaf-{number}"), &options)
    }

    fn make(&self, name: &str, options: &str) -> Certificate {
        let line = format!(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {options}"
        );
        run(command(&line).current_dir(self.0.path()), "").ok();
        Certificate { chain: self.path(&format!("{name}.pem")), key: self.path(&format!("{name}.key")) }
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }
}

impl Certificate {
    pub fn secret(&self, name: &str) -> Value {
        json!({
            "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
            "metadata": {"name": name},
            "stringData": {"tls.crt": read(&self.chain), "tls.key": read(&self.key)},
        })
    }
}
