//! The flags of a regular expression.

use birdstrike_runtime::Units;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

/// Each flag's letter and property, in the order in which `flags` gives them.
pub const FLAGS: [(u8, &str); 8] = [
    (b'd', "hasIndices"),
    (b'g', "global"),
    (b'i', "ignoreCase"),
    (b'm', "multiline"),
    (b's', "dotAll"),
    (b'u', "unicode"),
    (b'v', "unicodeSets"),
    (b'y', "sticky"),
];

impl Flags {
    #[inline]
    fn bit(letter: u16) -> u8 {
        let position = FLAGS.iter().position(|&(known, _)| u16::from(known) == letter);
        position.map_or(0, |position| 1 << position)
    }

    /// The flags whose letters occur in any text.
    pub fn among(text: Units) -> Flags {
        Flags(text.iter().fold(0, |bits, letter| bits | Flags::bit(letter)))
    }

    /// Refuses unknown and repeated letters, and `u` with `v`.
    pub fn parse(text: Units) -> Option<Flags> {
        let flags = Flags::among(text);
        let is_valid =
            flags.0.count_ones() as usize == text.len() && !(flags.has(b'u') && flags.has(b'v'));
        is_valid.then_some(flags)
    }

    #[inline]
    pub fn has(self, letter: u8) -> bool {
        self.0 & Flags::bit(letter.into()) != 0
    }

    /// Whether the pattern reads code points.
    pub fn is_unicode(self) -> bool {
        self.has(b'u') || self.has(b'v')
    }

    pub fn to_text(self) -> String {
        let letters = FLAGS.iter().map(|&(letter, _)| letter);
        letters.filter(|&letter| self.has(letter)).map(char::from).collect()
    }
}
