//! A view of a flat string's code units.

use std::cmp::Ordering;
use std::ops::Range;

/// Code units in either width. Equal strings may differ in width.
#[derive(Clone, Copy, Debug)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl<'a> Units<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Units::Latin1(units) => units.len(),
            Units::Utf16(units) => units.len(),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Units::Latin1(units) => u16::from(units[index]),
            Units::Utf16(units) => units[index],
        }
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Units<'a> {
        match self {
            Units::Latin1(units) => Units::Latin1(&units[range]),
            Units::Utf16(units) => Units::Utf16(&units[range]),
        }
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// The text, with U+FFFD for each lone surrogate.
    pub fn to_text(self) -> String {
        match self {
            Units::Latin1(units) => match str::from_utf8(units) {
                Ok(text) if text.is_ascii() => text.to_owned(),
                _ => units.iter().map(|&unit| char::from(unit)).collect(),
            },
            Units::Utf16(units) => String::from_utf16_lossy(units),
        }
    }

    /// The array index that these units spell in its shortest form, if they do.
    pub fn as_array_index(self) -> Option<u32> {
        if self.is_empty() || self.len() > 10 || (self.len() > 1 && self.at(0) == u16::from(b'0')) {
            return None;
        }
        let index = self.iter().try_fold(0u32, |index, unit| {
            index.checked_mul(10)?.checked_add(char::from_u32(unit.into())?.to_digit(10)?)
        });
        index.filter(|&index| index != u32::MAX)
    }

    /// FNV-1a, which is the same for both widths. Never zero.
    pub(super) fn hash(self) -> u32 {
        let mix = |hash: u32, unit: u16| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193);
        const BASIS: u32 = 0x811C_9DC5;
        match self {
            Units::Latin1(units) => units.iter().map(|&unit| unit.into()).fold(BASIS, mix),
            Units::Utf16(units) => units.iter().copied().fold(BASIS, mix),
        }
        .max(1)
    }

    #[inline]
    pub fn compare(self, other: Units<'_>) -> Ordering {
        match (self, other) {
            (Units::Latin1(left), Units::Latin1(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

/// Most strings are so short that a call of `memcmp` would take longer than comparing their two ends.
#[inline(always)]
fn are_same(left: &[u8], right: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> [Option<&[u8; N]>; 2] {
        [bytes.first_chunk(), bytes.last_chunk()]
    }
    match left.len() {
        length if length != right.len() => false,
        0..4 => left.iter().zip(right).all(|(a, b)| a == b),
        4..8 => ends::<4>(left) == ends::<4>(right),
        8..=16 => ends::<8>(left) == ends::<8>(right),
        _ => left == right,
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Units::Latin1(left), Units::Latin1(right)) => are_same(left, right),
            (Units::Utf16(left), Units::Utf16(right)) => left == right,
            (Units::Latin1(narrow), Units::Utf16(wide))
            | (Units::Utf16(wide), Units::Latin1(narrow)) => {
                narrow.len() == wide.len()
                    && narrow.iter().zip(wide).all(|(&a, &b)| u16::from(a) == b)
            }
        }
    }
}
