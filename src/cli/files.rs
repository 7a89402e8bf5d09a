//! Reads manifests from files, folders and standard input.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::string::FromUtf8Error;

use anyhow::{Context, Result, anyhow, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::config::Config;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::stream::{self, From};
use crate::krm::{Excerpt, Item, Origin, Place, Subject};
use crate::report::{Code, Report};
use crate::yaml::{Fault, Reader, line_ends};

pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

const UNBUILT: &str = "this folder holds a kustomization and no Ray workload. Build it first, and pipe that in: \
                       kustomize build --enable-alpha-plugins FOLDER | raygate …";

/// The largest size of one file, or of standard input, in MiB.
const MAX_SIZE: usize = 256;

pub fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// Reads `source` up to one byte beyond the size limit, which is enough to see that it is too large.
pub fn bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(((MAX_SIZE as u64) << 20) + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether [`bytes()`] stopped at the size limit, so that the source may have more to read.
pub fn is_cut_short(bytes: &[u8]) -> bool {
    bytes.len() == (MAX_SIZE << 20) + 1
}

/// The bytes of one input as they were read. If they are text, the items share that text.
pub enum InputBytes {
    Text(Excerpt),
    Other(FromUtf8Error),
}

impl InputBytes {
    pub fn new(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(Self::Other, |text| Self::Text(text.into()))
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Other(error) => error.as_bytes(),
        }
    }

    /// Calls `read` on the cleaned text. An error is reported with its line, if that is known.
    pub fn decode<T>(
        &self,
        file: Option<&str>,
        report: &mut Report,
        read: impl FnOnce(&Excerpt) -> Result<T>,
    ) -> Option<T> {
        let text = match self {
            _ if self.bytes().len() > MAX_SIZE << 20 => Err(anyhow!("this is larger than {MAX_SIZE} MiB. Split it")),
            Self::Text(text) => Ok(stream::cleaned(text)),
            Self::Other(error) => {
                Err(Fault::new(error.utf8_error().valid_up_to(), "this is not UTF-8 text. Save it as UTF-8").into())
            }
        };
        let (result, body) = match text {
            Ok(ref text) => (read(text), text.as_bytes()),
            Err(error) => (Err(error), self.bytes()),
        };
        let at = result.as_ref().err().and_then(anyhow::Error::downcast_ref::<Fault>).map(|fault| fault.at);
        let line = |at: usize| Origin::Line(1 + line_ends(&body[..at.min(body.len().saturating_sub(1))]));
        let subject = Subject { origin: at.map_or(Origin::Unknown, line), ..Subject::file(file) };
        report.check(Code::InvalidInput, &subject.at(""), result)
    }
}

/// Parses `bytes`, which belong to no file, into items.
pub fn parse(bytes: Vec<u8>, from: From, report: &mut Report) -> Vec<Item> {
    InputFile::new(&mut Reader::default(), bytes, from, report).items
}

/// One file, or standard input.
pub struct InputFile {
    pub input: InputBytes,
    pub items: Vec<Item>,
}

impl InputFile {
    fn new(reader: &mut Reader, bytes: Vec<u8>, from: From, report: &mut Report) -> Self {
        let (input, file) = (InputBytes::new(bytes), if let From::File(name) = from { Some(name) } else { None });
        let items = input.decode(file, report, |text| Ok(stream::read(text, from, reader)?));
        Self { input, items: items.unwrap_or_default() }
    }
}

pub fn items(sources: Vec<InputFile>) -> Vec<Item> {
    sources.into_iter().flat_map(|source| source.items).collect()
}

/// Reads the files and folders of a command line. Standard input is read for `-`, or for no path if it is piped.
pub fn read(paths: &[PathBuf], report: &mut Report) -> Vec<InputFile> {
    let piped = (paths.is_empty() && !io::stdin().is_terminal()).then(|| PathBuf::from("-"));
    let (mut sources, mut reader) = (Vec::new(), Reader::default());
    for path in paths.iter().chain(&piped) {
        if path.as_os_str() == "-" {
            let bytes = report.check(Code::InvalidInput, &Place::default(), stdin()).unwrap_or_default();
            sources.push(InputFile::new(&mut reader, bytes, From::StandardInput, report));
        } else {
            let found =
                report.check(Code::InvalidInput, &Subject::file(path.to_str()).at(""), nonempty_manifests(path));
            sources.extend(found.iter().flatten().map(|file| load(&mut reader, file, file, report)));
        }
    }
    sources
}

/// Reads and parses the file at `path`, which findings name as `shown`.
pub fn load(reader: &mut Reader, path: &Path, shown: &Path, report: &mut Report) -> InputFile {
    let name = shown.to_string_lossy();
    let bytes = File::open(path).and_then(bytes).context("cannot read this file");
    let bytes = report.check(Code::InvalidInput, &Subject::file(Some(&name)).at(""), bytes).unwrap_or_default();
    InputFile::new(reader, bytes, From::File(&name), report)
}

/// Returns `path` itself or, for a folder, the manifests anywhere below it in the order of their names.
pub fn manifests(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.metadata().context("cannot read this")?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let is_manifest = |path: &Path| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        ["yaml", "yml", "json"].iter().any(|known| extension == *known)
            && !KUSTOMIZATIONS.iter().any(|name| path.ends_with(name))
    };
    // Symbolic links may lead to the same folder many times.
    let mut seen = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        (entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
            && (!entry.file_type().is_dir() || entry.path().canonicalize().map_or(true, |real| seen.insert(real)))
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_manifest(entry.path()) => found.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { continue };
                let leads_nowhere = cause.kind() == io::ErrorKind::NotFound && !is_manifest(path);
                ensure!(leads_nowhere, "cannot read {}: {cause}", path.display());
            }
        }
    }
    Ok(found)
}

