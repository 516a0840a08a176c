//! Which characters are equal when case is ignored: those that the standard's Canonicalize takes
//! to the same one.

use std::sync::LazyLock;

use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::set::CharSet;

/// Each character that equals another, with each such other, in order.
pub struct CaseTable(Vec<(u32, u32)>);

static BY_UPPER_CASE: LazyLock<CaseTable> = LazyLock::new(|| CaseTable::new(upper_case_key));
static BY_FOLDING: LazyLock<CaseTable> = LazyLock::new(|| CaseTable::new(folding_key));

/// A full case mapping has at most three characters.
type Key = [char; 3];

fn key_of(mut characters: impl Iterator<Item = char>) -> Key {
    std::array::from_fn(|_| characters.next().unwrap_or('\0'))
}

fn upper_case_key(character: char) -> Key {
    match key_of(character.to_uppercase()) {
        key @ [upper, '\0', _]
            if upper.len_utf16() == 1 && upper.is_ascii() == character.is_ascii() =>
        {
            key
        }
        _ => [character, '\0', '\0'],
    }
}

/// Equal for just the characters whose simple case folding is equal. Only the dotless i has the
/// upper case of a letter that it does not fold with.
fn folding_key(character: char) -> Key {
    match character {
        '\u{131}' => [character, '\0', '\0'],
        _ => key_of(character.to_lowercase().flat_map(char::to_uppercase)),
    }
}

impl CaseTable {
    pub fn of(is_unicode: bool) -> &'static CaseTable {
        if is_unicode { &BY_FOLDING } else { &BY_UPPER_CASE }
    }

    fn new(key: fn(char) -> Key) -> CaseTable {
        let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
        let mut keyed: Vec<_> =
            cased.filter_map(|code| Some((key(char::from_u32(code)?), code))).collect();
        keyed.sort_unstable();
        let mut pairs = Vec::new();
        for equals in keyed.chunk_by(|left, right| left.0 == right.0) {
            for &(_, code) in equals {
                let others = equals.iter().filter(|other| other.1 != code);
                pairs.extend(others.map(|other| (code, other.1)));
            }
        }
        pairs.sort_unstable();
        CaseTable(pairs)
    }

    /// The characters that equal one from `first` to `last`, other than that one itself.
    fn partners(&self, first: u32, last: u32) -> impl Iterator<Item = u32> {
        let start = self.0.partition_point(|pair| pair.0 < first);
        self.0[start..].iter().take_while(move |pair| pair.0 <= last).map(|pair| pair.1)
    }

    /// The least character that equals this one.
    pub fn representative(&self, character: u32) -> u32 {
        self.partners(character, character).fold(character, u32::min)
    }

    /// All characters that equal a member.
    pub fn close(&self, set: &CharSet) -> CharSet {
        let partners = set.ranges().flat_map(|range| {
            self.partners(*range.start(), *range.end()).filter(move |other| !range.contains(other))
        });
        partners.map(|other| other..=other).chain(set.ranges()).collect()
    }
}
