//! Keeps text that came from a program or a path from being taken for anything else.

use std::path::Path;

use birdstrike_oracle::Header;
use birdstrike_oracle::internal::escaped;

use crate::output::{counted, visible};

/// Also spells out the two characters that XML has no way to hold.
pub fn visible_in_markup(text: &str) -> String {
    visible(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

/// For the text and the quoted attributes of HTML.
pub fn markup(text: &str) -> String {
    visible_in_markup(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// The first `most` lines of a program, after its header, and a comment on the rest.
pub fn excerpt(program: &str, most: usize) -> String {
    const MAX_CHARACTERS: usize = 1000;
    let program = Header::detach(program);
    let mut lines = program.lines().skip_while(|line| line.is_empty());
    let shorten = |line: &str| match line.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    };
    let mut shown: Vec<String> = lines.by_ref().take(most).map(shorten).collect();
    if let rest @ 1.. = lines.count() {
        shown.push(format!("// ... and {}", counted(rest, "more line")));
    }
    shown.join("\n")
}

/// A call of `birdstrike` for a POSIX shell.
pub fn command(arguments: impl IntoIterator<Item = String>) -> String {
    command_line(["birdstrike".to_owned()].into_iter().chain(arguments))
}

/// Any command for a POSIX shell.
pub fn command_line(words: impl IntoIterator<Item = String>) -> String {
    let words = Vec::from_iter(words.into_iter().map(|word| escaped(&word)));
    shlex::try_join(words.iter().map(String::as_str)).expect("no zero byte is left")
}

/// A path that no command takes for a flag.
pub fn path_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    format!("{}{path}", if path.starts_with('-') { "./" } else { "" })
}
