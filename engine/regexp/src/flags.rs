//! The flags of a regular expression.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    pub fn among(text: impl Iterator<Item = u16>) -> Flags {
        Flags(text.fold(0, |bits, letter| bits | Flags::bit(letter)))
    }

    /// Refuses unknown and repeated letters, and `u` with `v`.
    pub fn parse(text: impl ExactSizeIterator<Item = u16>) -> Option<Flags> {
        let (length, flags) = (text.len(), Flags::among(text));
        let is_valid =
            flags.0.count_ones() as usize == length && !(flags.has(b'u') && flags.has(b'v'));
        is_valid.then_some(flags)
    }

    #[inline]
    pub fn has(self, letter: u8) -> bool {
        self.0 & Flags::bit(letter.into()) != 0
    }

    pub(crate) fn with(self, letter: u8, is_set: bool) -> Flags {
        let bit = Flags::bit(letter.into());
        Flags(if is_set { self.0 | bit } else { self.0 & !bit })
    }

    /// Whether the pattern reads code points.
    #[inline]
    pub fn is_unicode(self) -> bool {
        self.has(b'u') || self.has(b'v')
    }

    pub fn to_text(self) -> String {
        let letters = FLAGS.iter().map(|&(letter, _)| letter);
        letters.filter(|&letter| self.has(letter)).map(char::from).collect()
    }
}
