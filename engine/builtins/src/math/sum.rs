//! `Math.sumPrecise`, which adds in a fixed-point number that is wide enough for every double.

use birdstrike_runtime::{Call, JsResult, Value, Vm};

/// The lowest bit of the sum is worth two to this power, as that of the smallest double is.
const LOWEST_EXPONENT: i32 = -1074;
const LIMB_BITS: usize = 32;
const LIMBS: usize = 70;

/// Limbs from the lowest up. Each has room for its carries, which move only at the end.
struct ExactSum([i128; LIMBS]);

impl ExactSum {
    fn add(&mut self, x: f64) {
        let (biased, fraction) = (x.abs().to_bits() >> 52, x.to_bits() & ((1 << 52) - 1));
        let significand = i128::from(fraction | u64::from(biased > 0) << 52);
        let position = biased.saturating_sub(1) as usize;
        let term = if x < 0.0 { -significand } else { significand } << (position % LIMB_BITS);
        self.0[position / LIMB_BITS] += i128::from(term as u32);
        self.0[position / LIMB_BITS + 1] += term >> LIMB_BITS;
    }

    /// Leaves every limb but the highest, which has the sign, in `0..2^32`.
    fn carry(&mut self) {
        for index in 1..LIMBS {
            self.0[index] += self.0[index - 1] >> LIMB_BITS;
            self.0[index - 1] &= i128::from(u32::MAX);
        }
    }

    fn round(mut self) -> f64 {
        self.carry();
        if self.0[LIMBS - 1] < 0 {
            return -ExactSum(self.0.map(|limb| -limb)).round();
        }
        let top = self.0.iter().rposition(|&limb| limb != 0).unwrap_or(0).max(2);
        let (dropped, kept) = self.0[..=top].split_at(top - 2);
        let leading = kept.iter().rfold(0, |bits, limb| bits << LIMB_BITS | limb);
        // What is dropped lies far below the rounding position, and only has to break ties.
        let leading = leading | i128::from(dropped.iter().any(|&limb| limb != 0));
        libm::scalbn(leading as f64, (dropped.len() * LIMB_BITS) as i32 + LOWEST_EXPONENT)
    }
}

pub fn sum_precise(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut exact = ExactSum([0; LIMBS]);
    // The infinities and NaNs add up as they do in any sum.
    let (mut not_finite, mut is_negative_zero) = (0.0, true);
    vm.iterate(call.argument(0), |vm, item| {
        let x = item.as_number().ok_or_else(|| vm.not_a(item, "a number"))?;
        is_negative_zero &= x == 0.0 && x.is_sign_negative();
        if x.is_finite() {
            exact.add(x)
        } else {
            not_finite += x
        }
        Ok(())
    })?;
    let finite = if is_negative_zero { -0.0 } else { exact.round() };
    Ok(if not_finite == 0.0 { finite } else { not_finite }.into())
}
