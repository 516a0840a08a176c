//! Generators and async functions, whose frames leave optimized code and come back.
//!
//! In a program with one of these themes, most subjects are such functions themselves.

use super::Theme;
use crate::builder::Builder;
use crate::expr::{Expr, Text, Ty};
use crate::features::Feature;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coroutine {
    Generator,
    Async,
}

impl Coroutine {
    pub fn draw(b: &mut Builder) -> Option<Coroutine> {
        let kinds =
            [(Feature::Generators, Coroutine::Generator), (Feature::Async, Coroutine::Async)];
        let (_, kind) = kinds.into_iter().find(|kind| b.has(kind.0))?;
        b.choose.percent(60).then_some(kind)
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Coroutine::Generator => "function*",
            Coroutine::Async => "async function",
        }
    }

    /// The statement that runs a call to its end and prints the result.
    pub fn report(self, call: &str) -> String {
        match self {
            Coroutine::Generator => format!("report(drain({call}));"),
            Coroutine::Async => format!("{call}.then(report, Boolean);"),
        }
    }
}

/// Leaves the current function for a while, if that is a coroutine.
pub fn suspension(b: &mut Builder) -> Option<Expr> {
    let kind = b.frame.coroutine?;
    let value = b.leaf(Ty::Num);
    let expr = match (kind, b.choose.percent(80)) {
        (Coroutine::Generator, true) => compound!("yield {value}"),
        (Coroutine::Generator, false) => compound!("yield* [{value}, 1]"),
        (Coroutine::Async, true) => compound!("await {value}"),
        (Coroutine::Async, false) => compound!("await {{ then: (resume) => resume(tick()) }}"),
    };
    Some(expr.with_text(value.text.max(Text::Bounded)))
}

pub const GENERATORS: Theme = Theme {
    feature: Feature::Generators,
    weight: 3,
    world: "
        function drain(generator) {
          let step = generator.next();
          for (; !step.done; step = @{generator.next(tick()) ~ generator.next(tick() / 2) ~ ticks % 5 < 4 ? generator.next(tick()) : generator.@{return ~ return ~ throw}(tick())}) seen.push(step.value);
          return step.value;
        }",
    statements: &[
        "const $g = (function* ($p) {
          @{ ~ @function}
          const $q = yield $p - @x;
          try {
            @{yield $q * $p; ~ yield* @array; ~ for (let i = 0; i < 2; i++) $p -= (yield i) ?? 1;}
          } finally {
            @{seen.push($p); ~ yield @tick; ~ if (@rarely) return @num;}
          }
          return $p;
        })(@int);
        @{const $A = $g.next().value, $B = $g.next(@num).value, $C = $g.@{next ~ return}(@int).value, $D = $g.next().done; ~ const [$A, $B] = $g; ~ const $A = Math.max(...$g); ~ for (const $p of $g) {
          seen.push($p);
          if (@rarely) break;
          @{ ~ @loop}
        }}",
    ],
    hooks: &["(function* () { yield @tick; })().next().value"],
    changes: &[
        "{ const p = Object.getPrototypeOf(function* () {}).prototype, next = p.next; p.next = function (v) { seen.push(\"next\"); return next.call(this, @{v ~ @wider}); }; }",
    ],
};

pub const ASYNC: Theme = Theme {
    feature: Feature::Async,
    weight: 2,
    world: "",
    statements: &[
        "(async ($p) => {
          const $q = $p - @{(await @num) ~ (await Promise.resolve(@int)) ~ (await { then: (resume) => resume(@tick) })};
          try {
            @{ ~ @function}
            await (@rarely ? Promise.reject(6) : $q);
          } catch (e) {
            seen.push(e instanceof Error ? e.name : e);
          }
          return [$p, $q, @x];
        })(@int).then(report, Boolean);",
        "(async () => {
          for await (const $p of @{[@int, Promise.resolve(@num)] ~ (async function* () { try { yield @int; yield await @num; } finally { seen.push(@tick); } })()}) {
            seen.push($p - @x);
            if (@rarely) break;
          }
        })().then(report, Boolean);",
    ],
    hooks: &["(new Promise(() => @tick), 1)", "(Promise.resolve({ get then() { @tick; } }), 1)"],
    changes: &[
        "Reflect.defineProperty(Promise.prototype, \"constructor\", { get() { seen.push(\"constructor\"); return Promise; } });",
    ],
};
