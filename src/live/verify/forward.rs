//! Confirms that Ray listens on a port, since a refusal proves nothing otherwise. Where a policy admits none of the
//! probes, as a NetworkPolicy does on Ray's internal ports, `kubectl port-forward` still gets in.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use itertools::Itertools;

use super::plan::ProbePlan;
use crate::live::Kubectl;

/// The name under which the port-forward appears as a caller.
pub const CALLER: &str = "kubectl port-forward";
const TIMEOUT: Duration = Duration::from_secs(10);

/// Tries each port that no probe reached through `kubectl port-forward`, and marks those that answer as confirmed.
pub fn confirm(kubectl: &Kubectl, plan: &mut ProbePlan) {
    let open = plan.targets.iter().filter(|it| it.confirmed.is_none()).map(|it| it.end.clone()).unique().collect_vec();
    let namespace = plan.namespace;
    let answering = std::thread::scope(|scope| {
        let running =
            open.iter().map(|end| scope.spawn(move || try_port(kubectl, namespace, end).map(|()| end))).collect_vec();
        running.into_iter().filter_map(|it| it.join().ok()?).collect_vec()
    });
    for end in answering {
        plan.confirm(end, CALLER);
    }
}

fn try_port(kubectl: &Kubectl, namespace: &str, (pod, port): &(String, u16)) -> Option<()> {
    let arguments =
        ["port-forward", "--address=127.0.0.1", "--namespace", namespace, &format!("pod/{pod}"), &format!(":{port}")];
    let forward = kubectl.command(&arguments).stdin_null().stderr_null().reader().ok()?;
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            BufReader::new(&forward).lines().map_while(Result::ok).for_each(move |line| drop(sender.send(line)));
        });
        let answer = receiver.recv_timeout(TIMEOUT).ok().and_then(|line| {
            // kubectl prints `Forwarding from 127.0.0.1:PORT -> PORT`.
            let local: u16 = line.split_once(':')?.1.split(' ').next()?.parse().ok()?;
            let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, local)).ok()?;
            stream.set_read_timeout(Some(TIMEOUT)).ok()?;
            // A gRPC server sends its first bytes to any caller, so this request works for gRPC ports too.
            stream.write_all(b"GET /-/healthz HTTP/1.0\r\n\r\n").ok()?;
            stream.read_exact(&mut [0]).ok()
        });
        let _ = forward.kill();
        answer
    })
}
