//! Source text, and places in it.

use std::cell::OnceCell;

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The text of a script, under the name that errors and traces give it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceCell<Box<[u32]>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source { name: name.into(), text: text.into(), line_starts: OnceCell::new() }
    }

    /// Lines end at LF, CR, CRLF, LS and PS. Columns count characters.
    pub fn position(&self, byte: u32) -> Position {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let line = starts.partition_point(|&start| start <= byte).max(1);
        let end = self.text.floor_char_boundary(byte as usize);
        let before = self.text.get(starts[line - 1] as usize..end).unwrap_or_default();
        Position { line: line as u32, column: before.chars().count() as u32 + 1 }
    }

    /// The short run of names, dots and brackets that ends at `byte`, or else nothing.
    pub(crate) fn operand_before(&self, byte: u32) -> &str {
        const MAX_CHARACTERS: usize = 60;
        let before = &self.text[..byte as usize];
        let mut depth = 0;
        for (count, (index, c)) in before.char_indices().rev().enumerate() {
            match c {
                _ if count == MAX_CHARACTERS => return "",
                ')' | ']' => depth += 1,
                '(' | '[' if depth > 0 => depth -= 1,
                '?' if before[index..].starts_with("?.") => {}
                _ if depth > 0 || c.is_alphanumeric() || matches!(c, '_' | '$' | '.') => {}
                _ => return before[index + c.len_utf8()..].trim_start_matches('.'),
            }
        }
        before
    }
}

fn line_starts(text: &str) -> Box<[u32]> {
    // Editors do not show a byte-order mark, so it takes no column.
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    let later = text
        .match_indices(['\n', '\r', '\u{2028}', '\u{2029}'])
        .filter(|&(index, _)| !text[index..].starts_with("\r\n"))
        .map(|(index, end)| index + end.len());
    std::iter::once(first).chain(later).map(|start| start as u32).collect()
}
