//! An upper bound on the stack that oxc's parser needs, since it has no recursion guard.
//!
//! A scan of the tokens charges for each one that the parser may recurse on. The charge is given
//! back where the parser must have returned: at the closing bracket, at a comma, or at the start of
//! the next statement. So a long flat program needs no more than a short one.
//!
//! Only a parser can always tell a division from a regular expression. Where the scan cannot, it
//! gives nothing back until it is sure again what is code. Invalid text needs no other care, as the
//! parser stops at the first token that does not fit. The sizes assume that oxc is built with
//! optimization.

use super::tokens::{
    Word, continues_statement, first_word, is_skipped, is_word_byte, regexp_length, string_length,
};
use crate::source::LINE_ENDS;
use crate::stack::BASE;

/// What the parser may need to enter a bracket.
const BRACKET: usize = 2560;
/// What the parser may need to pass an operator or a keyword.
const OPERATOR: usize = 768;
/// Room for about 800,000 open brackets.
const MAX_STACK: usize = 2 << 30;

/// The bound, or the byte at which it passes the limit.
pub(super) fn parser_stack(text: &str) -> Result<usize, u32> {
    let mut scanner = Scanner {
        text,
        position: 0,
        previous: Previous::Semicolon,
        is_on_new_line: true,
        level: Level::new(Bracket::Plain, BASE, false),
        outer: Vec::new(),
        bound: BASE,
    };
    if text.starts_with("#!") {
        scanner.skip_line();
    }
    while let Some(&byte) = text.as_bytes().get(scanner.position) {
        let start = scanner.position;
        scanner.step(byte);
        if scanner.bound > MAX_STACK {
            return Err(start as u32);
        }
    }
    Ok(scanner.bound)
}

/// What the last token says about the next one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    /// An operand or a statement must follow.
    Operator,
    /// An operator follows, or on a new line perhaps a statement.
    Operand,
    /// A keyword that this bracket follows, such as `if`.
    Keyword(Bracket),
    /// A keyword that follows is a plain name, unless the dot ends a number or is a spread's.
    Dot,
    /// It may have been an operator or an operand.
    Unclear,
    /// A `}`, or the `)` of a `do`. A statement may follow on the same line.
    Closer,
    Semicolon,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bracket {
    Plain,
    /// The parentheses after `if`, `for`, `while` or `with`.
    Head,
    /// Those at the end of a `do`.
    Tail,
    /// It may be any of those.
    Unclear,
    /// `${` in a template.
    Substitution,
}

/// The inside of one pair of brackets, and its current statement.
#[derive(Clone, Copy)]
struct Level {
    bracket: Bracket,
    /// The stack at the start of a statement.
    base: usize,
    /// The stack after a comma: with the statements around it, but without operators.
    floor: usize,
    size: usize,
    /// Whether a colon would be the first since a comma, and so no label's.
    is_after_comma: bool,
    /// How many `do` wait for their `while`.
    open_loops: u32,
    /// How many `extends` may wait for their class's body.
    open_classes: u32,
    /// Whether this may be a TypeScript type. oxc parses some before it refuses them.
    may_be_type: bool,
    starts_as_type: bool,
}

impl Level {
    fn new(bracket: Bracket, base: usize, may_be_type: bool) -> Self {
        Level {
            bracket,
            base,
            floor: base,
            size: base,
            is_after_comma: false,
            open_loops: 0,
            open_classes: 0,
            may_be_type,
            starts_as_type: may_be_type,
        }
    }
}

