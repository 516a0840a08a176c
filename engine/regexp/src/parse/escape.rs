//! What follows a backslash.

use birdstrike_base::number::WHITE_SPACE;

use super::{Parsed, Parser, error, syntax_of};
use crate::set::{CharSet, Class, MAX_CHARACTER};
use crate::text::join_surrogates;
use crate::tree::{Node, Target};
use crate::unicode::properties;

fn ascii_set(ranges: &[(u8, u8)]) -> CharSet {
    ranges.iter().map(|&(first, last)| first.into()..=last.into()).collect()
}

impl Parser {
    pub(super) fn atom_escape(&mut self) -> Parsed<Node> {
        let number = self.attempt(|parser| {
            (!parser.is_at("0")).then(|| parser.number(10))?.filter(|&n| n <= parser.total_groups)
        });
        let target = if let Some(number) = number {
            Target::Number(number)
        } else if self.has_names && self.eat("k<") {
            let name = self.group_name()?;
            self.referenced_names.push(name.clone());
            Target::Name(name)
        } else if let Some(class) = self.class_escape()? {
            return Ok(self.class_node(class));
        } else {
            return self.character_escape(false).map(|character| self.literal(character));
        };
        Ok(Node::Backreference { target, ignores_case: self.flags.has(b'i') })
    }

    /// `\d`, `\p{...}` and their kin, with all that they match under the current flags.
    pub(super) fn class_escape(&mut self) -> Parsed<Option<Class>> {
        let Some(letter) = self.peek() else { return Ok(None) };
        let set = match letter.to_ascii_lowercase() {
            'd' => ascii_set(&[(b'0', b'9')]),
            's' => WHITE_SPACE.iter().map(|&(first, last)| first.into()..=last.into()).collect(),
            'w' => {
                self.folded(ascii_set(&[(b'0', b'9'), (b'A', b'Z'), (b'_', b'_'), (b'a', b'z')]))
            }
            'p' if self.flags.is_unicode() => {
                self.position += 1;
                let class = self.property(letter == 'P')?;
                return self.account(class).map(Some);
            }
            _ => return Ok(None),
        };
        self.position += 1;
        Ok(Some(if letter.is_ascii_uppercase() { set.complement() } else { set }.into()))
    }

    fn property(&mut self, is_negated: bool) -> Parsed<Class> {
        let rest = self.source[self.position..].iter().copied().map(syntax_of);
        let text: String = rest.take_while(|&next| next != '}' && next.is_ascii()).collect();
        self.position += text.len();
        let Some(expression) = text.strip_prefix('{').filter(|_| self.eat("}")) else {
            return error("A property needs braces");
        };
        let has_sets = self.flags.has(b'v');
        match properties::of_characters(expression) {
            Some(set) if !is_negated => Ok(self.folded(set).into()),
            // The two flags differ in whether case is ignored before or after the negation.
            Some(set) if has_sets => Ok(self.folded(set).complement().into()),
            Some(set) => Ok(self.folded(set.complement()).into()),
            None if has_sets
                && !is_negated
                && let Some(class) = properties::of_strings(expression) =>
            {
                Ok(self.folded_class(class))
            }
            None => error("Invalid property name"),
        }
    }

    pub(super) fn character_escape(&mut self, is_in_class: bool) -> Parsed<u32> {
        let Some(code) = self.take() else { return error("\\ at the end of the pattern") };
        let is_lenient = !self.flags.is_unicode();
        let character = match syntax_of(code) {
            'b' if is_in_class => Some(0x08),
            't' => Some(0x09),
            'n' => Some(0x0A),
            'v' => Some(0x0B),
            'f' => Some(0x0C),
            'r' => Some(0x0D),
            'c' => self.control_letter(is_in_class && is_lenient),
            '0' if !self.peek().is_some_and(|next| next.is_ascii_digit()) => Some(0),
            '0'..='7' if is_lenient => Some(self.octal(code - u32::from(b'0'))),
            'x' => self.hexadecimal(2),
            'u' if is_lenient => self.hexadecimal(4),
            'u' => self.code_point_escape(),
            '-' if is_in_class => Some(code),
            other => "^$\\.*+?()[]{}|/".contains(other).then_some(code),
        };
        match (character, syntax_of(code)) {
            (Some(character), _) => Ok(character),
            (None, 'c') if is_lenient => {
                self.position -= 1;
                Ok(b'\\'.into())
            }
            (None, letter) if is_lenient && !(letter == 'k' && self.has_names) => Ok(code),
            _ => error("Invalid escape"),
        }
    }

    fn control_letter(&mut self, allows_word_characters: bool) -> Option<u32> {
        let letter = self.peek().filter(|&next| {
            next.is_ascii_alphabetic()
                || (allows_word_characters && (next.is_ascii_digit() || next == '_'))
        })?;
        self.position += 1;
        Some(u32::from(letter) % 32)
    }

    /// The digits after the first, as many as fit a byte.
    fn octal(&mut self, first: u32) -> u32 {
        let rest = std::iter::from_fn(|| self.digit(8)).take(if first < 4 { 2 } else { 1 });
        rest.fold(first, |value, digit| value * 8 + digit)
    }

    fn hexadecimal(&mut self, digits: usize) -> Option<u32> {
        self.attempt(|parser| {
            (0..digits).try_fold(0, |value, _| Some(value * 16 + parser.digit(16)?))
        })
    }

    /// After `\u`, where it may stand for any code point.
    pub(super) fn code_point_escape(&mut self) -> Option<u32> {
        if self.eat("{") {
            return self.number(16).filter(|&code| code <= MAX_CHARACTER && self.eat("}"));
        }
        let first = self.hexadecimal(4)?;
        let pair = self.attempt(|parser| {
            join_surrogates(first, parser.eat("\\u").then(|| parser.hexadecimal(4))??)
        });
        Some(pair.unwrap_or(first))
    }
}
