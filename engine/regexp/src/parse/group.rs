//! What stands in parentheses, and the names of groups.

use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};

use super::{Parsed, Parser, error, syntax_of};
use crate::text::join_surrogates;
use crate::tree::{GroupName, Node};

impl Parser {
    /// Reads the whole source once for `total_groups` and `has_names`.
    pub(super) fn survey_groups(&mut self) {
        let mut open_classes = 0;
        while let Some(code) = self.take() {
            match syntax_of(code) {
                '\\' => self.position += 1,
                '[' if open_classes == 0 || self.flags.has(b'v') => open_classes += 1,
                ']' if open_classes > 0 => open_classes -= 1,
                '(' if open_classes == 0 => {
                    let is_named = self.is_at("?<") && !matches!(self.peek_at(2), Some('=' | '!'));
                    self.has_names |= is_named;
                    self.total_groups += u32::from(is_named || !self.is_at("?"));
                }
                _ => {}
            }
        }
        self.position = 0;
    }

    /// After the opening parenthesis.
    pub(super) fn group(&mut self) -> Parsed<Node> {
        let looks =
            [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)];
        if let Some((_, is_behind, is_negated)) = looks.into_iter().find(|look| self.eat(look.0)) {
            return Ok(Node::Look { is_behind, is_negated, body: Box::new(self.group_body()?) });
        }
        let number = self.group_count;
        if self.eat("?<") {
            self.declare_name(number)?;
        } else if self.eat("?") {
            let outer = self.flags;
            self.modifiers()?;
            return self.group_body().inspect(|_| self.flags = outer);
        }
        self.group_count += 1;
        Ok(Node::Group(number, Box::new(self.group_body()?)))
    }

    fn group_body(&mut self) -> Parsed<Node> {
        let body = self.disjunction()?;
        if self.eat(")") { Ok(body) } else { error("Unterminated group") }
    }

    /// Reads up to the colon, and sets the flags.
    fn modifiers(&mut self) -> Parsed<()> {
        let (mut seen, mut is_adding) = (String::new(), true);
        loop {
            match self.take().map(syntax_of) {
                Some(':') if is_adding || !seen.is_empty() => return Ok(()),
                Some('-') if is_adding => is_adding = false,
                Some(letter @ ('i' | 'm' | 's')) if !seen.contains(letter) => {
                    seen.push(letter);
                    self.flags = self.flags.with(letter as u8, is_adding);
                }
                _ => return error("Invalid group"),
            }
        }
    }

    fn declare_name(&mut self, number: u32) -> Parsed<()> {
        let text = self.group_name()?;
        let index = *self.name_indices.entry(text.clone()).or_insert_with(|| {
            self.names.push(GroupName { text, groups: Vec::new() });
            self.names.len() - 1
        });
        // What excludes the latest group of this name excludes those that it has excluded.
        let groups = &mut self.names[index].groups;
        let is_excluded = |other| self.excluded_groups.iter().any(|range| range.contains(other));
        if !groups.last().is_none_or(is_excluded) {
            return error("Two groups that can both match have the same name");
        }
        groups.push(number);
        Ok(())
    }

    /// After the `<`.
    pub(super) fn group_name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let is_allowed = |&character: &char| match character {
                '$' | '_' => true,
                _ if name.is_empty() => CodePointSetData::new::<IdStart>().contains(character),
                '\u{200C}' | '\u{200D}' => true,
                _ => CodePointSetData::new::<IdContinue>().contains(character),
            };
            match self.name_character().and_then(char::from_u32).filter(is_allowed) {
                Some(character) => name.push(character),
                None => return error("Invalid group name"),
            }
        }
        Ok(name)
    }

    /// Names are made of code points, whatever the flags.
    fn name_character(&mut self) -> Option<u32> {
        if self.eat("\\u") {
            return self.code_point_escape();
        }
        let first = self.take()?;
        Some(self.attempt(|parser| join_surrogates(first, parser.take()?)).unwrap_or(first))
    }
}