struct Scanner<'t> {
    text: &'t str,
    position: usize,
    previous: Previous,
    is_on_new_line: bool,
    level: Level,
    outer: Vec<Level>,
    bound: usize,
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    /// Passes a token, a comment or a space.
    fn step(&mut self, byte: u8) {
        let next = self.text.as_bytes().get(self.position + 1).copied();
        match (byte, next) {
            (b' ' | b'\t' | 0x0B | 0x0C, _) => self.position += 1,
            (b'\n' | b'\r', _) => (self.position, self.is_on_new_line) = (self.position + 1, true),
            (b'/', Some(b'/')) => self.skip_line(),
            (b'/', Some(b'*')) => {
                let rest = self.rest();
                let comment = rest[2..].find("*/").map_or(rest, |length| &rest[..length + 4]);
                self.is_on_new_line |= comment.contains(LINE_ENDS);
                self.position += comment.len();
            }
            (0x80.., _) if self.rest().starts_with(is_skipped) => {
                self.is_on_new_line |= self.rest().starts_with(LINE_ENDS);
                self.position = self.text.ceil_char_boundary(self.position + 1);
            }
            _ => match self.token(byte, next) {
                Some((length, previous)) => {
                    self.position += length;
                    (self.previous, self.is_on_new_line) = (previous, false);
                }
                None => self.pass_unclear_text(),
            },
        }
    }

    fn skip_line(&mut self) {
        self.position += self.rest().find(LINE_ENDS).unwrap_or(self.rest().len());
    }

    /// Charges for a token and gives its length, unless that or its meaning is unclear.
    fn token(&mut self, byte: u8, next: Option<u8>) -> Option<(usize, Previous)> {
        let rest = self.rest();
        if is_word_byte(byte) {
            let word = first_word(rest);
            return Some((word.len(), self.word(word)));
        }
        if rest.starts_with("<!--") || self.is_on_new_line && rest.starts_with("-->") {
            return None;
        }
        let is_update = matches!(byte, b'+' | b'-') && next == Some(byte);
        let cannot_continue = is_update || matches!(byte, b'"' | b'\'' | b'!' | b'~');
        if self.previous == Previous::Semicolon
            || cannot_continue && next != Some(b'=') && self.is_on_new_line && self.may_have_ended()
        {
            self.start_statement();
        }
        let follows_operand = self.previous == Previous::Operand && !self.is_on_new_line;
        let previous = match byte {
            b'"' | b'\'' => return Some((string_length(rest.as_bytes()), Previous::Operand)),
            b'`' => return Some(self.template_text()),
            b'/' if !follows_operand => {
                let expects_operand =
                    matches!(self.previous, Previous::Operator | Previous::Semicolon);
                if !expects_operand || self.level.may_be_type {
                    return None;
                }
                return Some((regexp_length(rest)?, Previous::Operand));
            }
            _ if is_update => {
                self.charge(OPERATOR);
                return Some((
                    2,
                    if follows_operand { Previous::Operand } else { Previous::Unclear },
                ));
            }
            b'(' | b'[' | b'{' => {
                self.open_bracket(byte);
                Previous::Operator
            }
            b')' | b']' | b'}' => match (byte, self.close_bracket()) {
                (_, Bracket::Substitution) => return Some(self.template_text()),
                (b'}', _) | (_, Bracket::Tail) => Previous::Closer,
                (_, Bracket::Head) => Previous::Operator,
                (_, Bracket::Unclear) => Previous::Unclear,
                (_, Bracket::Plain) => Previous::Operand,
            },
            b';' => Previous::Semicolon,
            b',' => {
                (self.level.size, self.level.is_after_comma) = (self.level.floor, true);
                Previous::Operator
            }
            b':' if self.level.is_after_comma => {
                self.level.is_after_comma = false;
                self.operator()
            }
            b':' => self.nest_across_commas(),
            b'<' if self.level.may_be_type || self.level.open_classes > 0 => {
                self.level.may_be_type = true;
                self.nest_across_commas()
            }
            // Any word can name a property, a private member or a native.
            b'.' | b'#' | b'%' => {
                self.charge(OPERATOR);
                Previous::Dot
            }
            // An escape may spell a keyword, and a decorator does not end at a new line.
            b'\\' | b'@' => return None,
            _ => self.operator(),
        };
        Some((1, previous))
    }

    fn word(&mut self, word: &str) -> Previous {
        let kind = Word::of(word);
        if self.previous == Previous::Dot {
            if kind == Word::Name && !self.level.may_be_type {
                return Previous::Operand;
            }
            self.level.may_be_type |= kind == Word::BeforeType;
            self.level.open_classes += u32::from(word == "extends");
            self.level.open_loops += u32::from(word == "do");
            self.nest_across_commas();
            return Previous::Unclear;
        }
        if word == "while" && self.may_have_ended() && self.level.open_loops > 0 {
            self.level.open_loops -= 1;
            return Previous::Keyword(Bracket::Tail);
        }
        let is_case = word == "case" && !self.level.may_be_type;
        if is_case || self.may_have_ended() && !continues_statement(word) {
            self.start_statement();
        }
        match kind {
            Word::Name if !self.level.may_be_type => Previous::Operand,
            Word::Operator => self.operator(),
            Word::Statement => {
                self.level.open_loops += u32::from(word == "do");
                self.level.open_classes += u32::from(word == "extends");
                self.nest_across_commas()
            }
            Word::BeforeHead => {
                self.nest_across_commas();
                Previous::Keyword(Bracket::Head)
            }
            Word::Name | Word::Contextual | Word::BeforeType => {
                self.level.may_be_type |=
                    kind == Word::BeforeType && self.previous != Previous::Operator;
                self.charge(OPERATOR);
                Previous::Unclear
            }
        }
    }

    /// Whether a token that cannot continue an expression would start a statement here.
    fn may_have_ended(&self) -> bool {
        match self.previous {
            Previous::Closer | Previous::Semicolon => true,
            Previous::Operand => self.is_on_new_line,
            _ => false,
        }
    }

    fn start_statement(&mut self) {
        self.level = Level::new(self.level.bracket, self.level.base, self.level.starts_as_type);
    }

    fn charge(&mut self, size: usize) {
        self.level.size += size;
        self.bound = self.bound.max(self.level.size);
    }

    fn operator(&mut self) -> Previous {
        self.charge(OPERATOR);
        Previous::Operator
    }

    fn nest_across_commas(&mut self) -> Previous {
        self.charge(OPERATOR);
        (self.level.floor, self.level.is_after_comma) = (self.level.size, false);
        Previous::Operator
    }

    fn open_bracket(&mut self, byte: u8) {
        if byte == b'{' && self.previous == Previous::Closer {
            // In `class extends {} {}`, the second brace starts no statement.
            match self.level.open_classes {
                0 => self.start_statement(),
                _ => self.level.open_classes -= 1,
            }
        }
        self.enter(match (byte, self.previous) {
            (b'(', Previous::Keyword(bracket)) => bracket,
            (b'(', Previous::Unclear | Previous::Dot) => Bracket::Unclear,
            _ => Bracket::Plain,
        });
    }

    fn enter(&mut self, bracket: Bracket) {
        self.outer.push(self.level);
        self.level = Level::new(bracket, self.level.size + BRACKET, self.level.may_be_type);
        self.bound = self.bound.max(self.level.size);
    }

    fn close_bracket(&mut self) -> Bracket {
        let Some(outer) = self.outer.pop() else { return Bracket::Unclear };
        std::mem::replace(&mut self.level, outer).bracket
    }

    /// Passes from a `` ` `` or a `}` to the template's next substitution or its end.
    fn template_text(&mut self) -> (usize, Previous) {
        let text = self.rest().as_bytes();
        let mut index = 1;
        loop {
            match text.get(index..).unwrap_or_default() {
                [] => return (text.len(), Previous::Operand),
                [b'`', ..] => return (index + 1, Previous::Operand),
                [b'$', b'{', ..] => {
                    self.enter(Bracket::Substitution);
                    return (index + 2, Previous::Operator);
                }
                [b'\\', ..] => index += 2,
                _ => index += 1,
            }
        }
    }

    /// Charges for all that could nest, up to a place that is surely code: the end of the line, if
    /// no string, comment or template can go on there. The open brackets are then never given back.
    fn pass_unclear_text(&mut self) {
        let rest = self.rest();
        let line = rest.split(['\n', '\r']).next().unwrap_or(rest);
        let levels = || self.outer.iter().chain([&self.level]);
        let is_in_template = levels().any(|level| level.bracket == Bracket::Substitution);
        let mut may_be_type = levels().any(|level| level.may_be_type);
        let may_go_on =
            is_in_template || line.contains('`') || line.contains("/*") || line.ends_with('\\');
        let mut unclear = if may_go_on { rest } else { line };
        self.position += unclear.len();
        while let Some(first) = unclear.chars().next() {
            let word = first_word(unclear);
            let kind = Word::of(word);
            may_be_type |= kind == Word::BeforeType || word == "extends";
            match first {
                '(' | '[' | '{' => self.charge(BRACKET),
                ')' | ']' | '}' | ',' | ';' | '"' | '\'' => {}
                _ if word.is_empty() && first.is_whitespace() => {}
                _ if word.is_empty() || kind != Word::Name || may_be_type => self.charge(OPERATOR),
                _ => {}
            }
            unclear = &unclear[word.len().max(first.len_utf8())..];
        }
        self.outer.clear();
        self.level = Level::new(Bracket::Unclear, self.level.size, may_be_type);
        self.previous = Previous::Dot;
    }
}
