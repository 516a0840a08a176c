//! The array methods that take a callback, which an optimizer inlines as loops.

use super::Theme;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::Callbacks,
    weight: 4,
    world: "",
    statements: &[
        "const $r = @array.@{map ~ map ~ filter ~ filter ~ flatMap}(($p, $i) => {
          @{ ~ @tick; ~ @function}
          return @{$p - @x ~ $p > @x ~ $i & @x ~ $p * @num ~ @cold ? @wider : $p};
        });
        const $A = $r.length, $B = $r[@index], $C = $r[0], $D = 1 in $r;",
        "const $A = @array.@{reduce ~ reduce ~ reduceRight}(($s, $p, $i) => {
          @{ ~ @tick; ~ @function}
          return @{$s - $p ~ $s * @x - $p ~ ($s ^ $p) - $i ~ Math.max($s, $p)};
        }@{ ~ , @int ~ , @num});",
        "const $A = @array.@{forEach ~ forEach ~ some ~ every ~ find ~ findIndex ~ findLast}(($p, $i) => {
          seen.push($p, $i);
          @{@tick; ~ @function}
          return $p @{< ~ > ~ ===} @x;
        });",
        "const $a = @{[1, 2, 3, 4] ~ [0.5, , 2, 3] ~ [@int, @int, @int] ~ @array.slice()};
        const $r = $a.@{forEach ~ map ~ map ~ filter ~ filter ~ find ~ every}(function ($p, $i, $b) {
          if (@{@rarely ~ @cold ~ @test} && $i < 2) @{$b.length = 1 ~ $a.pop() ~ $b[2] = @wider ~ delete $a[2] ~ $a.push(@num) ~ $b[$i] = 9 ~ $a.shift()};
          seen.push($p@{ ~ , typeof this ~ , arguments.length});
          return @{$p ~ $p - @x ~ true};
        }@{ ~ , @object ~ , 1});
        const $A = $r?.length, $B = $r?.[0], $C = $r?.[2];",
        "let $A = 0;
        try {
          (@{@array ~ @rarely ? [] : @array}).@{forEach ~ map ~ reduce}(@{ ~ ~ @cold ? 1 :} ($p) => {
            $A -= $p;
            if (@rarely) throw 5;
            return 1;
          });
        } catch (e) {
          seen.push(e instanceof Error ? e.name : e);
        }",
    ],
    hooks: &[
        "[1, 2].reduce((a) => a - @tick)",
        "[1].filter(() => @tick).length",
        "Object.assign([1], { constructor: { [Symbol.species]: function () { @tick; } } }).map(Math.abs)[0]",
        "[1, 2].@{indexOf(2, @sly) ~ slice(@sly).length ~ fill(3, @sly)[0] ~ at(@sly)}",
    ],
    // The printing helpers need `flatMap` and the species of their own arrays.
    changes: &[
        "@array.constructor = { [Symbol.species]: function () { @tick; return @{[7, 8, 9] ~ {} ~ new Array(2) ~ Object.freeze([])}; } };",
        "Reflect.setPrototypeOf(@array, class extends Array { constructor() { super(); seen.push(\"species\"); } }.prototype);",
        "Array.prototype.forEach = Array.prototype.filter = Array.prototype.reduce = function () { return [@tick]; };",
        "@array.map = () => [@wider];",
        "Reflect.defineProperty(@array, @{1 ~ 2}, { get: () => @tick, configurable: true });",
        "@array.length = @{0 ~ 1 ~ 2};",
        "@array[@{1 ~ 2 ~ 8}] = @wider;",
        "delete @array[2]; Array.prototype[2] = @tame;",
    ],
};
