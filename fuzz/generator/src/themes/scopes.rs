//! Direct `eval` and `with`, which read, write and hide variables behind the compiler's back.

use super::Theme;
use crate::features::Feature;

pub const EVAL: Theme = Theme {
    feature: Feature::Eval,
    weight: 1,
    world: "",
    statements: &[
        "let $a = @int;
        const $A = $a - eval(@{\"$a--\" ~ \"$a = 0.5\" ~ @rarely ? \"$a *= 2\" : \"$a\" ~ @cold ? \"$a = null\" : 1});
        @{ ~ @block}
        const $B = $a;",
        "const $a = @int;
        const $A = (function ($p) {
          eval(@{@rarely ~ @cold} ? \"var $a = 7\" : \"@{0 ~ $p++ ~ arguments[0] = 2}\");
          return $a - $p;
        })(@x);",
        "let $a = @num;
        const $f = eval(\"(function (v) { return $a -= v; })\"), $A = $f(@x) - $a, $B = $f(@int);",
    ],
    hooks: &["eval(\"@tick\")", "(0, eval)(\"@tick\")"],
    changes: &[],
};

pub const WITH: Theme = Theme {
    feature: Feature::With,
    weight: 1,
    world: "",
    statements: &[
        "let $a = @int;
        const $o = @{@rarely ~ @cold ~ @test} ? { $a: @num } : @{{} ~ { get $a() { return @tick; } } ~ { $a: 1, [Symbol.unscopables]: { $a: true } }};
        with ($o) {
          seen.push($a);
          @{$a -= 1; ~ $a = @int; ~ delete $o.$a; ~ $o.$a = 3; ~ @block}
          seen.push(@{$a ~ typeof $a ~ (() => $a)()});
        }
        const $A = $a, $B = $o.$a;",
        "const $o = { $a: @int, $f() { return this === $o ? this.$a-- : 0; } }, $A = $o.$a;
        with ($o) seen.push($f(), $a);
        const $B = $o.$a;",
    ],
    hooks: &[],
    changes: &[],
};
