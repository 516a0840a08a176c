//! `--stress-feedback`: narrower, wider and false feedback, which must all give right code.
//!
//! What happens to a slot depends on the seed and on what the slot is about, and not on its place.
//! So it stays put while blame switches rewrites off, and while the reducer deletes code.

use std::hash::Hash;

use birdstrike_base::feedback::{ElementFeedback, KindSet, TypeFeedback};
use birdstrike_base::layout::ElementKind;
use birdstrike_base::options::Options;
use birdstrike_base::random::RandomSequence;
use birdstrike_bytecode::{Instruction, TypeSlot};
use birdstrike_runtime::FunctionInfo;

#[derive(Clone, Copy)]
enum Direction {
    Wider,
    Narrower,
    False,
}

/// What is done to one slot.
pub(super) struct Distortion {
    direction: Direction,
    random: RandomSequence,
}

impl Distortion {
    /// `None` if the slot is to tell the truth.
    pub fn of(options: &Options, subject: impl Hash) -> Option<Distortion> {
        use Direction::*;
        let seed = options.stress_feedback?;
        let mut random = RandomSequence::seeded((seed, subject));
        // Feedback that is not wider soon deoptimizes, and the code after it would never run.
        let direction = random.pick(&[Wider, Wider, Wider, Wider, Wider, Wider, Narrower, False]);
        random
            .one_in(RandomSequence::seeded(seed).pick(&[2, 4, 8]))
            .then_some(Distortion { direction, random })
    }

    pub fn of_operator(
        options: &Options,
        function: &FunctionInfo,
        slot: TypeSlot,
    ) -> Option<Distortion> {
        use Instruction::*;
        options.stress_feedback?;
        let owner = function.code.instructions.iter().find(|instruction| {
            matches!(**instruction, Binary { slot: own, .. } | Unary { slot: own, .. } if own == slot)
        });
        Distortion::of(options, owner.map(|instruction| instruction.operator()))
    }

    fn bits(&mut self, seen: u32, other: u32) -> u32 {
        match self.direction {
            Direction::Wider => seen | other,
            Direction::Narrower => seen & seen.wrapping_neg(),
            Direction::False => other,
        }
    }

    pub fn types(mut self, seen: TypeFeedback) -> TypeFeedback {
        use TypeFeedback as T;
        let kinds = [T::INT32_OPERANDS, T::NUMBER, T::NUMBER_OR_ODDBALL, T::STRING, T::OBJECT];
        let of_bigints = [T::INT64, T::UINT64, T::WIDE_BIGINT];
        let other =
            self.random.pick(if T::BIGINT.is_within(seen) { &of_bigints[..] } else { &kinds });
        TypeFeedback(self.bits(seen.0.into(), other.0.into()) as _)
    }

    pub fn elements(mut self, seen: ElementFeedback) -> ElementFeedback {
        use ElementFeedback as E;
        let kind = E::of(self.random.pick(&ElementKind::ALL));
        let other =
            self.random.pick(&[kind, kind, E::ABSENT, E::GROWTH, E::DOUBLE_KEY, E::GENERIC]);
        ElementFeedback(self.bits(seen.0, other.0))
    }

    pub fn kinds(mut self, seen: KindSet) -> KindSet {
        let other = KindSet::of(self.random.pick(&ElementKind::ALL));
        KindSet(self.bits(seen.0, other.0))
    }

    /// Changes the shapes or the targets of a site, given those that the function's other sites
    /// have seen. Tells whether the site is to be megamorphic.
    pub fn cases<T: Copy + PartialEq>(&mut self, seen: &mut Vec<T>, elsewhere: &[T]) -> bool {
        let strangers: Vec<_> = elsewhere.iter().copied().filter(|it| !seen.contains(it)).collect();
        let stranger = (!strangers.is_empty()).then(|| self.random.pick(&strangers));
        match self.direction {
            Direction::Wider if stranger.is_none() || self.random.one_in(3) => return true,
            Direction::Wider => seen.splice(0..0, stranger).for_each(drop),
            Direction::Narrower => seen.truncate(1),
            Direction::False => *seen = Vec::from_iter(stranger),
        }
        seen.len() > birdstrike_base::feedback::MAX_POLYMORPHISM
    }

    pub fn flips(&mut self) -> bool {
        self.random.one_in(2)
    }
}
