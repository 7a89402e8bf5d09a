//! Reads a group's ports from its parameters, its command and its container.

use anyhow::{Context, Result};

use super::ports::{HEAD, HEAD_METRICS, NODE, Port, Role};
use super::{Group, WORKER_BOUNDS};
use crate::krm::{Field, Subject};
use crate::report::{Code, Report};

fn read_ports(group: &Group, subject: &Subject, report: &mut Report) -> Vec<Port> {
    let mut ports = Vec::new();
    let (head, head_metrics): (&[_], &[_]) = if group.is_head { (&HEAD, &HEAD_METRICS) } else { (&[], &[]) };
    for &(role, flag, default) in head.iter().chain(&NODE) {
        let own = own_port(group, flag, role.flag().is_some(), subject, report);
        let number = own.as_ref().map_or(default, |own| own.0);
        ports.extend((number > 0).then(|| Port { role, number, field: own.map(|own| own.1) }));
    }
    for &(role, variable, default) in head_metrics {
        let own = group.pod.env(variable).and_then(|variable| parse_port(&variable.value).ok());
        ports.push(Port {
            role,
            number: own.unwrap_or(default),
            field: own.map(|_| group.pod.main_field().key("env")),
        });
    }
    for (index, port) in group.pod.main.ports.iter().enumerate() {
        let field = group.pod.main_field().key("ports").index(index);
        if port.container_port == 0 {
            report.add(Code::InvalidPort, &subject.field(&field), "give `containerPort` a number from 1 to 65535");
        } else if port.name == "serve" || port.name.starts_with("serve-") {
            let role = if port.name == "serve" { Role::Serve } else { Role::ServeExtra };
            ports.push(Port { role, number: port.container_port, field: Some(field) });
        }
    }
    ports.shrink_to_fit();
    ports
}

fn parse_port(text: &str) -> Result<u16> {
    let number = text.trim().parse().ok().filter(|&number| number > 0);
    number.with_context(|| {
        format!("{text:?} is not a fixed port. Write a number from 1 to 65535, or remove the parameter")
    })
}

/// Returns the port that the user gives to `flag`, and its field. With `may_be_random`, 0 is valid too.
fn own_port(
    group: &Group,
    flag: &str,
    may_be_random: bool,
    subject: &Subject,
    report: &mut Report,
) -> Option<(u16, Field)> {
    if let Some(word) = group.unknown_setting(flag) {
        let message = format!(
            "the manifest does not show the number in --{flag}={word}, so routes and policies assume Ray's usual \
             port. Write the number, or give the variable a `value` in `env`"
        );
        report.add(Code::PortUnknown, &subject.field(&group.pod.main_field()), message);
    }
    let (text, field) = group.setting(flag)?;
    if !may_be_random && group.command_lacks(flag) {
        return None;
    }
    let number = if may_be_random && text == "0" { Ok(0) } else { parse_port(text) };
    Some((report.check(Code::InvalidPort, &subject.field(&field), number)?, field))
}

impl Group {
    pub(super) fn with_ports(mut self, subject: &Subject, report: &mut Report) -> Self {
        self.ports = read_ports(&self, subject, report);
        self
    }

    /// Returns the field that bounds the ports of the group's worker processes, and reports invalid bounds.
    pub fn worker_port_bounds(&self, subject: &Subject, report: &mut Report) -> Option<Field> {
        if let Some((list, field)) = self.setting("worker-port-list") {
            let mut ports = list.trim_matches(['"', '\'']).split(',');
            report.check(
                Code::InvalidPort,
                &subject.field(&field),
                ports.try_for_each(|port| parse_port(port).map(drop)),
            );
            return Some(field);
        }
        let [min, max] = WORKER_BOUNDS.map(|flag| own_port(self, flag, true, subject, report));
        let field = max.or(min)?.1;
        if self.worker_ports().is_some_and(|ports| ports.first().is_none_or(|first| first < 1024)) {
            let message =
                "min-worker-port and max-worker-port make no range of ports from 1024 up. Put the lower first";
            report.add(Code::InvalidPort, &subject.field(&field), message);
        }
        Some(field)
    }

    pub fn port(&self, role: Role) -> Option<u16> {
        self.ports.iter().find(|port| port.role == role).map(|port| port.number)
    }
}
