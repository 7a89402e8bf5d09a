//! A workload's pods as sets of requests: those that get in, and those that give each ability.

use super::abilities::{self, Use};
use super::guards::Admission;
use super::requests::{Requests, Space, TooComplex};
use super::{Deployed, Ports};

/// For the pods of one group.
pub(super) struct Sets<'s> {
    pub admission: Admission<'s>,
    pub admitted: Requests,
    pub uses: Vec<Use>,
}

impl Sets<'_> {
    pub fn formulas(&self) -> impl Iterator<Item = &Requests> {
        let grants = self.admission.grants.iter().map(|(_, requests)| requests);
        grants.chain([&self.admission.limit, &self.admitted]).chain(self.uses.iter().map(|it| &it.requests))
    }
}

impl<'s> Deployed<'s> {
    /// One for each of its `groups`.
    pub(super) fn sets(&self) -> &[Sets<'s>] {
        self.sets.get_or_init(|| {
            let admissions = self.groups.iter().map(|(pods, ports)| (pods.admission(), abilities::uses(ports)));
            admissions.map(|(admission, uses)| Sets { admitted: admission.admitted(), admission, uses }).collect()
        })
    }

    /// What `question` makes of the space of `formulas`.
    pub(super) fn solve<'f, T>(
        &self,
        formulas: impl IntoIterator<Item = &'f Requests>,
        question: impl FnOnce(&mut Space) -> T,
    ) -> Result<T, TooComplex> {
        self.solver.borrow_mut().solve(&self.inventory.installation.trust, formulas, question)
    }

    /// The requests that Ray itself does not turn away for want of its token.
    pub(super) fn past_token(&self) -> Requests {
        let guarded = self.port_groups().filter(|(_, group)| self.token_guards(group.purpose));
        let ports: Ports = guarded.map(|(_, group)| &group.ports).collect();
        !ports.requests() | Requests::fact("Ray's token", "")
    }
}