/// Like [`manifests`], but fails if there are none.
fn nonempty_manifests(path: &Path) -> Result<Vec<PathBuf>> {
    let found = manifests(path)?;
    ensure!(!found.is_empty() || kustomization_in(path).is_none(), "{UNBUILT}");
    ensure!(!found.is_empty(), "this folder holds no .yaml, .yml or .json file");
    Ok(found)
}

/// Like [`read`], but reports an unbuilt overlay. It shows no workload, so an audit of it would wrongly pass.
pub fn read_built(paths: &[PathBuf], report: &mut Report) -> Vec<InputFile> {
    let sources = read(paths, report);
    let mut resources = sources.iter().flat_map(|source| &source.items).flat_map(Item::resources);
    let overlay = paths.iter().find(|path| kustomization_in(path).is_some());
    let is_unbuilt = !resources.any(|it| it.group() == "ray.io" || it.annotation(GENERATED_BY).is_some());
    if let (Some(path), true) = (overlay, is_unbuilt && !report.has_errors()) {
        report.add(Code::InvalidInput, &Subject::file(path.to_str()).at(""), UNBUILT);
    }
    sources
}

/// Reads the items of `spec.files`. An untrusted configuration must not read beyond `root`, by `..` or by a link.
pub fn listed(config: &Config, root: &Path, report: &mut Report) -> Vec<Item> {
    let (mut items, mut reader) = (Vec::new(), Reader::default());
    for (index, name) in config.spec.files.iter().enumerate() {
        let found = confined_manifests(root, name).with_context(|| format!("cannot use {name:?}"));
        for (path, shown) in
            report.check(Code::FileRefused, &config.at("files").index(index), found).unwrap_or_default()
        {
            items.extend(load(&mut reader, &path, &shown, report).items);
        }
    }
    items
}

/// Returns the real path, and the path from `root`, of each manifest under `name`. Fails if one is outside `root`.
fn confined_manifests(root: &Path, name: &str) -> Result<Vec<(PathBuf, PathBuf)>> {
    let root = root.canonicalize()?;
    let inside = |path: &Path| {
        let real = path.canonicalize()?;
        let relative =
            real.strip_prefix(&root).ok().context("it leads outside the kustomization's folder. Move it inside")?;
        Ok((real.clone(), relative.to_owned()))
    };
    nonempty_manifests(&inside(&root.join(name))?.0)?.iter().map(|path| inside(path)).collect()
}

pub fn stdin() -> Result<Vec<u8>> {
    bytes(io::stdin()).context("cannot read standard input")
}

/// Reads a `--config` file. An empty file is an error, because the defaults may admit more than its lost contents did.
pub fn config_items(path: &Path, report: &mut Report) -> Vec<Item> {
    let mut own = Report::default();
    let mut items = load(&mut Reader::default(), path, path, &mut own).items;
    items.retain(|item| !item.value().is_null());
    if items.is_empty() && !own.has_errors() {
        own.add(
            Code::InvalidConfig,
            &Subject::file(path.to_str()).at(""),
            "this file is empty. Write a RayAccess in it, or leave out --config",
        );
    }
    report.extend(own);
    items
}
