//! `--stress-shapes`: dictionary mode, flushed and tiny caches, and spurious invalidation. None of
//! them may change a result.

use birdstrike_base::feedback::MAX_POLYMORPHISM;
use birdstrike_base::random::RandomSequence;

use super::PropertyCache;
use crate::{Value, Vm};

pub(crate) struct ShapeStress {
    random: RandomSequence,
    /// How many shapes a site holds before it is megamorphic.
    pub(super) cache_size: usize,
}

impl ShapeStress {
    pub fn new(seed: u32) -> ShapeStress {
        let mut random = RandomSequence::seeded(seed);
        ShapeStress { cache_size: random.pick(&[1, 2, MAX_POLYMORPHISM]), random }
    }
}

impl Vm {
    /// At a poll, which may change no shape. Gives the steps until the next one.
    pub(crate) fn stress_caches(&mut self) -> Option<u64> {
        let random = &mut self.shape_stress.as_mut()?.random;
        if random.one_in(4) {
            self.megamorphic_cache.clear();
        }
        let caches = self.stack.function.iter().flat_map(|it| it.feedback.properties.iter());
        caches.filter(|_| random.one_in(3)).for_each(PropertyCache::flush);
        Some(1 + u64::from(random.below(16)))
    }

    /// Before an access that has missed its cache. That may run program code, so optimized code
    /// expects anything to change.
    pub(super) fn stress_receiver(&mut self, receiver: Value) -> Option<()> {
        let (random, object) = (&mut self.shape_stress.as_mut()?.random, receiver.as_object()?);
        const REASON: &str = "--stress-shapes asked for it";
        match random.below(32) {
            0..3 => object.detach_shape(self, REASON),
            3 => object.prototype(self)?.break_watch(self, REASON),
            _ => {}
        }
        Some(())
    }
}
