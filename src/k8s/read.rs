//! Reads a value into a typed struct, and records the fields that the struct has no place for.

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_ignored::Path;

use crate::config::text_matches;
use crate::json::{Json, NO_LIST, NO_MAPPING};
use crate::krm::{Field, Step};

/// After this many fields of a wrong type, the whole object is left over.
const MAX_FAULTS: usize = 32;

pub trait Kind: DeserializeOwned + Default + 'static {
    /// The API groups and the kinds that have this shape.
    const GROUPS: &[&str];
    const KINDS: &[&str];
    /// The field that the struct is read from. An empty text means the whole object.
    const ROOT: &str = "spec";
    /// The fields below the root that do not affect who can reach Ray, separated by spaces and without list indices.
    /// Each may start or end with `*`.
    const HARMLESS: &[&str];

    /// Takes from `raw` the parts that would be too slow to copy field by field.
    fn complete(&mut self, _raw: &Json) {}
}

#[derive(Clone, Debug, Default, derive_more::Deref)]
pub struct Read<T> {
    #[deref]
    pub spec: T,
    pub left_over: Vec<LeftOver>,
}

/// A field that raygate does not know, or that has a value of the wrong type.
#[derive(Clone, Debug)]
pub struct LeftOver {
    pub field: Field,
    /// The type error in the value, if there is one. The API server refuses an object that has such a field.
    pub fault: Option<String>,
}

impl<T: Kind> Read<T> {
    /// Reads a value for [`Kind::ROOT`] that raygate has built itself.
    pub fn of_root(root: serde_json::Value) -> Self {
        Self::new(&root.into())
    }

    pub(super) fn new(root: &Json) -> Self {
        let (mut value, mut faults) = (root.clone(), Vec::new());
        loop {
            let mut ignored = Vec::new();
            let note = |path: Path| ignored.extend(unless_harmless::<T>(&path));
            if let Ok(mut spec) = serde_ignored::deserialize::<_, _, T>(&value, note) {
                spec.complete(&value);
                faults.extend(ignored.into_iter().map(|field| LeftOver { field, fault: None }));
                return Self::with_root_prefix(spec, faults);
            }
            let error = serde_path_to_error::deserialize::<_, T>(&value).err();
            let (field, fault) = error.map(|it| (Field::default().along(it.path()), it.inner().to_string())).unzip();
            let field = field.unwrap_or_default();
            let gives_up = faults.len() >= MAX_FAULTS || field.0.is_empty();
            let wrong = if gives_up { None } else { field.of_mut(&mut value) };
            let Some(wrong) = wrong else {
                return Self::with_root_prefix(T::default(), vec![LeftOver { field: Field::default(), fault }]);
            };
            // The other fields are still read, so that one mistake does not hide where a route leads.
            *wrong = match field.0.last() {
                _ if fault.as_deref() == Some(NO_LIST) => vec![wrong.clone()].into(),
                Some(Step::Index(_)) if fault.as_deref() != Some(NO_MAPPING) => "".into(),
                _ => Json::Null,
            };
            faults.push(LeftOver { field, fault });
        }
    }

    fn with_root_prefix(spec: T, mut left_over: Vec<LeftOver>) -> Self {
        for it in &mut left_over {
            it.field.0.splice(..0, Field::new(T::ROOT).0);
        }
        Self { spec, left_over }
    }
}

pub(super) fn is_harmless<T: Kind>(dotted: &str) -> bool {
    T::HARMLESS.iter().flat_map(|list| list.split_whitespace()).any(|pattern| text_matches(pattern, dotted))
}

fn unless_harmless<T: Kind>(path: &Path) -> Option<Field> {
    if T::HARMLESS == ["*"] {
        return None;
    }
    let field = field(path);
    let mut keys = field.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
    (!is_harmless::<T>(&keys.join("."))).then_some(field)
}

fn field(path: &Path) -> Field {
    match path {
        Path::Root => Field::default(),
        Path::Seq { parent, index } => field(parent).index(*index),
        Path::Map { parent, key } => field(parent).key(key),
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => field(parent),
    }
}
