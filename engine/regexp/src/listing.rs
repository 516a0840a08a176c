//! A program as text: how a search finds its starts, and then the instructions.

use std::fmt;
use std::ops::RangeInclusive;

use crate::filter::Filter;
use crate::program::{Branch, FilterIndex, Instruction, Program, Run, SetIndex, Start};
use crate::tree::{Assertion, UNBOUNDED};

/// A property of Unicode has hundreds.
const MOST_RANGES_SHOWN: usize = 12;

/// `special` are those that need a backslash where it stands.
fn character_text(character: u32, special: &[u8]) -> String {
    match u8::try_from(character) {
        Ok(byte) if special.contains(&byte) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        Ok(byte) => format!("\\x{byte:02x}"),
        Err(_) => format!("\\u{{{character:x}}}"),
    }
}

fn literal_text(units: &[impl Copy + Into<u32>]) -> String {
    let characters = units.iter().map(|&unit| character_text(unit.into(), br#"\""#));
    format!("\"{}\"", String::from_iter(characters))
}

fn class_text(ranges: impl ExactSizeIterator<Item = RangeInclusive<u32>>) -> String {
    let member = |character| character_text(character, br"\]-^");
    let hidden = ranges.len().saturating_sub(MOST_RANGES_SHOWN);
    let shown = ranges.take(MOST_RANGES_SHOWN).map(|range| match range.into_inner() {
        (first, last) if first == last => member(first),
        (first, last) => format!("{}-{}", member(first), member(last)),
    });
    let rest = if hidden > 0 { format!(" ... {hidden} more ranges") } else { String::new() };
    format!("[{}{rest}]", String::from_iter(shown))
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if (0..=Filter::END).all(|class| self.has(class)) {
            return f.write_str("anything");
        }
        let units = Vec::from_iter((0..Filter::WIDE).filter(|&unit| self.has(unit)));
        let ranges = units.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]);
        f.write_str(&class_text(Vec::from_iter(ranges).into_iter()))?;
        let others = [(Filter::WIDE, "|wide"), (Filter::END, "|end")];
        others.iter().filter(|it| self.has(it.0)).try_for_each(|it| f.write_str(it.1))
    }
}

fn assertion_text(assertion: Assertion) -> &'static str {
    match assertion {
        Assertion::TextStart => "start of text",
        Assertion::TextEnd => "end of text",
        Assertion::LineStart => "start of line",
        Assertion::LineEnd => "end of line",
        Assertion::WordBoundary { is_negated: false, is_folded: false } => "word boundary",
        Assertion::WordBoundary { is_negated: true, is_folded: false } => "no word boundary",
        Assertion::WordBoundary { is_negated: false, is_folded: true } => "word boundary, folded",
        Assertion::WordBoundary { is_negated: true, is_folded: true } => "no word boundary, folded",
    }
}

fn quantifier_text(min: u32, max: u32) -> String {
    if max == UNBOUNDED { format!("{{{min},}}") } else { format!("{{{min},{max}}}") }
}

fn note(applies: bool, text: &'static str) -> &'static str {
    if applies { text } else { "" }
}

impl Program {
    fn set_text(&self, set: SetIndex) -> String {
        class_text(self.sets[set as usize].members.ranges())
    }

    fn instruction_text(&self, instruction: Instruction) -> String {
        let filter = |index: FilterIndex| self.filters[index as usize];
        let branch = |it: Branch| format!("{} if {}", it.target, filter(it.filter));
        match instruction {
            Instruction::Unit(unit) => format!("Unit {}", literal_text(&[unit])),
            Instruction::Units { start, end } => {
                format!("Units {}", literal_text(&self.literals[start as usize..end as usize]))
            }
            Instruction::Member { set, is_backward } => {
                format!("Member {}{}", self.set_text(set), note(is_backward, ", backward"))
            }
            Instruction::GreedyRun { run: Run { set, min, max, follow }, gives_back } => {
                let run = format!("GreedyRun {}{}", self.set_text(set), quantifier_text(min, max));
                if gives_back { format!("{run}, gives back to {}", filter(follow)) } else { run }
            }
            Instruction::LazyRun { set, follow } => {
                format!("LazyRun {} until {}", self.set_text(set), filter(follow))
            }
            Instruction::Assert(assertion) => format!("Assert {}", assertion_text(assertion)),
            Instruction::Fork([first, second]) => {
                format!("Fork {}, else {}", branch(first), branch(second))
            }
            Instruction::Jump(target) => format!("Jump {target}"),
            Instruction::SavePosition(register) => format!("SavePosition r{register}"),
            Instruction::Unset { first, end } => format!("Unset r{first} to r{}", end - 1),
            Instruction::ResetCounter(counter) => format!("ResetCounter r{counter}"),
            Instruction::TestCounter { counter, min, max, exit } => {
                format!("TestCounter r{counter} {}, exit {exit}", quantifier_text(min, max))
            }
            Instruction::Count { counter, head } => format!("Count r{counter}, jump {head}"),
            Instruction::RequireProgress { start, counted } => {
                let unless = counted.map(|(counter, min)| format!(", unless r{counter} < {min}"));
                format!("RequireProgress since r{start}{}", unless.unwrap_or_default())
            }
            Instruction::BeginLook { saved, on_failure } => {
                let otherwise = on_failure.map(|address| format!(", on failure {address}"));
                format!("BeginLook r{saved}{}", otherwise.unwrap_or_default())
            }
            Instruction::EndLook { saved, is_negated } => {
                format!("EndLook r{saved}{}", note(is_negated, ", negated"))
            }
            Instruction::Backreference { group, ignores_case, is_backward } => {
                let [case, way] =
                    [note(ignores_case, ", any case"), note(is_backward, ", backward")];
                format!("Backreference {group}{case}{way}")
            }
            Instruction::Accept => "Accept".to_owned(),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.start {
            Start::Anchored => writeln!(f, "; starts only where the search does")?,
            Start::Byte(byte) => writeln!(f, "; starts at {}", literal_text(&[*byte]))?,
            Start::Prefix(prefix) => {
                let filters = Vec::from_iter(prefix.filters().map(|filter| filter.to_string()));
                writeln!(f, "; starts at {}", filters.join(", then "))?
            }
            Start::Admitted(filter) => writeln!(f, "; starts at {filter}")?,
            Start::ZeroOrAdmitted(filter) => writeln!(f, "; starts at 0, or at {filter}")?,
        }
        if let Some(landmark) = &self.landmark {
            let distance = match landmark.lead().into_inner() {
                (min, max) if min == max => min.to_string(),
                (min, max) if max >= UNBOUNDED as usize => format!("{min} or more"),
                (min, max) => format!("{min} to {max}"),
            };
            writeln!(f, "; has {} after {distance} units", literal_text(landmark.literal()))?;
        }
        if let Some(set) = self.leading_run {
            writeln!(f, "; a failure skips the rest of a run of {}", self.set_text(set))?;
        }
        for (address, &instruction) in self.instructions.iter().enumerate() {
            writeln!(f, "{address:>4}  {}", self.instruction_text(instruction))?;
        }
        Ok(())
    }
}
