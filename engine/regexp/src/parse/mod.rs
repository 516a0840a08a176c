//! A recursive-descent parser of patterns, with the early errors and Annex B's leniency.

mod class;
mod escape;
mod group;

use rustc_hash::FxHashMap;

use crate::set::{CharSet, Class};
use crate::text::LINE_TERMINATORS;
use crate::tree::{Assertion, GroupName, Node, Repeat, Tree, UNBOUNDED};
use crate::unicode::case::CaseTable;
use crate::{Flags, MAX_NESTING, MAX_WEIGHT, Refusal};

type Parsed<T> = Result<T, Refusal>;

fn error<T>(message: &'static str) -> Parsed<T> {
    Err(Refusal::Syntax(message))
}

struct Parser {
    source: Vec<u32>,
    position: usize,
    /// As the enclosing modifiers have them.
    flags: Flags,
    depth: usize,
    weight: usize,
    /// How many groups have been opened, with group 0.
    group_count: u32,
    /// In the whole pattern, without group 0. Escapes need this and `has_names` ahead of time.
    total_groups: u32,
    has_names: bool,
    names: Vec<GroupName>,
    name_indices: FxHashMap<String, usize>,
    referenced_names: Vec<String>,
    /// For each open disjunction, the groups in its earlier alternatives.
    excluded_groups: Vec<std::ops::Range<u32>>,
}

