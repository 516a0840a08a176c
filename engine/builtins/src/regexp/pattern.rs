//! Compiled patterns: all that knows how `regress` is driven.

use std::cell::OnceCell;

use birdstrike_runtime::heap::{Trace, Tracer};
use birdstrike_runtime::{JsString, Units};
pub use regress::Match;
use regress::Regex;

use super::flags::Flags;
use crate::text::{characters, next_code_point_index};

/// What a unit of source is taken to cost once compiled, for the collector's pacing.
pub const FOOTPRINT_PER_UNIT: usize = 64;

pub struct Pattern {
    pub source: JsString,
    pub flags: Flags,
    code: Vec<u32>,
    regex: Regex,
    /// Whether it can match only at the start of the text.
    is_anchored: bool,
    /// See [`Pattern::compile_pinned`].
    pinned: OnceCell<Option<Regex>>,
}

impl Trace for Pattern {
    fn trace(&self, tracer: &mut Tracer) {
        self.source.trace(tracer);
        tracer.owns(self.code.len() * FOOTPRINT_PER_UNIT);
    }
}

fn compile(code: &[u32], flags: Flags) -> Result<Regex, regress::Error> {
    let options = regress::Flags {
        icase: flags.has(b'i'),
        multiline: flags.has(b'm'),
        dot_all: flags.has(b's'),
        unicode: flags.is_unicode(),
        unicode_sets: flags.has(b'v'),
        no_opt: false,
    };
    Regex::from_unicode(code.iter().copied(), options)
}

fn is(code: u32, character: char) -> bool {
    code == u32::from(character)
}

/// Whether the pattern surely has no `|` outside its groups.
fn is_one_alternative(code: &[u32], flags: Flags) -> bool {
    let (mut groups, mut classes) = (0, 0);
    let mut rest = code.iter().map(|&code| char::from_u32(code));
    while let Some(next) = rest.next() {
        match next {
            Some('\\') => drop(rest.next()),
            Some('[') if classes == 0 || flags.has(b'v') => classes += 1,
            Some(']') if classes > 0 => classes -= 1,
            Some('(') if classes == 0 => groups += 1,
            Some(')') if classes == 0 => groups -= 1,
            Some('|') if classes == 0 && groups == 0 => return false,
            _ => {}
        }
    }
    true
}

impl Pattern {
    /// `units` are those of `source`.
    pub fn new(source: JsString, units: Units, flags: Flags) -> Result<Pattern, regress::Error> {
        let code: Vec<u32> = match flags.is_unicode() {
            true => characters(units).map(|next| next.map_or_else(u32::from, u32::from)).collect(),
            false => units.iter().map(u32::from).collect(),
        };
        let regex = compile(&code, flags)?;
        let is_anchored = code.first().is_some_and(|&first| is(first, '^'))
            && !flags.has(b'm')
            && is_one_alternative(&code, flags);
        Ok(Pattern { source, flags, code, regex, is_anchored, pinned: OnceCell::new() })
    }

    /// `regress` can only search, so a failure at one place would cost a scan of all the rest.
    /// `(?:pattern)|()` matches at once, and its last group tells that the pattern did not.
    fn compile_pinned(&self) -> Option<Regex> {
        // One more group could turn an octal escape into a backreference.
        let is_numbered = |pair: &[u32]| is(pair[0], '\\') && (0x31..=0x39).contains(&pair[1]);
        if !self.flags.is_unicode() && self.code.windows(2).any(is_numbered) {
            return None;
        }
        let [open, close] = ["(?:", ")|()"].map(|text| text.chars().map(u32::from));
        let code: Vec<u32> = open.chain(self.code.iter().copied()).chain(close).collect();
        compile(&code, self.flags).ok()
    }

    /// The first match from `start` on, or if `is_sticky` only one that begins there.
    pub fn find(&self, text: &[u16], mut start: usize, is_sticky: bool) -> Option<Match> {
        let is_unicode = self.flags.is_unicode();
        if is_unicode && start > 0 && next_code_point_index(Units::Utf16(text), start - 1) > start {
            start -= 1;
        }
        let search = |regex: &Regex| match is_unicode {
            true => regex.find_from_utf16(text, start).next(),
            false => regex.find_from_ucs2(text, start).next(),
        };
        if !is_sticky && !self.is_anchored {
            return search(&self.regex);
        }
        match self.pinned.get_or_init(|| self.compile_pinned()) {
            Some(pinned) => {
                let mut found = search(pinned)?;
                found.captures.pop()?.is_none().then_some(found)
            }
            None => search(&self.regex).filter(|found| found.start() == start),
        }
    }
}
