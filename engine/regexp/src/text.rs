//! Reading the text that is searched, in either width.

use crate::tree::Assertion;

pub const LINE_TERMINATORS: [u32; 4] = [0x0A, 0x0D, 0x2028, 0x2029];

#[derive(Clone, Copy)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// A code unit: `u8` for Latin-1, or `u16`.
pub trait Unit: Copy + Into<u32> {
    const IS_WIDE: bool;

    fn units(text: &[Self]) -> Units<'_>;

    /// Where the first unit with this value is.
    fn find(text: &[Self], byte: u8) -> Option<usize>;
}

impl Unit for u8 {
    const IS_WIDE: bool = false;

    #[inline]
    fn units(text: &[u8]) -> Units<'_> {
        Units::Latin1(text)
    }

    #[inline]
    fn find(text: &[u8], byte: u8) -> Option<usize> {
        memchr::memchr(byte, text)
    }
}

impl Unit for u16 {
    const IS_WIDE: bool = true;

    #[inline]
    fn units(text: &[u16]) -> Units<'_> {
        Units::Utf16(text)
    }

    #[inline]
    fn find(text: &[u16], byte: u8) -> Option<usize> {
        find_units(text, [byte.into(); 2], 0)
    }
}

/// The first place that has the one unit, with the other so far behind it. Whole chunks are compared
/// at once, in vector registers.
#[inline]
pub fn find_units(text: &[u16], [first, last]: [u16; 2], distance: usize) -> Option<usize> {
    const CHUNK: usize = 16;
    let later = text.get(distance..)?;
    let is_hit = |(&a, &b): (&u16, &u16)| (a == first) & (b == last);
    let chunks = text.as_chunks::<CHUNK>().0.iter().zip(later.as_chunks::<CHUNK>().0);
    let misses =
        chunks.take_while(|(a, b)| !a.iter().zip(*b).fold(false, |any, it| any | is_hit(it)));
    let passed = CHUNK * misses.count();
    Some(passed + text[passed..].iter().zip(&later[passed..]).position(is_hit)?)
}

#[inline]
pub fn join_surrogates(lead: u32, trail: u32) -> Option<u32> {
    (lead >> 10 == 0xD800 >> 10 && trail >> 10 == 0xDC00 >> 10)
        .then_some(0x1_0000 + ((lead & 0x3FF) << 10 | trail & 0x3FF))
}

#[derive(Clone, Copy)]
pub struct Text<'a, U> {
    pub units: &'a [U],
    /// Whether a pair of surrogates is one character.
    pub is_unicode: bool,
}

impl<U: Unit> Text<'_, U> {
    #[inline(always)]
    pub fn unit(self, position: usize) -> Option<u32> {
        self.units.get(position).map(|&unit| unit.into())
    }

    /// The character of two units that has the position in its middle.
    #[inline(always)]
    pub fn pair_around(self, position: usize) -> Option<u32> {
        if !U::IS_WIDE || !self.is_unicode {
            return None;
        }
        join_surrogates(self.unit(position.wrapping_sub(1))?, self.unit(position)?)
    }

    /// The character that starts at the position, and where it ends.
    #[inline(always)]
    pub fn after(self, position: usize) -> Option<(u32, usize)> {
        let unit = self.unit(position)?;
        Some(
            self.pair_around(position + 1)
                .map_or((unit, position + 1), |pair| (pair, position + 2)),
        )
    }

    /// The character that ends at the position, and where it starts.
    #[inline(always)]
    pub fn before(self, position: usize) -> Option<(u32, usize)> {
        let unit = self.unit(position.wrapping_sub(1))?;
        Some(
            self.pair_around(position - 1)
                .map_or((unit, position - 1), |pair| (pair, position - 2)),
        )
    }

    #[inline(always)]
    pub fn read(self, position: usize, is_backward: bool) -> Option<(u32, usize)> {
        if is_backward { self.before(position) } else { self.after(position) }
    }

    #[inline]
    pub fn satisfies(self, assertion: Assertion, position: usize) -> bool {
        let (previous, next) = (self.unit(position.wrapping_sub(1)), self.unit(position));
        let ends_line =
            |unit: Option<u32>| unit.is_none_or(|unit| LINE_TERMINATORS.contains(&unit));
        match assertion {
            Assertion::TextStart => previous.is_none(),
            Assertion::TextEnd => next.is_none(),
            Assertion::LineStart => ends_line(previous),
            Assertion::LineEnd => ends_line(next),
            Assertion::WordBoundary { is_negated, is_folded } => {
                let is_in_word = |unit: u32| match u8::try_from(unit) {
                    Ok(byte) => byte.is_ascii_alphanumeric() || byte == b'_',
                    Err(_) => is_folded && matches!(unit, 0x017F | 0x212A),
                };
                (previous.is_some_and(is_in_word) != next.is_some_and(is_in_word)) != is_negated
            }
        }
    }
}
