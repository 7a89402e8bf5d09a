//! Finds the controller-wide settings in the input that affect the login of every route.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Controller;
use crate::cluster::{Component, Inventory};
use crate::gateways::read::unknown;
use crate::k8s::core::ConfigMap;
use crate::krm::Field;
use crate::model::{Guard, Login};

/// Caches each setting that was looked for. The guard names the setting's place if the input has the setting.
#[derive(Default)]
pub struct Settings(RefCell<HashMap<&'static str, Option<Guard>>>);

impl Settings {
    /// Returns `guard`, or an unverified one if the input has a setting that may add a login or undo the one it has.
    pub fn applied_to(&self, guard: Guard, controller: &Controller, inventory: &Inventory) -> Guard {
        let settings = if guard.login() == Login::None { controller.may_add } else { controller.may_undo };
        let mut known = self.0.borrow_mut();
        settings
            .iter()
            .find_map(|name| known.entry(name).or_insert_with(|| find(name, inventory)).clone())
            .unwrap_or(guard)
    }
}

/// Looks for a setting as a key of a ConfigMap, or within a container's command, arguments or environment.
fn find(name: &str, inventory: &Inventory) -> Option<Guard> {
    let mut believed =
        inventory.objects.iter().filter(|it| inventory.installation.tenants.may_be(Component::Controller, it));
    believed.find_map(|object| match object.typed::<ConfigMap>() {
        Some(map) => map.data.filled("", name).map(|_| unknown(object, &Field::new("data").key(name))),
        None if object.group() == "apps" => {
            let has = object.templates().any(|pod| pod.settings().any(|it| it.to_ascii_lowercase().contains(name)));
            has.then(|| unknown(object, &Field::new("spec.template")))
        }
        None => None,
    })
}