pub fn parse(source: &[u16], flags: Flags) -> Parsed<Tree> {
    let source: Vec<u32> = if flags.is_unicode() {
        let characters = char::decode_utf16(source.iter().copied());
        characters
            .map(|next| next.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
            .collect()
    } else {
        source.iter().map(|&unit| unit.into()).collect()
    };
    let mut parser = Parser {
        source,
        position: 0,
        flags,
        depth: 0,
        weight: 0,
        group_count: 1,
        total_groups: 0,
        has_names: false,
        names: Vec::new(),
        name_indices: FxHashMap::default(),
        referenced_names: Vec::new(),
        excluded_groups: Vec::new(),
    };
    parser.survey_groups();
    let root = parser.disjunction()?;
    if parser.peek().is_some() {
        return error("Unmatched ')'");
    }
    for name in std::mem::take(&mut parser.referenced_names) {
        let Some(&index) = parser.name_indices.get(&name) else {
            return error("A backreference names no group");
        };
        parser.weigh(parser.names[index].groups.len())?;
    }
    Ok(Tree {
        root,
        group_count: parser.group_count,
        names: parser.names,
        name_indices: parser.name_indices,
    })
}

/// The character as the grammar sees it, to which no surrogate means anything.
fn syntax_of(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Parser {
    fn peek_at(&self, offset: usize) -> Option<char> {
        self.source.get(self.position + offset).copied().map(syntax_of)
    }

    fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    fn take(&mut self) -> Option<u32> {
        self.source.get(self.position).copied().inspect(|_| self.position += 1)
    }

    fn is_at(&self, text: &str) -> bool {
        text.chars().enumerate().all(|(offset, expected)| self.peek_at(offset) == Some(expected))
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.is_at(text);
        self.position += if is_next { text.len() } else { 0 };
        is_next
    }

    /// Goes back to where it began unless `read` gives something.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.position;
        read(self).or_else(|| {
            self.position = start;
            None
        })
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        self.peek()?.to_digit(radix).inspect(|_| self.position += 1)
    }

    /// One or more digits. A large value saturates.
    fn number(&mut self, radix: u32) -> Option<u32> {
        let first = self.digit(radix)?;
        let rest = std::iter::from_fn(|| self.digit(radix));
        Some(rest.fold(first, |value, digit| value.saturating_mul(radix).saturating_add(digit)))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(Refusal::TooLarge("Groups or classes are nested too deeply"));
        }
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }

    /// Counts towards [`MAX_WEIGHT`].
    fn weigh(&mut self, weight: usize) -> Parsed<()> {
        self.weight += weight;
        if self.weight > MAX_WEIGHT {
            Err(Refusal::TooLarge("The pattern is too large"))
        } else {
            Ok(())
        }
    }

    fn account(&mut self, class: Class) -> Parsed<Class> {
        self.weigh(class.size()).map(|()| class)
    }

    fn case_table(&self) -> Option<&'static CaseTable> {
        self.flags.has(b'i').then(|| CaseTable::of(self.flags.is_unicode()))
    }

    /// The characters that match a member under the current flags.
    fn folded(&self, set: CharSet) -> CharSet {
        self.case_table().map(|table| table.close(&set)).unwrap_or(set)
    }

    fn literal(&self, character: u32) -> Node {
        match self.case_table() {
            Some(table) => set_node(table.close(&CharSet::of([character]))),
            None => Node::Character(character),
        }
    }

    fn disjunction(&mut self) -> Parsed<Node> {
        let first_group = self.group_count;
        let mut alternatives = vec![self.alternative()?];
        while self.eat("|") {
            self.excluded_groups.push(first_group..self.group_count);
            alternatives.push(self.alternative()?);
            self.excluded_groups.pop();
        }
        Ok(only_or(alternatives, Node::Alternatives))
    }

    fn alternative(&mut self) -> Parsed<Node> {
        let mut terms = Vec::new();
        while !matches!(self.peek(), None | Some('|' | ')')) {
            self.weigh(self.depth)?;
            terms.push(self.term()?);
        }
        Ok(only_or(terms, Node::Sequence))
    }

    fn term(&mut self) -> Parsed<Node> {
        if let Some(assertion) = self.assertion() {
            return Ok(Node::Assertion(assertion));
        }
        let is_fixed = self.is_at("(?<=")
            || self.is_at("(?<!")
            || (self.flags.is_unicode() && (self.is_at("(?=") || self.is_at("(?!")));
        let first_group = self.group_count;
        let body = self.atom()?;
        if is_fixed {
            return Ok(body);
        }
        let Some((min, max)) = self.quantifier() else { return Ok(body) };
        if min > max {
            return error("The numbers of a quantifier are out of order");
        }
        let (is_greedy, groups) = (!self.eat("?"), first_group..self.group_count);
        Ok(Node::Repeat(Box::new(Repeat { body, min, max, is_greedy, groups })))
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let (is_multiline, is_folded) =
            (self.flags.has(b'm'), self.flags.has(b'i') && self.flags.is_unicode());
        if self.eat("^") {
            Some(if is_multiline { Assertion::LineStart } else { Assertion::TextStart })
        } else if self.eat("$") {
            Some(if is_multiline { Assertion::LineEnd } else { Assertion::TextEnd })
        } else {
            let is_negated = self.eat("\\B");
            (is_negated || self.eat("\\b"))
                .then_some(Assertion::WordBoundary { is_negated, is_folded })
        }
    }

    fn quantifier(&mut self) -> Option<(u32, u32)> {
        self.attempt(|parser| match syntax_of(parser.take()?) {
            '*' => Some((0, UNBOUNDED)),
            '+' => Some((1, UNBOUNDED)),
            '?' => Some((0, 1)),
            '{' => {
                let min = parser.number(10)?;
                let max =
                    if parser.eat(",") { parser.number(10).unwrap_or(UNBOUNDED) } else { min };
                parser.eat("}").then_some((min, max))
            }
            _ => None,
        })
    }

    fn atom(&mut self) -> Parsed<Node> {
        if self.quantifier().is_some() {
            return error("Nothing to repeat");
        }
        let code = self.take().expect("a term is not empty");
        match syntax_of(code) {
            '(' => self.nested(Parser::group),
            '[' => self.class().map(|class| self.class_node(class)),
            '\\' => self.atom_escape(),
            '.' if self.flags.has(b's') => Ok(Node::Set(CharSet::default().complement())),
            '.' => Ok(Node::Set(CharSet::of(LINE_TERMINATORS).complement())),
            ']' | '{' | '}' if self.flags.is_unicode() => error("A lone bracket must be escaped"),
            _ => Ok(self.literal(code)),
        }
    }

    /// Longer strings are tried first.
    fn class_node(&self, class: Class) -> Node {
        let mut members: Vec<_> = class.strings.iter().map(Some).chain([None]).collect();
        members.sort_by_key(|member| std::cmp::Reverse(member.map_or(1, Vec::len)));
        let mut characters = class.characters;
        let node = |member: Option<&Vec<u32>>| match member {
            Some(string) => Node::Sequence(string.iter().map(|&code| self.literal(code)).collect()),
            None => set_node(std::mem::take(&mut characters)),
        };
        only_or(members.into_iter().map(node).collect(), Node::Alternatives)
    }
}

fn set_node(set: CharSet) -> Node {
    set.only_member().map_or(Node::Set(set), Node::Character)
}

fn only_or(mut nodes: Vec<Node>, combine: fn(Vec<Node>) -> Node) -> Node {
    if nodes.len() == 1 { nodes.remove(0) } else { combine(nodes) }
}
