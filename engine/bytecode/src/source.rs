//! Source text, and places in it.

use std::cell::OnceCell;
use std::ops::Range;

use birdstrike_base::number;

pub(crate) const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Text that may hold lone surrogates, as a program's string can.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceText {
    /// Has U+FFFD for each lone surrogate. The grammar allows the two in the same places.
    text: String,
    /// The byte and the value of each, in rising order.
    lone_surrogates: Vec<(u32, u16)>,
}

impl SourceText {
    pub fn from_units(units: impl Iterator<Item = u16>) -> SourceText {
        let mut result = SourceText::default();
        for decoded in char::decode_utf16(units) {
            if let Err(lone) = &decoded {
                result.lone_surrogates.push((result.text.len() as u32, lone.unpaired_surrogate()));
            }
            result.text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        result
    }

    pub fn byte_length(&self) -> usize {
        self.text.len()
    }

    /// Adds `other`, and then `suffix`.
    pub(crate) fn append(&mut self, other: &SourceText, suffix: &str) {
        let offset = self.text.len() as u32;
        let moved = other.lone_surrogates.iter().map(|&(byte, unit)| (offset + byte, unit));
        self.lone_surrogates.extend(moved);
        self.text.extend([&other.text, suffix]);
    }
}

impl<T: Into<String>> From<T> for SourceText {
    fn from(text: T) -> SourceText {
        SourceText { text: text.into(), lone_surrogates: Vec::new() }
    }
}

/// The text of a script, under the name that errors and traces give it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    /// Has U+FFFD for each lone surrogate. [`Source::code_units`] is exact.
    pub text: String,
    /// For the text of an `eval` or a `new Function`: the file of the code that made it.
    pub origin: Option<String>,
    /// The byte of the first assignment to a call, which an engine is free to refuse.
    pub call_assignment: OnceCell<u32>,
    lone_surrogates: Vec<(u32, u16)>,
    line_starts: OnceCell<Box<[u32]>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<SourceText>) -> Source {
        let SourceText { text, lone_surrogates } = text.into();
        Source {
            name: name.into(),
            text,
            origin: None,
            call_assignment: OnceCell::new(),
            lone_surrogates,
            line_starts: OnceCell::new(),
        }
    }

    /// A piece of this source as a program sees it.
    pub fn code_units(&self, bytes: Range<u32>) -> Vec<u16> {
        let first = self.lone_surrogates.partition_point(|&(byte, _)| byte < bytes.start);
        let inside = self.lone_surrogates[first..].iter().take_while(|it| it.0 < bytes.end);
        let (mut units, mut copied) = (Vec::new(), bytes.start as usize);
        for &(byte, unit) in inside {
            units.extend(self.text[copied..byte as usize].encode_utf16().chain([unit]));
            copied = byte as usize + char::REPLACEMENT_CHARACTER.len_utf8();
        }
        units.extend(self.text[copied..bytes.end as usize].encode_utf16());
        units
    }

    /// The file against which imports are resolved.
    pub fn file(&self) -> &str {
        self.origin.as_ref().unwrap_or(&self.name)
    }

    /// Lines end at LF, CR, CRLF, LS and PS. Columns count characters.
    pub fn position(&self, byte: u32) -> Position {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let line = starts.partition_point(|&start| start <= byte).max(1);
        let end = self.text.floor_char_boundary(byte as usize);
        let before = self.text.get(starts[line - 1] as usize..end).unwrap_or_default();
        Position { line: line as u32, column: before.chars().count() as u32 + 1 }
    }

    /// Skips the white space and the comments at `byte`.
    pub(crate) fn next_token(&self, byte: u32) -> u32 {
        (self.text.len() - skip_trivia(&self.text[byte as usize..]).len()) as u32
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

/// Whether the character is white space or ends a line.
pub(crate) fn is_white_space(c: char) -> bool {
    u16::try_from(c).is_ok_and(number::is_white_space)
}

/// Skips the white space and the comments after a token.
pub(crate) fn skip_trivia(mut text: &str) -> &str {
    let mut is_on_new_line = false;
    loop {
        let rest = if text.starts_with(is_white_space) {
            text.trim_start_matches(is_white_space)
        } else if let Some(comment) = text.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, rest)| rest)
        } else if text.starts_with("//")
            || text.starts_with("<!--")
            || is_on_new_line && text.starts_with("-->")
        {
            text.trim_start_matches(|c| !LINE_ENDS.contains(&c))
        } else {
            return text;
        };
        is_on_new_line |= text[..text.len() - rest.len()].contains(LINE_ENDS);
        text = rest;
    }
}

fn line_starts(text: &str) -> Box<[u32]> {
    // Editors do not show a byte-order mark, so it takes no column.
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    let later = text
        .match_indices(LINE_ENDS)
        .filter(|&(index, _)| !text[index..].starts_with("\r\n"))
        .map(|(index, end)| index + end.len());
    std::iter::once(first).chain(later).map(|start| start as u32).collect()
}
