//! Declares, reads and validates the RayAccess.

mod check;
mod config_map;
mod conform;
mod empty;
mod grants;
mod identity;
mod macros;
mod monitoring;
mod name_types;
pub mod names;
mod network;
mod network_settings;
mod pattern;
pub mod placeholder;
mod ports;
mod ranges;
mod read;
mod routes;
mod selector;
mod settings;
mod spec;
mod validate;

pub use check::{CHECK_KIND, CheckSpec};
pub use grants::{Grantee, ResolvedGrant};
pub use identity::{Account, EDITOR, LOCAL_DOMAIN, Principal};
pub use name_types::{Namespace, ObjectName, ServiceName};
pub use network::{AccessRole, MeshMode, NetworkPeer};
pub use pattern::{literal_part, text_matches};
pub use ports::{Ports, pieces};
pub use ranges::{Version, address_block};
pub use selector::Selector;
pub use settings::{CLASS_ANNOTATION, Config, KIND, is_ray_access};
pub use spec::*;
