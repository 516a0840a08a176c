//! Maps and sets, whose keys must be equal whatever representation optimized code gave them.

use super::Theme;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::Collections,
    weight: 1,
    world: "",
    statements: &[
        "const $m = new Map().set(@{@int ~ @edge ~ 0 ~ NaN}, 1).set(@x, @num), $k = @{@num ~ @x * 0.5 * 2 ~ @x * 0 ~ @x / 0 * 0 ~ @x >>> 0};
        const $A = $m.get($k), $B = $m.size;
        @{$m.set($k, @int); ~ $m.delete($k); ~ if (@rarely) $m.clear();}
        const $C = $m.has($k), $D = $m.get($k), $E = $m.size, $F = $m.keys().next().value;",
        "const $s = new Set(@{@array ~ [@int, @num, @str + \"\"]});
        for (const $p of $s) {
          seen.push($p);
          @{$s.delete(@int); ~ $s.add(@x & 3); ~ if (@rarely) $s.clear();}
        }",
        "const $o = { a: @int }, $m = new @{WeakMap ~ Map}().set($o, $o);
        $m.get($o).a -= @x;
        const $A = $o.a, $B = $m.has(@test ? $o : { a: $o.a });",
    ],
    hooks: &["new Map([{ get 0() { return @tick; } }]).size"],
    changes: &["Map.prototype.@{has ~ delete} = Set.prototype.add = () => @tick;"],
};
