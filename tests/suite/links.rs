//! The documents' links, and the paths of documents that other files name, lead somewhere.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::*;

/// The repository's own text files, with their text.
fn texts() -> Vec<(PathBuf, String)> {
    let is_own = |entry: &walkdir::DirEntry| {
        !["target", ".git", "corpus", "stored"].iter().any(|name| entry.depth() > 0 && entry.file_name() == *name)
    };
    let entries = walkdir::WalkDir::new(repository("")).into_iter().filter_entry(is_own);
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter_map(|path| std::fs::read_to_string(&path).ok().map(|text| (path, text))).collect()
}

fn without_code_blocks(markdown: &str) -> String {
    markdown.split("```").step_by(2).collect()
}

/// The anchors that GitHub gives the headings.
fn anchors(markdown: &str) -> Vec<String> {
    let prose = without_code_blocks(markdown);
    let headings = prose.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(kept).collect()).collect()
}

/// The relative links of the page at `path` that lead to no file, or to no heading.
fn broken_links(path: &Path, markdown: &str) -> Vec<String> {
    let (link, prose) = (Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap(), without_code_blocks(markdown));
    let broken = link.captures_iter(&prose).filter(|link| {
        let target = if link[1].is_empty() { path.to_owned() } else { path.with_file_name(&link[1]) };
        !target.exists() || link.get(2).is_some_and(|anchor| !anchors(&read(target)).contains(&anchor.as_str().into()))
    });
    broken.map(|link| format!("{}: {}", path.display(), &link[0])).collect()
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let pages = texts().into_iter().filter(|(path, _)| path.extension().is_some_and(|ending| ending == "md"));
    let broken: Vec<_> = pages.flat_map(|(path, text)| broken_links(&path, &text)).collect();
    assert!(broken.is_empty(), "{broken:#?}");

    let sample = "[a](docs/README.md#guides) [b](https://example.com/#b) [c](docs/README.md#gone) [d](gone.md) [e](#e)";
    assert_eq!(broken_links(&repository("README.md"), sample).len(), 3);
}

#[test]
fn every_page_that_a_file_names_exists() {
    let page = Regex::new(r"\bdocs/[a-zA-Z/-]+\.md").unwrap();
    for (path, text) in texts() {
        for named in page.find_iter(&text) {
            assert!(repository(named.as_str()).exists(), "{} names {}", path.display(), named.as_str());
        }
    }
}

#[test]
fn the_index_lists_every_page() {
    let (docs, index) = (repository("docs"), read(repository("docs/README.md")));
    for (path, _) in texts() {
        if let Some(page) = path.strip_prefix(&docs).ok().and_then(Path::to_str).filter(|page| page.contains('/')) {
            assert!(!page.ends_with(".md") || index.contains(&format!("]({page})")), "docs/README.md lacks {page}");
        }
    }
}
