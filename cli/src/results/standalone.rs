//! The commands that run a standalone reproducer.

use std::path::Path;

use birdstrike_oracle::internal::Commands;
use serde_json::{Value, json};

use super::text::{command_line, path_argument};

fn with_file(words: &[String], file: &Path) -> Vec<String> {
    words.iter().cloned().chain([path_argument(file)]).collect()
}

pub fn as_json(file: &Path, commands: &Commands) -> Value {
    json!({
        "path": file.to_string_lossy(),
        "actual": with_file(&commands.actual, file),
        "expected": commands.expected.as_ref().map(|words| with_file(words, file)),
    })
}

pub fn as_lines(file: &Path, commands: &Commands) -> Vec<String> {
    let line = |label, words: &Vec<_>| format!("{label}: {}", command_line(with_file(words, file)));
    let right = commands.expected.iter().map(|words| line("right", words));
    [line("wrong", &commands.actual)].into_iter().chain(right).collect()
}
