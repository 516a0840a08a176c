//! Edits that make oxc read a program as the standard does.
//!
//! | Source | Patched | Otherwise oxc |
//! | --- | --- | --- |
//! | `let: ;`, `let++` | `let$: ;` | takes the name for the start of a declaration |
//! | `09E1` | `09e1` | refuses the exponent |
//! | `<!--` in a module | `< !--` | sees a comment |
//! | `f() = 1` | `f().$ = 1` | refuses the target |
//! | `for (yield of a)` | `for (yield$ of a)` | takes the name for the operator |
//! | `for (l\u0065t of a)` | `for (l\u0065t$ of a)` | takes a name with an escape for a keyword |
//! | `for (l\u0065t.a of b)` | `for ((l\u0065t.a) of b)` | does so too |
//! | `for (f = () => { a in b };;)` | `… a instanceof b …` | bars `in` from all of a loop's head |
//!
//! The first three are found by a plain search, so they may lie in a string, a comment or another
//! name. That does no harm: they never move the bounds of one, and its value is read again from
//! the source. The others are made where oxc reports an error.

use oxc_allocator::Allocator;
use oxc_span::{SourceType, Span};
use oxc_syntax::identifier::{is_identifier_part, is_identifier_start};

use super::escapes::unescape;
use super::tokens::{first_word, is_reserved_word};
use crate::Source;
use crate::source::skip_trivia;

/// How far past a `let` we look for its next token. With no bound, text such as `let /* let /* …`
/// would take quadratic time.
const MAX_LOOKAHEAD: usize = 4096;

struct Patch {
    original: Span,
    text: &'static str,
    /// Where `text` starts in the patched source.
    patched_start: u32,
}

/// In the order of the source.
pub(super) struct Patches(Vec<Patch>);

impl Patches {
    /// The patches against what oxc would misread with no error.
    pub fn foreseen(source: &Source, source_type: SourceType) -> Self {
        let mut patches = Patches(Vec::new());
        if source_type.is_module() {
            let starts = memchr::memmem::find_iter(source.text.as_bytes(), "<!--");
            starts.for_each(|start| patches.insert(start as u32 + 1, " "));
        } else if lets_as_names(&source.text).any(|start| ends_line(&source.text[start + 3..])) {
            // Only there can oxc end a statement too early, and go on.
            patches.add_likely(source, source_type);
        }
        patches.arrange();
        patches
    }

    /// Adds those that a plain search finds, and tells whether there are any. Most lie in strings and
    /// comments, so they are made only for a script that needs one.
    pub fn add_likely(&mut self, source: &Source, source_type: SourceType) -> bool {
        if source_type.is_module() || !self.is_empty() {
            return false;
        }
        let text = source.text.as_str();
        lets_as_names(text).for_each(|start| self.insert(start as u32 + 3, "$"));
        for start in memchr::memchr_iter(b'E', text.as_bytes())
            .filter(|&start| ends_with_zero_led_decimal(&text[..start]))
        {
            self.replace(Span::sized(start as u32, 1), "e");
        }
        self.arrange();
        !self.is_empty()
    }

    /// Adds a patch for the errors that oxc reports at `span`, if they may be false and have none yet.
    pub fn cure(&mut self, source: &Source, messages: &[&str], span: Span) -> bool {
        let Some(text) = source.text.get(span.start as usize..span.end as usize) else {
            return false;
        };
        let says = |part: &str| messages.iter().any(|message| message.contains(part));
        let word_at = |position: u32| first_word(&source.text[position as usize..]);
        let is_name = says("A 'yield' expression is only allowed")
            && word_at(source.next_token(span.end)) == "of"
            || says("Keywords cannot contain escape") && is_name_anywhere(text);
        // An error about a missing semicolon lies before its token.
        let token = source.next_token(span.start);
        let insertions: &[(u32, &'static str)] = if is_name {
            &[(span.end, "$")]
        } else if says("Cannot assign to this expression") && text.ends_with(')') {
            source.call_assignment.get_or_init(|| span.start);
            &[(span.end, ".$")]
        } else if says("may not start with `let`") && !text.starts_with("let") {
            &[(span.start, "("), (span.end, ")")]
        } else if word_at(token) == "in" {
            &[(token + 2, "stanceof")]
        } else {
            return false;
        };
        if self.0.iter().any(|patch| (patch.original.start, patch.text) == insertions[0]) {
            return false;
        }
        insertions.iter().for_each(|&(position, text)| self.insert(position, text));
        self.arrange();
        true
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply<'a>(&self, source: &'a str, allocator: &'a Allocator) -> &'a str {
        if self.is_empty() {
            return source;
        }
        let (mut patched, mut copied) = (String::new(), 0);
        for Patch { original, text, .. } in &self.0 {
            patched.extend([&source[copied..original.start as usize], text]);
            copied = original.end as usize;
        }
        allocator.alloc_concat_strs_array([&patched, &source[copied..]])
    }

    /// Where a span of the patched text is in the source.
    pub fn original_span(&self, span: Span) -> Span {
        Span::new(self.original_position(span.start), self.original_position(span.end))
    }

    fn original_position(&self, position: u32) -> u32 {
        let earlier = &self.0[..self.0.partition_point(|patch| patch.patched_start < position)];
        let Some(patch) = earlier.last() else { return position };
        patch.original.end + position.saturating_sub(patch.patched_start + patch.text.len() as u32)
    }

    fn insert(&mut self, position: u32, text: &'static str) {
        self.replace(Span::empty(position), text);
    }

    fn replace(&mut self, original: Span, text: &'static str) {
        self.0.push(Patch { original, text, patched_start: 0 });
    }

    fn arrange(&mut self) {
        self.0.sort_by_key(|patch| (patch.original.start, patch.original.end));
        let mut growth = 0;
        for patch in &mut self.0 {
            patch.patched_start = patch.original.start + growth;
            growth += patch.text.len() as u32 - patch.original.size();
        }
    }
}

fn lets_as_names(text: &str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(text.as_bytes(), "let").filter(|&start| is_let_as_name(text, start))
}

/// Whether the next token is on a later line.
fn ends_line(rest: &str) -> bool {
    let near = &rest[..rest.floor_char_boundary(MAX_LOOKAHEAD)];
    near[..near.len() - skip_trivia(near).len()].contains(['\n', '\r', '\u{2028}', '\u{2029}'])
}

/// Whether the `let` at `start` is a word after which no binding starts.
fn is_let_as_name(text: &str, start: usize) -> bool {
    let end = text.floor_char_boundary(start + MAX_LOOKAHEAD);
    let after = &text[start + 3..end];
    if text[..start].ends_with(is_identifier_part) || after.starts_with(is_identifier_part) {
        return false;
    }
    let next = skip_trivia(after);
    match next.chars().next() {
        None => end == text.len(),
        Some('[' | '{' | '\\') => false,
        Some(first) if is_identifier_start(first) => {
            let word = first_word(next);
            is_reserved_word(word) && !next[word.len()..].starts_with('\\')
        }
        Some(_) => true,
    }
}

/// Whether this word with an escape is a name wherever it stands, as far as the parser knows.
fn is_name_anywhere(text: &str) -> bool {
    let word = String::from_utf16_lossy(&unescape(&Vec::from_iter(text.encode_utf16())));
    !is_reserved_word(&word) && word != "yield" && word != "await"
}

fn ends_with_zero_led_decimal(text: &str) -> bool {
    let digits = &text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    digits.starts_with('0') && digits.contains(['8', '9'])
}
