//! Headless Chromium.

use std::path::Path;

use super::process::command;
use crate::support::*;

/// The page once its scripts have run. A picture of it goes to `target/tmp/screenshots/NAME.png`.
pub fn open(url: &str, name: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    let pictures = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
    std::fs::create_dir_all(&pictures).unwrap();
    let (source, library) = (repository("tests/cluster/harness/no_ipv6.c"), home.path().join("no_ipv6.so"));
    run(command("cc -Wall -Wextra -Werror -shared -fPIC -o").args([&library, &source]), "").ok();
    // curl checks the certificates. Chromium's own sandbox does not run as root, and it would try HTTPS for any URL.
    // After a form has led it on, it may never end. The limit leaves the caller time to try again.

    let mut chromium = command(
        "timeout 45 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --no-sandbox --ignore-certificate-errors --window-size=1500,800 \
         --disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable --virtual-time-budget=3000 --dump-dom",
    );
    chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.example.com");
    chromium
        .arg(format!("--user-data-dir={}", home.path().display()))
        .env("HOME", home.path())
        .env("LD_PRELOAD", library);
    run(chromium.arg(format!("--screenshot={}/{name}.png", pictures.display())).arg(url), "").stdout
}
