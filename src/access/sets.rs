//! A workload's pods as sets of requests: those that get in, and those that give each ability.

use super::abilities::Use;
use super::guards::Admission;
use super::requests::Requests;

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
