//! Sets of registers that are cheap to copy.

use std::fmt;
use std::rc::Rc;

use crate::Register;

const CHUNK_WORDS: usize = 16;
const INLINE_WORDS: usize = 2;

/// A bit set. Most functions need only its inline words. Copies share the chunks behind those,
/// so one set for each instruction stays affordable in a function with thousands of registers.
#[derive(Clone, Default)]
pub struct RegisterSet {
    inline: [u64; INLINE_WORDS],
    chunks: Vec<Rc<[u64; CHUNK_WORDS]>>,
}

impl RegisterSet {
    pub fn contains(&self, register: Register) -> bool {
        self.word(register.index() / 64) & bit(register) != 0
    }

    /// The members, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = Register> {
        let words = self.inline.iter().chain(self.chunks.iter().flat_map(|chunk| chunk.iter()));
        words.enumerate().flat_map(|(index, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let lowest = rest.trailing_zeros();
                rest &= rest.checked_sub(1)?;
                Some(Register(index as u16 * 64 + lowest as u16))
            })
        })
    }

    pub fn insert(&mut self, register: Register) {
        if !self.contains(register) {
            *self.word_mut(register.index() / 64) |= bit(register);
        }
    }

    pub fn remove(&mut self, register: Register) {
        if self.contains(register) {
            *self.word_mut(register.index() / 64) &= !bit(register);
        }
    }

    /// Adds the members of `other`, and tells whether any was new.
    pub fn union_with(&mut self, other: &RegisterSet) -> bool {
        let mut grew = false;
        for (ours, theirs) in self.inline.iter_mut().zip(other.inline) {
            grew |= theirs & !*ours != 0;
            *ours |= theirs;
        }
        for (index, theirs) in other.chunks.iter().enumerate() {
            let Some(ours) = self.chunks.get_mut(index) else {
                grew |= theirs.iter().any(|&word| word != 0);
                self.chunks.push(theirs.clone());
                continue;
            };
            if Rc::ptr_eq(ours, theirs) {
                continue;
            }
            let union = std::array::from_fn(|word| ours[word] | theirs[word]);
            grew |= union != **ours;
            if union == **theirs {
                *ours = theirs.clone();
            } else if union != **ours {
                *ours = Rc::new(union);
            }
        }
        grew
    }

    fn word(&self, index: usize) -> u64 {
        let Some(index) = index.checked_sub(INLINE_WORDS) else { return self.inline[index] };
        self.chunks.get(index / CHUNK_WORDS).map_or(0, |chunk| chunk[index % CHUNK_WORDS])
    }

    fn word_mut(&mut self, index: usize) -> &mut u64 {
        let Some(index) = index.checked_sub(INLINE_WORDS) else { return &mut self.inline[index] };
        let chunk = index / CHUNK_WORDS;
        if self.chunks.len() <= chunk {
            self.chunks.resize(chunk + 1, Rc::default());
        }
        &mut Rc::make_mut(&mut self.chunks[chunk])[index % CHUNK_WORDS]
    }
}

fn bit(register: Register) -> u64 {
    1 << (register.0 % 64)
}

impl fmt::Debug for RegisterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|register| register.0)).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_acts_as_a_set(a in vec(0..300u16, 0..20), b in vec(0..300u16, 0..3), gone in 0..300u16) {
            let [mut left, right] = [&a, &b].map(|members| {
                let mut set = RegisterSet::default();
                members.iter().for_each(|&it| set.insert(Register(it)));
                set
            });
            prop_assert_eq!(left.union_with(&right), b.iter().any(|it| !a.contains(it)));
            left.remove(Register(gone));
            let model = BTreeSet::from_iter(a.into_iter().chain(b).filter(|&it| it != gone));
            prop_assert!(left.iter().map(|it| it.0).eq(model));
        }
    }
}
