//! What it takes for Ray's dashboard to work at a URL.

use super::process::{command, wait_for};
use super::ray::Ray;
use super::{browser, http};
use crate::support::*;

/// The page at `url` and all that it links to load, and its API is `cluster`'s. A browser resolves the page's relative
/// links against the URL that it ends up at, so a page that answers without its trailing slash fails here.
#[track_caller]
pub fn loads(cluster: &Ray, url: &str, options: &[&str]) {
    let base = wait_for(|| {
        let page = http::request(url, &[options, &["--location-trusted"]].concat()).with_status(200)?;
        let base = page.url[..page.url.rfind('/').unwrap()].to_owned();
        for (ending, kind) in [(".js", "javascript"), (".css", "text/css"), (".ico", "image/")] {
            let link =
                page.body.split('"').find(|word| word.ends_with(ending)).and_then(|word| word.strip_prefix("./"));
            let link = link.ok_or(format!("{url} links to no {ending}: {}", page.body))?;
            let asset = http::request(&format!("{base}/{link}"), options).with_status(200)?;
            assert!(
                asset.content_type.contains(kind) && !asset.body.is_empty(),
                "{}: {}",
                asset.url,
                asset.content_type
            );
        }
        Ok(base)
    });
    cluster.answers_at(&base, options);
}

/// Chromium, opened at `url`, ends up on the Cluster tab and shows each node there.
#[track_caller]
pub fn renders(cluster: &Ray, url: &str, picture: &str) {
    wait_for(|| {
        let page = browser::open(url, picture);
        let shown = cluster.nodes().all(|node| page.contains(&node.address)) && page.contains("ALIVE");
        shown.then_some(()).ok_or(format!("{picture} does not show the nodes: {page:.500}"))
    });
}

/// `ray job submit` uploads 20 MB that a worker then reads, and tails the job's log over a websocket.
#[track_caller]
pub fn takes_a_job(cluster: &Ray, url: &str, options: &[&str]) {
    // Random, so that it neither shrinks nor is one that Ray has already.
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("upload.bin");
    run(command("openssl rand -out").arg(&file).arg("20000000"), "").ok();
    let digest = run(command("sha256sum").arg(&file), "").ok().stdout;
    let result = cluster.submit(url, options, "digest.py", &[&file]);
    assert_eq!([&result["node"], &result["sha256"]], [&cluster.worker().address, &digest[..64]]);
}
