//! Symbols as keys, and the well-known ones that let an object take part in an operator.

use super::Theme;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::Symbols,
    weight: 2,
    world: "",
    statements: &[
        "const $o = { [Symbol.toPrimitive](hint) { seen.push(hint); return @{@tick ~ @int ~ @str ~ @cold ? this : @num}; } };
        const $v = @{$o ~ @rarely ? $o : @int ~ @cold ? $o : @num};
        const $A = @{$v + @x ~ @x - $v ~ $v < @sly ~ @sly >= $v ~ $v == @x ~ `${$v}` ~ -$v ~ @array[$v] ~ Math.max($v, NaN, @sly) ~ $v >>> @sly};
        const $B = @{$v + $v ~ $v * 0 ~ $v & 0 ~ $v <= $v ~ \"\" + $v};",
        "const $k = @{@rarely ~ @cold ~ @test} ? Symbol.for(\"a\") : @{\"a\" ~ Symbol.for(\"b\") ~ Symbol(\"a\")};
        const $o = @{@object ~ { a: 1, [Symbol.for(\"a\")]: @int }}, $A = $o[$k];
        $o[$k] = @int;
        const $B = $o.a, $C = $o[Symbol.for(\"a\")], $D = typeof $k, $E = $k === Symbol.for(\"a\");",
        "const $v = @cold ? Symbol.iterator : @int;
        try {
          void @{($v + 1) ~ ($v | 0) ~ `${$v}` ~ ($v < 1) ~ +$v ~ Math.abs($v)};
        } catch (e) {
          seen.push(e.name);
        }",
        "const $k = @{ ~ @rarely ? Array :} { [Symbol.hasInstance]: (v) => @{@tick ~ v > 2} };
        const $A = @x instanceof $k, $B = @array instanceof $k;",
    ],
    hooks: &[
        "@x @{- ~ * ~ |} { [Symbol.toPrimitive]: () => @tick }",
        "+(1 instanceof { [Symbol.hasInstance]: () => @tick })",
        "[1, 2, 3, 4][{ [Symbol.toPrimitive]: () => @tick }]",
        "[].concat({ get [Symbol.isConcatSpreadable]() { return @tick; } }).length",
    ],
    changes: &[
        "@{@sly ~ Object.prototype ~ Number.prototype}[Symbol.toPrimitive] = (hint) => (seen.push(hint), @{@tame ~ @edge});",
        "Reflect.defineProperty(Array, Symbol.hasInstance, { value: () => @tick });",
        "Reflect.defineProperty(@object, Symbol.for(\"a\"), { get: () => @tick, configurable: true });",
    ],
};
