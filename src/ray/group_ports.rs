//! Reads a group's ports from its parameters, its command and its container.

use anyhow::{Context, Result};

use super::Group;
use super::ports::{HEAD, HEAD_METRICS, PINNED, Port, Role};
use crate::config::PortRange;
use crate::krm::{Code, Field, Report, Subject};

fn of(group: &Group, subject: &Subject, report: &mut Report) -> Vec<Port> {
    let mut ports = Vec::new();
    for &(role, flag, default) in HEAD.iter().filter(|_| group.is_head).chain(&PINNED) {
        let own = own_port(group, flag, subject, report);
        ports.push(Port { role, number: own.as_ref().map_or(default, |own| own.0), field: own.map(|own| own.1) });
    }
    for &(role, variable, default) in HEAD_METRICS.iter().filter(|_| group.is_head) {
        let own = group.pod.env(variable).and_then(|variable| number(&variable.value).ok());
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

fn number(text: &str) -> Result<u16> {
    let number = text.trim().parse().ok().filter(|&number| number > 0);
    number.with_context(|| {
        format!("{text:?} is not a fixed port. Write a number from 1 to 65535, or remove the parameter")
    })
}

/// The entries of `worker-port-list`.
pub(super) fn numbers(list: &str) -> impl Iterator<Item = Result<u16>> {
    list.trim_matches(['"', '\'']).split(',').map(number)
}

fn own_port(group: &Group, flag: &str, subject: &Subject, report: &mut Report) -> Option<(u16, Field)> {
    if let Some(word) = group.unknown_setting(flag) {
        let message = format!(
            "the manifest does not show the number in --{flag}={word}, so routes and policies assume Ray's usual \
             port. Write the number, or give the variable a `value` in `env`"
        );
        report.add(Code::PortUnknown, &subject.field(&group.pod.main_field()), message);
    }
    let (text, field) = group.setting(flag)?;
    Some((report.check(Code::InvalidPort, &subject.field(&field), number(text))?, field))
}

impl Group {
    pub(super) fn with_ports(mut self, subject: &Subject, report: &mut Report) -> Self {
        self.ports = of(&self, subject, report);
        self
    }

    /// Its worker ports, and where the user set them. An end that the user left open comes from `default`.
    pub fn worker_ports(
        &self,
        default: PortRange,
        subject: &Subject,
        report: &mut Report,
    ) -> (Vec<u16>, Option<Field>) {
        if let Some((list, field)) = self.setting("worker-port-list") {
            let ports = numbers(list).collect::<Result<Vec<_>>>();
            return (report.check(Code::InvalidPort, &subject.field(&field), ports).unwrap_or_default(), Some(field));
        }
        let min = own_port(self, "min-worker-port", subject, report);
        let max = own_port(self, "max-worker-port", subject, report);
        let first = min.as_ref().map_or(default.first(), |own| own.0);
        let last = max.as_ref().map_or(first.saturating_add(default.last() - default.first()), |own| own.0);
        let field = max.or(min).map(|own| own.1);
        let place = subject.field(field.as_ref().unwrap_or(&self.field));
        let range = report.check(Code::InvalidPort, &place, PortRange::new(first, last));
        (range.map(|range| (range.first()..=range.last()).collect()).unwrap_or_default(), field)
    }

    pub fn port(&self, role: Role) -> Option<u16> {
        self.ports.iter().find(|port| port.role == role).map(|port| port.number)
    }
}
