//! Big integers, above all where optimized code expects a number. None of them is stored.

use super::Theme;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::BigInts,
    weight: 1,
    world: "",
    statements: &[
        "const $a = BigInt(@x | 0) @{ ~ << 32n ~ * 4294967297n ~ + 9223372036854775807n}, $b = BigInt(@int | 0);
        const $c = @{$a @{+ ~ - ~ * ~ & ~ | ~ ^} $b ~ $a @{/ ~ %} ($b || 1n) ~ $a @{<< ~ >>} ($b & 63n) ~ -$a};
        const $A = String(@{$c ~ BigInt.asIntN(@{64 ~ 32 ~ 1}, $c) ~ BigInt.asUintN(@{64 ~ 32 ~ 0}, $c) ~ BigInt64Array.of($c)[0]});
        const $B = $c @{< ~ >= ~ == ~ ===} @{@num ~ $b ~ 0n}, $C = @{Number($c) ~ !$c};",
        "const $t = @{@cold ~ @rarely};
        let $a = $t ? @{0n ~ -1n ~ 2147483647n} : @x;
        try {
          const $b = @{$a++ ~ --$a ~ -$a ~ $a * $a ~ $a - 1 ~ $a | $a ~ $a >>> $a ~ +$a ~ Math.abs($a) ~ $a & ($t ? 3n : 3)};
          seen.push(@{typeof $b ~ typeof $b === \"number\" ~ $b === 0 ~ 0}, String($a));
        } catch (e) {
          seen.push(e.name);
        }",
    ],
    hooks: &["Number(2n * { valueOf: () => BigInt(@tick) })"],
    changes: &[],
};
