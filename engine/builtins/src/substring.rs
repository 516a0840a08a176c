//! Finds one string in another.

use birdstrike_regexp::find_units;
use birdstrike_runtime::Units;

/// Trying a longer pattern at each place could take quadratic time.
const MAX_NAIVE_PATTERN: usize = 32;

#[inline]
pub fn matches_at(text: Units, pattern: Units, index: usize) -> bool {
    index + pattern.len() <= text.len() && text.slice(index..index + pattern.len()) == pattern
}

/// The standard's StringIndexOf.
pub fn find(text: Units, pattern: Units, start: usize) -> Option<usize> {
    let last = text.len().checked_sub(pattern.len())?;
    if let (Units::Latin1(text), Units::Latin1(pattern)) = (text, pattern) {
        let found = match *pattern {
            [byte] => memchr::memchr(byte, text.get(start..)?),
            _ => memchr::memmem::find(text.get(start..)?, pattern),
        };
        return found.map(|offset| start + offset);
    }
    if pattern.len() > MAX_NAIVE_PATTERN {
        let rest = text.slice(start.min(text.len())..text.len());
        return end_of_first(rest.iter(), pattern.iter()).map(|end| start + end - pattern.len());
    }
    let (Units::Utf16(units), Some(first)) = (text, pattern.iter().next()) else {
        return (start..=last).find(|&index| matches_at(text, pattern, index));
    };
    let (distance, ends) = (pattern.len() - 1, [first, pattern.at(pattern.len() - 1)]);
    let next = |from: usize| Some(from + find_units(units.get(from..)?, ends, distance)?);
    std::iter::successors(next(start), |tried| next(tried + 1))
        .find(|&at| matches_at(text, pattern, at))
}

pub fn find_last(text: Units, pattern: Units, last_start: usize) -> Option<usize> {
    if pattern.len() <= MAX_NAIVE_PATTERN {
        return (0..=last_start).rfind(|&index| matches_at(text, pattern, index));
    }
    let end = text.len().min(last_start + pattern.len());
    end_of_first(text.slice(0..end).iter().rev(), pattern.iter().rev()).map(|passed| end - passed)
}

/// The search of Knuth, Morris and Pratt, which takes linear time in either width and direction.
fn end_of_first(
    mut text: impl Iterator<Item = u16>,
    pattern: impl Iterator<Item = u16>,
) -> Option<usize> {
    let pattern: Vec<u16> = pattern.collect();
    // For each prefix, the length of the longest shorter one that it ends with.
    let mut borders = vec![0u32];
    let extend = |borders: &[u32], mut matched: usize, unit: u16| {
        while matched > 0 && pattern[matched] != unit {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(pattern[matched] == unit)
    };
    for &unit in &pattern[1..] {
        borders.push(extend(&borders, borders[borders.len() - 1] as usize, unit) as u32);
    }
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = extend(&borders, matched, unit);
        matched == pattern.len()
    });
    Some(last? + 1)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        /// The texts are nearly all one letter, so that long patterns occur, and nearly occur.
        #[test]
        fn each_search_finds_what_the_naive_one_does(
            text in vec(prop_oneof![9 => Just(97u16), 1 => Just(0x100)], 0..120),
            (from, length, start) in (0..60usize, 0..60usize, 0..60usize),
        ) {
            let pattern = Vec::from_iter(text.iter().copied().skip(from).take(length));
            let last = text.len() - pattern.len();
            let is_at = |&index: &usize| text[index..].starts_with(&pattern);
            let [in_text, wanted] = [&text, &pattern].map(|it| Units::Utf16(it));
            prop_assert_eq!(find(in_text, wanted, start), (start..=last).find(is_at));
            prop_assert_eq!(find_last(in_text, wanted, start.min(last)), (0..=start.min(last)).rfind(is_at));
        }
    }
}
