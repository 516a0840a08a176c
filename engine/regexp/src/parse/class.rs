//! What stands in square brackets.
//!
//! Where case is ignored, each part is widened to all that it matches before parts are combined.

use super::{Parsed, Parser, error, syntax_of};
use crate::set::{CharSet, Class};

/// With the flag `v`, these are reserved when doubled, and may be escaped.
const DOUBLED_PUNCTUATORS: &str = "&!#$%*+,.:;<=>?@^`~";

enum Operand {
    Character(u32),
    Class(Class),
}

impl Parser {
    /// After the opening bracket.
    pub(super) fn class(&mut self) -> Parsed<Class> {
        let is_negated = self.eat("^");
        let class = if self.flags.has(b'v') { self.set_expression() } else { self.class_ranges() }?;
        match is_negated {
            true if class.may_have_strings => error("A negated class may not contain strings"),
            true => self.account(class.characters.complement().into()),
            false => self.account(class),
        }
    }

    pub(super) fn folded_class(&self, class: Class) -> Class {
        let Some(table) = self.case_table() else { return class };
        let fold = |string: &Vec<u32>| string.iter().map(|&c| table.representative(c)).collect();
        let strings = class.strings.iter().map(fold).collect();
        Class { characters: table.close(&class.characters), strings, ..class }
    }

    fn class_of(&self, operand: Operand) -> Class {
        match operand {
            Operand::Character(character) => self.folded(CharSet::of([character])).into(),
            Operand::Class(class) => class,
        }
    }

    fn range(&self, first: u32, last: u32) -> Parsed<Class> {
        if first > last {
            return error("The ends of a range are out of order");
        }
        Ok(self.folded([first..=last].into_iter().collect()).into())
    }

    fn class_ranges(&mut self) -> Parsed<Class> {
        let mut parts = Vec::new();
        while !self.eat("]") {
            let first = self.class_atom()?;
            if self.is_at("-]") || !self.eat("-") {
                parts.push(self.class_of(first));
                continue;
            }
            match (first, self.class_atom()?) {
                (Operand::Character(first), Operand::Character(last)) => {
                    parts.push(self.range(first, last)?);
                }
                _ if self.flags.is_unicode() => {
                    return error("A class cannot be the end of a range");
                }
                (first, last) => {
                    let operands = [first, Operand::Character(b'-'.into()), last];
                    parts.extend(operands.map(|operand| self.class_of(operand)));
                }
            }
        }
        Ok(Class::union(parts))
    }

    fn class_atom(&mut self) -> Parsed<Operand> {
        if !self.eat("\\") {
            return self
                .take()
                .map_or(error("Unterminated class"), |code| Ok(Operand::Character(code)));
        }
        match self.class_escape()? {
            Some(class) => Ok(Operand::Class(class)),
            None => self.character_escape(true).map(Operand::Character),
        }
    }

    /// The standard's ClassSetExpression, with the closing bracket.
    fn set_expression(&mut self) -> Parsed<Class> {
        let mut parts = Vec::new();
        while !self.eat("]") {
            let operand = self.set_operand()?;
            if parts.is_empty() && self.is_at("--") {
                return self.set_operation(operand, "--", Class::without);
            }
            if parts.is_empty() && self.is_at("&&") {
                return self.set_operation(operand, "&&", Class::intersection);
            }
            parts.push(match operand {
                Operand::Character(first) if self.eat("-") => {
                    let last = self.set_character()?;
                    self.range(first, last)?
                }
                _ => self.class_of(operand),
            });
        }
        Ok(Class::union(parts))
    }

    fn set_operation(
        &mut self,
        first: Operand,
        operator: &str,
        combine: fn(Class, Class) -> Class,
    ) -> Parsed<Class> {
        let mut result = self.class_of(first);
        while !self.eat("]") {
            if self.is_at("&&&") || !self.eat(operator) {
                return error("Invalid operation in a class");
            }
            let operand = self.set_operand()?;
            result = self.account(combine(result, self.class_of(operand)))?;
        }
        Ok(result)
    }

    fn set_operand(&mut self) -> Parsed<Operand> {
        if self.eat("[") {
            return self.nested(Parser::class).map(Operand::Class);
        }
        if self.eat("\\q{") {
            return self.class_strings().map(Operand::Class);
        }
        if self.eat("\\") {
            if let Some(class) = self.class_escape()? {
                return Ok(Operand::Class(class));
            }
            self.position -= 1;
        }
        self.set_character().map(Operand::Character)
    }

    /// After `\q{`.
    fn class_strings(&mut self) -> Parsed<Class> {
        let (mut strings, mut current) = (Vec::new(), Vec::new());
        while !self.eat("}") {
            if self.eat("|") {
                strings.push(std::mem::take(&mut current));
            } else {
                current.push(self.set_character()?);
            }
        }
        Ok(self.folded_class(Class::of_strings(strings.into_iter().chain([current]))))
    }

    fn set_character(&mut self) -> Parsed<u32> {
        let Some(code) = self.take() else { return error("Unterminated class") };
        match (syntax_of(code), self.peek()) {
            ('\\', Some(next)) if DOUBLED_PUNCTUATORS.contains(next) => {
                self.position += 1;
                Ok(next.into())
            }
            ('\\', _) => self.character_escape(true),
            (first, second)
                if "()[]{}/-|".contains(first)
                    || (second == Some(first) && DOUBLED_PUNCTUATORS.contains(first)) =>
            {
                error("This character must be escaped in a class")
            }
            _ => Ok(code),
        }
    }
}
