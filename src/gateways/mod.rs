//! Handles the gateways and controllers that carry requests into the cluster. `read` turns the routes of the input into
//! Entrances, and `write` makes raygate's own routes. A writer asks the readers which login the input puts in front of
//! its route. No reader depends on a writer.

mod read;
mod write;

pub use read::gateway_api::GATEWAY_NAME;
pub use read::ingress::is_harmless as is_harmless_annotation;
pub use read::{
    BackendRef, Entrance, EntranceBackend, EntranceReader, Entrances, Parent, Proxy, Rewrite, is_literal, is_route,
    of_upgrade,
};
pub use write::{Gateway, assumptions, check_fields, logins_by_service};
