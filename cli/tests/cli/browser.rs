//! Tries pages in headless Chromium.

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use crate::harness::{Output, Sandbox};

fn chromium() -> Option<PathBuf> {
    env::var_os("CHROMIUM").map(PathBuf::from).or_else(|| {
        env::split_paths(&env::var_os("PATH")?)
            .flat_map(|folder| ["chromium", "chromium-browser"].map(|name| folder.join(name)))
            .find(|path| path.is_file())
    })
}

/// Opens the page with `driver` added, which has to leave only "The page works." in its body.
pub fn try_page(sandbox: &Sandbox, page: &str, driver: &str) {
    let Some(chromium) = chromium() else {
        assert!(env::var_os("CI").is_none(), "CI needs chromium on PATH, or named by CHROMIUM");
        // Unlike `eprintln!`, this gets past the capture of a passing test's output.
        let note = b"skipped a page's test: no chromium on PATH, and CHROMIUM is not set\n";
        return std::io::stderr().write_all(note).unwrap();
    };
    let driver = format!("<script>{driver}</script></body>");
    sandbox.write(page, sandbox.read(page).replace("</body>", &driver));

    let mut browser = Command::new(chromium);
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    browser.args(["--disable-sync", "--window-size=1400,900", "--dump-dom"]);
    browser.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    // Chromium's sandbox does not start for root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&sandbox.path(page).metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let page = Output::from(browser.arg(sandbox.path(page)).output().unwrap());
    page.exits(0).prints("<body>The page works.");
}
