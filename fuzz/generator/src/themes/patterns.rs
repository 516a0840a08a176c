//! Destructuring, spread, rest, default values and optional chains.

use super::Theme;
use super::iterators::PROTOCOL_CHANGES;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::Patterns,
    weight: 4,
    world: "",
    statements: &[
        "const [$A, @{ ~ ~ ,} $B @{ ~ = @int ~ = @tick ~ = $A}, $C = @num] = @{@array ~ @array ~ [@int, @num] ~ [@int, , @num] ~ @cold ? \"ab\" : @array ~ @rarely ? [] : @array};",
        "const $a = @{[@int, @int, @num] ~ [...@array]};
        const [$A = -1, $B = ($a.@{length = 2 ~ push(0.5) ~ shift()}, 7), $C, ...$r] = (@rarely && delete $a[1], $a);
        const $D = $r.length, $E = $r[0];",
        "let $a = @int, $b = @num;
        @{[$a, $b] = [$b, $a - 1]; ~ [$a, $b = $a] = @array; ~ ({ a: $b, b: $a = $b } = @object); ~ [@object.a, $a] = [$a, @object.a];}
        @{ ~ if (@cold) seen.push($a);}
        const $A = $a, $B = $b;",
        "const { a: $A, [@{\"b\" ~ @test ? \"b\" : \"c\" ~ @sly}]: $B = @tick, d: $C = @int@{ ~ , ...$r} } = @{@object ~ @object ~ { a: @int, b: @num } ~ @cold ? 1 : @object};",
        "const $o = { @{ ~ a: @int, ~ get c() { return @tick; },} ...@{@object ~ @object ~ @array ~ (@rarely ? null : @object)}, @{ ~ b: @num} };
        @{ ~ @object.a = @int; ~ $o.a = @int;}
        const $A = $o.a, $B = $o.b, $C = @object.a, $D = Object.keys($o).join();",
        "const $a = [@{ ~ @int, ~ @num, ~ ,} ...@array, @{ ~ @tick ~ @num ~ ...@array ~ ...\"ab\"}];
        @{ ~ $a[0] = @num; ~ @array[0] = @int;}
        const $A = $a.length, $B = $a[@index], $C = @index in $a, $D = $a[0] - @array[0];",
        "const $f = @{(a, b = a - 1, ...c) => a - b * c.length - (c[0] ?? 0) ~ function (a, b) { return arguments.length - b; } ~ (...c) => c[@index] ~ (...c) => Math.min(...c) ~ Math.max ~ Math.min};
        const $A = $f(@{ ~ @int,} ...@{@array ~ [@int, @num] ~ (@rarely ? [] : @array)}@{ ~ , @tick ~ , @num});
        const $B = $f(@int, @{@num ~ undefined ~ @num, @int});",
        "const $a = @{@cold ~ @cold ~ @rarely} ? @{[@x] ~ [1, 2, @x, 99, -99] ~ [1, , 0.5] ~ \"12\"} : [@x, @int];
        const $A = @{Math.max ~ Math.min ~ ((...c) => c.length) ~ ((a, b, c = 5) => a - b - c)}(@{ ~ ~ @x,} ...$a);
        const [$B, $C, $D] = $a, $E = [...$a].length;",
        "const $f = ({ a, b = @tick }, [c, d = a] = [@int]) => (a - b) * c - d;
        const $A = $f(@{@object ~ { a: @int }}, @{@array ~ @rarely ? undefined : @array});",
        "for (const @{[$p, $q = 1] of [[@int, @num], [@int], @array] ~ { a: $p, b: $q } of [@object, { a: @int }] ~ [$q, $p] of @array.entries()}) {
          seen.push($p, $q);
          @loop
        }",
        "const $o = @rarely ? @{null ~ undefined ~ 0} : @object;
        const $A = $o?.a, $B = $o?.[@tick], $C = $o?.m?.(@tick), $D = $o?.d?.a.b;",
    ],
    hooks: &[
        "(([a = @tick]) => a)([])",
        "({ ...{ get a() { return @tick; } } }).a",
        "((a = @tick) => a)()",
    ],
    changes: PROTOCOL_CHANGES,
};
