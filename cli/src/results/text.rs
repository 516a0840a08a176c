//! Keeps text that came from a program or a path from being taken for anything else.

use std::path::Path;

use birdstrike_oracle::Header;
use birdstrike_oracle::internal::escaped;

use crate::output::{counted, visible};

/// For the text and the quoted attributes of HTML and XML.
pub fn markup(text: &str) -> String {
    let mut markup = String::new();
    for character in visible(text).chars() {
        match character {
            '&' => markup.push_str("&amp;"),
            '<' => markup.push_str("&lt;"),
            '>' => markup.push_str("&gt;"),
            '"' => markup.push_str("&quot;"),
            // XML has no way to hold these.
            '\u{fffe}' | '\u{ffff}' => markup.extend(character.escape_default()),
            _ => markup.push(character),
        }
    }
    markup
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
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=@_".contains(c);
    let quote = |word: String| match word.chars().all(is_plain) && !word.is_empty() {
        true => word,
        false => format!("'{}'", escaped(&word).replace('\'', r"'\''")),
    };
    arguments.into_iter().map(quote).fold("birdstrike".to_owned(), |line, word| line + " " + &word)
}

/// A path that no command takes for a flag.
pub fn path_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    format!("{}{path}", if path.starts_with('-') { "./" } else { "" })
}
