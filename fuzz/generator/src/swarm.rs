//! Swarm testing: each section of a program stresses a few topics and leaves the rest out, since
//! features crowd each other out and some hide the faults of others.

use crate::choices::Choices;
use crate::dialect::{Dialect, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// In every section.
    Core,
    Arithmetic,
    Bits,
    Math,
    /// Tests that an optimizer can fold if it knows a number's range.
    Ranges,
    Values,
    Strings,
    Objects,
    Reshaping,
    Prototypes,
    Allocation,
    Arrays,
    TypedArrays,
    Calls,
    Closures,
    Branches,
    Loops,
    Exceptions,
    /// Getters, `valueOf` and callees, which run in the middle of an operation.
    Hooks,
    Classes,
    Patterns,
    Iterators,
    Generators,
    Async,
    Proxies,
    Symbols,
    BigInts,
    RegExps,
    Scopes,
    Using,
    Library,
    Sizes,
}

use Topic::*;

/// A topic, how often it leads a section, what it needs, and the topics that it goes well with.
const TOPICS: &[(Topic, usize, Option<Part>, &[Topic])] = &[
    (Core, 0, None, &[]),
    (Arithmetic, 10, None, &[Bits, Ranges, Math]),
    (Bits, 3, None, &[Arithmetic, Ranges]),
    (Math, 5, None, &[Arithmetic, Ranges]),
    (Ranges, 5, None, &[Arithmetic, Bits, Math, Branches]),
    (Values, 6, None, &[Branches, Strings, Hooks]),
    (Strings, 6, None, &[Loops, Values]),
    (Objects, 12, None, &[Hooks, Loops, Branches, Calls]),
    (Reshaping, 5, None, &[Objects, Prototypes, Arrays, Hooks]),
    (Prototypes, 10, None, &[Objects, Hooks]),
    (Allocation, 10, None, &[Objects, Branches, Loops]),
    (Arrays, 14, None, &[Loops, Hooks]),
    (TypedArrays, 10, Some(Part::TypedArrays), &[Loops, Hooks]),
    (Calls, 10, None, &[Closures, Hooks, Arithmetic]),
    (Closures, 6, None, &[Calls, Loops, Branches]),
    (Branches, 5, None, &[Ranges, Arithmetic, Loops]),
    (Loops, 10, None, &[Ranges, Arrays, Branches, Objects]),
    (Exceptions, 5, None, &[Loops, Calls, Hooks, Branches]),
    (Hooks, 4, None, &[Objects, Arithmetic, Math, Arrays]),
    (Classes, 8, Some(Part::Classes), &[Prototypes, Objects, Hooks]),
    (Patterns, 5, Some(Part::Destructuring), &[Arrays, Calls, Hooks, Iterators]),
    (Iterators, 5, Some(Part::Iterators), &[Arrays, Exceptions, Hooks]),
    (Generators, 3, Some(Part::Generators), &[Exceptions, Loops, Iterators]),
    (Async, 3, Some(Part::Async), &[Exceptions, Loops, Generators]),
    (Proxies, 2, Some(Part::Proxies), &[Objects, Reshaping, Prototypes]),
    (Symbols, 2, Some(Part::Symbols), &[Objects, Hooks, Prototypes]),
    (BigInts, 4, Some(Part::BigInt), &[Values, Loops]),
    (RegExps, 3, Some(Part::RegExp), &[Strings]),
    (Scopes, 4, None, &[Closures]),
    (Using, 1, Some(Part::Using), &[Exceptions, Loops, Async]),
    (Library, 4, None, &[Hooks]),
    (Sizes, 3, None, &[Objects, Arrays, Calls]),
];

/// Topics that bring many faults of the jurors with them, and so stay out unless they are asked for.
const SOLITARY: &[Topic] = &[Scopes, Using, Async, Generators, Sizes, Library, BigInts, RegExps];

#[derive(Clone)]
pub struct Swarm {
    pub lead: Topic,
    emphasis: [usize; TOPICS.len()],
    /// The percentage of constants that are edge cases.
    pub edge_rate: usize,
    /// The percentage of numeric operands whose range follows from their text.
    pub bounded_rate: usize,
}

impl Swarm {
    pub fn draw(choices: &mut Choices, dialect: Dialect) -> Swarm {
        let lead = choices.weighted(TOPICS, |row| row.1 * usize::from(is_in(dialect, row.0))).0;
        Swarm::led_by(lead, choices, dialect)
    }

    pub fn led_by(lead: Topic, choices: &mut Choices, dialect: Dialect) -> Swarm {
        let mut emphasis = [0; TOPICS.len()];
        for _ in 0..choices.pick(&[0, 0, 1, 1, 2, 3]) {
            let (topic, ..) = *choices.weighted(TOPICS, |row| row.1);
            emphasis[topic as usize] = if SOLITARY.contains(&topic) { 1 } else { 2 };
        }
        for &topic in TOPICS[lead as usize].3 {
            emphasis[topic as usize] = choices.pick(&[0, 0, 2, 2, 4]);
        }
        (emphasis[Core as usize], emphasis[lead as usize]) = (1, 6);
        for row in TOPICS.iter().filter(|row| !is_in(dialect, row.0)) {
            emphasis[row.0 as usize] = 0;
        }
        let is_numeric =
            [Arithmetic, Bits, Math, Ranges].iter().any(|&it| emphasis[it as usize] > 0);
        let bounded_rate = if is_numeric { choices.pick(&[10, 25, 45]) } else { 4 };
        Swarm { lead, emphasis, bounded_rate, edge_rate: choices.pick(&[10, 20, 35, 50]) }
    }

    /// Nothing but operations on numbers, most of them with known ranges.
    pub fn numeric(choices: &mut Choices) -> Swarm {
        let mut emphasis = [0; TOPICS.len()];
        [Core, Arithmetic, Bits, Math].iter().for_each(|&topic| emphasis[topic as usize] = 2);
        Swarm {
            lead: Arithmetic,
            emphasis,
            edge_rate: choices.pick(&[20, 35, 50]),
            bounded_rate: choices.pick(&[35, 60, 75]),
        }
    }

    /// The factor on the weights of this topic's productions: 0 if it is left out.
    pub fn emphasis(&self, topic: Topic) -> usize {
        self.emphasis[topic as usize]
    }
}

fn is_in(dialect: Dialect, topic: Topic) -> bool {
    TOPICS[topic as usize].2.is_none_or(|part| dialect.has(part))
}
