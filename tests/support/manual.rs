//! The code blocks of the manual's pages, for the tests that run them.

use super::{read, repository};

pub struct Block {
    /// The text between the block before and this one.
    pub lead: String,
    pub language: String,
    pub text: String,
}

/// The fenced blocks of a page, in order. `page` starts at the repository's root.
pub fn blocks(page: &str) -> Vec<Block> {
    let markdown = read(repository(page));
    let parts: Vec<_> = markdown.split("```").collect();
    let block = |pair: &[&str]| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        Block { lead: pair[0].into(), language: language.into(), text: text.into() }
    };
    parts.chunks_exact(2).map(block).collect()
}

/// The manifests under this heading of the recipes.
pub fn recipe(heading: &str) -> String {
    let under_heading = |block: &Block| block.lead.contains(&format!("## {heading}\n"));
    blocks("docs/guides/recipes.md").into_iter().find(under_heading).expect(heading).text
}
