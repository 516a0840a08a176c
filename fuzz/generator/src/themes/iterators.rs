//! `for-of`, iterators of the program's own, and their closing.

use super::Theme;
use crate::features::Feature;

/// What a fast path over an array has to notice. Every replaced iterator ends.
pub const PROTOCOL_CHANGES: &[&str] = &[
    "@{Array.prototype ~ Array.prototype ~ @array}[Symbol.iterator] = function () { return [@tick, this[0], @wider].values(); };",
    "Array.prototype[Symbol.iterator] = Array.prototype.keys;",
    "{ const p = Object.getPrototypeOf([].values()), next = p.next; p.next = function () { @tick; return next.call(this); }; }",
    "@{Object.getPrototypeOf([].values()) ~ Object.getPrototypeOf(Object.getPrototypeOf([].values())) ~ Object.prototype}.return = function () { seen.push(\"closed\"); return @{{} ~ {} ~ 1}; };",
    "Reflect.defineProperty(@array, @{0 ~ 1 ~ 2}, { get: () => @tick, configurable: true });",
    "@array.length = @{0 ~ 1 ~ 2};",
    "@array[@{0 ~ 1 ~ 2 ~ 8}] = @wider;",
    "delete @array[@{0 ~ 1}]; Array.prototype[0] = Array.prototype[1] = @tame;",
    "Reflect.setPrototypeOf(@array, { __proto__: Array.prototype, [Symbol.iterator]: Array.prototype.keys });",
];

pub const THEME: Theme = Theme {
    feature: Feature::Iterators,
    weight: 4,
    world: "",
    statements: &[
        "for (@{const ~ let} $p of @{@array ~ @array ~ [@int, @num, @int] ~ @cold ? \"ab\" : @array ~ @array.keys() ~ @array.values()}) {
          seen.push($p);
          @{ ~ @tick; ~ if (@rarely) break; ~ if (@rarely) continue;}
          @loop
        }",
        "const $a = @{[1, 2, 3] ~ [0.5, , 2] ~ [@int, @int, @int]};
        let $A = 0;
        for (const $p of $a) {
          $A = $p - $A * 2;
          if (@{@rarely ~ @cold ~ @test}) @{$a.length = 1 ~ $a.pop() ~ $a[2] = @wider ~ delete $a[2] ~ $a[3] = @num};
        }",
        "const $i = {
          index: 0,
          [Symbol.iterator]() { return this; },
          next() { return @{{ done: this.index++ > 2, value: @int } ~ { value: @tick, done: ++this.index > 3 } ~ this.index++ < 3 ? { get value() { return @tick; } } : { done: 1 }}; },
          @{ ~ return() { seen.push(\"closed\", this.index); return {}; }, ~ return() { @tick; return @cold ? 1 : {}; }, ~ return() { throw 3; },}
        };
        try {
          @{for (const $p of $i) {
            seen.push($p);
            @{if (@rarely) break; ~ if (@rarely) throw 4; ~ if ($p < @x) break;}
            @loop
          } ~ const [$a, $b = @tick] = $i;
          seen.push($a, $b); ~ seen.push(Math.max(...$i));}
        } catch (e) {
          seen.push(e instanceof Error ? e.name : e);
        }
        const $A = $i.index;",
        "const $i = @array.@{values ~ values ~ keys}();
        for (const $p of $i) {
          seen.push($p@{ ~ , $i.next().value});
          if (@{@rarely ~ @test}) break;
        }
        const $A = $i.next().value, $B = $i.next().done;",
        "$l: for (const $q of @array) {
          for (const $p of [@int, $q]) {
            @{if (@rarely) continue $l; ~ if ($p < @x) break $l;}
            seen.push($p - $q);
          }
        }",
        "const $a = @array.values().@{map((v) => v - @tick) ~ filter((v) => v > @x) ~ drop(@x & 1)}.take(3).toArray();
        const $A = $a[0], $B = $a.length;",
    ],
    hooks: &[
        "[...{ [Symbol.iterator]: () => [@tick].values() }][0]",
        "(([a]) => a)({ [Symbol.iterator]: () => ({ next: () => ({ value: 1 }), return: () => [@tick] }) })",
    ],
    changes: PROTOCOL_CHANGES,
};
