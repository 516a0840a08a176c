//! Proxies: as receivers, as prototypes and as callees.

use super::Theme;
use crate::features::Feature;

pub const THEME: Theme = Theme {
    feature: Feature::Proxies,
    weight: 3,
    world: "
        const traps = {
          get(t, k, r) { tick(); return Reflect.get(t, k, r); },
          set(t, k, v, r) { tick(); return @{Reflect.set(t, k, v, r) ~ Reflect.set(t, k, v) ~ ticks & 7}; },
          @{has(t, k) { tick(); return k in t; }, ~ deleteProperty(t, k) { tick(); return delete t[k]; },}
          @{ ~ getPrototypeOf(t) { tick(); return Reflect.getPrototypeOf(t); },}
          apply(t, r, all) { return tick() - Reflect.apply(t, r, all); },
        };",
    statements: &[
        "const $t = @{@object ~ { a: @int, b: @num }};
        const $o = @{ ~ @cold ? $t : ~ @rarely ? $t :} @{new Proxy($t, traps) ~ new Proxy($t, {}) ~ Object.create(new Proxy($t, traps))};
        const $A = $t.a, $B = @{$o.a ~ $o.d ~ \"a\" in $o ~ $o instanceof Array};
        @{$o.a = @int; ~ $o.a--; ~ $o.d = @num; ~ delete $o.d;}
        const $C = $t.a, $D = $o.a;",
        "const $a = @array, $o = @{ ~ @rarely ? $a :} new Proxy($a, @{traps ~ {}});
        const $A = $a[0], $B = @{$o.length ~ $o[@index] ~ Array.isArray($o) ~ $o.indexOf(@x)};
        @{$o[0] = @num; ~ $o.length = 2; ~ $o.reverse();}
        const $C = $a[0], $D = $a.length;",
        "const $f = @{ ~ @rarely ? Math.max :} new Proxy(@{Math.min ~ (a, b) => a - b}, traps);
        const $A = @{$f(@int, @num) ~ $f.call(null, @int, 1)}, $B = typeof $f;",
        "const $r = Proxy.revocable(@object, {});
        if (@cold) $r.revoke();
        try {
          void @{$r.proxy.a ~ (\"a\" in $r.proxy) ~ Array.isArray($r.proxy) ~ ($r.proxy instanceof Array)};
        } catch (e) {
          seen.push(e.name);
        }",
    ],
    hooks: &[
        "new Proxy({ a: 1 }, traps).a",
        "Object.create(new Proxy({ a: 1 }, traps)).a",
        "+(new Proxy({}, { getPrototypeOf: () => (@tick, null) }) instanceof Array)",
        "+(\"a\" in new Proxy({}, { has: () => @tick }))",
    ],
    changes: &[
        "o0 = new Proxy(o0, traps);",
        "a0 = new Proxy(a0, traps);",
        "Reflect.setPrototypeOf(@object, new Proxy({ c: @tame, d: @wider, m: Math.abs }, traps));",
        "{ const a = @array; delete a[@{0 ~ 1}]; Reflect.setPrototypeOf(a, new Proxy([5, 6], traps)); }",
        "traps.@{get ~ set ~ has} = @{undefined ~ (t, k) => k === \"a\" ? @tame : t[k]};",
    ],
};
