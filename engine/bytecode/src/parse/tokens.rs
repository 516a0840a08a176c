//! The little that we must know of tokens before the parser has run.

use crate::source::{LINE_ENDS, is_white_space};

/// What a word does to the parser's depth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// A name, a number, or a keyword after which a statement can end.
    Name,
    /// A keyword that an operand or a name follows.
    Operator,
    /// A keyword whose construct goes on past a comma.
    Statement,
    /// Likewise, and it has a head in parentheses.
    BeforeHead,
    /// An operator in some places, and a name in others.
    Contextual,
    /// A name, or an operator of TypeScript.
    BeforeType,
}

impl Word {
    pub fn of(word: &str) -> Word {
        match word {
            "case" | "const" | "default" | "delete" | "function" | "import" | "in"
            | "instanceof" | "new" | "return" | "throw" | "typeof" | "var" | "void" | "class" => {
                Word::Operator
            }
            "do" | "else" | "export" | "extends" => Word::Statement,
            "for" | "if" | "while" | "with" => Word::BeforeHead,
            "await" | "of" | "yield" => Word::Contextual,
            "as" | "implements" | "satisfies" => Word::BeforeType,
            _ => Word::Name,
        }
    }
}

/// Whether the word may go on with a statement that could have ended before it.
pub(super) fn continues_statement(word: &str) -> bool {
    Word::of(word) == Word::BeforeType
        || matches!(word, "catch" | "else" | "extends" | "finally" | "in" | "instanceof" | "of")
}

/// Whether the word can never be a name.
#[rustfmt::skip]
pub(super) fn is_reserved_word(word: &str) -> bool {
    matches!(
        word,
        "break" | "case" | "catch" | "class" | "const" | "continue" | "debugger" | "default"
            | "delete" | "do" | "else" | "enum" | "export" | "extends" | "false" | "finally"
            | "for" | "function" | "if" | "import" | "in" | "instanceof" | "new" | "null"
            | "return" | "super" | "switch" | "this" | "throw" | "true" | "try" | "typeof"
            | "var" | "void" | "while" | "with"
    )
}

/// Whether oxc skips the character between tokens. It skips two that the standard does not.
pub(super) fn is_skipped(c: char) -> bool {
    is_white_space(c) || matches!(c, '\u{85}' | '\u{200b}')
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The name, keyword or digits at the start of the text, if any, up to the first escape.
pub(super) fn first_word(text: &str) -> &str {
    let ends_word = |c: char| if c.is_ascii() { !is_word_byte(c as u8) } else { is_skipped(c) };
    &text[..text.find(ends_word).unwrap_or(text.len())]
}

/// The length of the string literal at the start of the text.
pub(super) fn string_length(text: &[u8]) -> usize {
    let mut index = 1;
    while index < text.len() && text[index] != text[0] {
        index += if text[index] == b'\\' { 2 } else { 1 };
    }
    text.len().min(index + 1)
}

/// The length of the regular expression at the start of the text, with its flags.
pub(super) fn regexp_length(text: &str) -> Option<usize> {
    let (mut characters, mut is_in_class) = (text.char_indices().skip(1), false);
    loop {
        match characters.next()? {
            (_, c) if LINE_ENDS.contains(&c) => return None,
            (_, '\\') => _ = characters.next(),
            (_, '[') => is_in_class = true,
            (_, ']') => is_in_class = false,
            (index, '/') if !is_in_class => {
                return Some(index + 1 + first_word(&text[index + 1..]).len());
            }
            _ => {}
        }
    }
}
