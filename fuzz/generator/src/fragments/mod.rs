//! The fragments that function bodies are made of, and the lists that they are drawn from.
//!
//! A fragment returns `None`, before it has written anything, when it does not apply here.

mod allocation;
pub mod arrays;
mod calls;
mod closures;
mod conditions;
pub mod control;
mod exceptions;
mod interference;
pub mod loops;
mod numbers;
pub mod objects;
mod operands;
pub mod operations;
pub mod ranges;
mod strings;
mod variables;

pub use conditions::COMPARISONS;
pub use numbers::{BIT_OPERATORS, EXACT_MATH};

use crate::builder::{Builder, Variable};
use crate::expr::{Expr, Text, Ty};
use crate::features::Feature::{self, *};
use crate::{literals, themes};

/// The feature, the weight, the types that it can be asked for, and the fragment.
type Expression = (Feature, usize, &'static [Ty], fn(&mut Builder, Ty) -> Option<Expr>);
/// The feature, the weight, and the fragment.
type Statement = (Feature, usize, fn(&mut Builder) -> Option<()>);

const INT: &[Ty] = &[Ty::Int];
const NUM: &[Ty] = &[Ty::Num];
const NUMBER: &[Ty] = &[Ty::Int, Ty::Num];
const BOOL: &[Ty] = &[Ty::Bool];
const STR: &[Ty] = &[Ty::Str];
const SCALAR: &[Ty] = &[Ty::Int, Ty::Num, Ty::Bool, Ty::Str];

const EXPRESSIONS: &[Expression] = &[
    (Core, 16, NUMBER, numbers::arithmetic),
    (Core, 4, NUMBER, numbers::by_constant),
    (Core, 3, NUMBER, numbers::unary),
    (Core, 2, NUMBER, numbers::on_constants),
    (Bits, 7, INT, numbers::bitwise),
    (Bits, 2, INT, operations::chain),
    (Bits, 3, NUMBER, numbers::unsigned),
    (Bits, 5, INT, numbers::truncated),
    (Doubles, 3, NUMBER, numbers::identity),
    (Math, 8, NUMBER, numbers::math),
    (Math, 2, NUMBER, numbers::power),
    (Widening, 2, NUM, numbers::conversion),
    (Ranges, 5, NUMBER, ranges::value),
    (Ranges, 5, BOOL, ranges::test),
    (Core, 12, BOOL, conditions::comparison),
    (Core, 3, BOOL, conditions::negation),
    (Doubles, 3, BOOL, conditions::number_test),
    (Widening, 3, BOOL, conditions::type_test),
    (Core, 3, SCALAR, conditions::conditional),
    (Core, 2, SCALAR, conditions::logical),
    (Core, 3, NUMBER, variables::assigning_operand),
    (Strings, 4, INT, strings::measure),
    (Strings, 3, BOOL, strings::comparison),
    (Core, 6, STR, strings::concatenation),
    (Core, 6, STR, strings::part),
    (Objects, 6, NUMBER, objects::load),
    (Prototypes, 5, NUMBER, objects::inherited),
    (Objects, 2, BOOL, objects::test),
    (Prototypes, 2, BOOL, objects::instance_test),
    (Arrays, 6, NUMBER, arrays::load),
    (Arrays, 2, INT, arrays::measure),
    (TypedArrays, 5, NUMBER, arrays::typed_load),
    (Calls, 6, NUMBER, calls::call),
    (Closures, 3, NUMBER, calls::call),
    (Hooks, 3, NUMBER, interference::hook),
];

const STATEMENTS: &[Statement] = &[
    (Core, 7, variables::declaration),
    (Core, 3, variables::assignment),
    (Core, 1, variables::observation),
    (Core, 6, variables::discarded),
    (Core, 2, variables::assigning_statement),
    (Core, 2, variables::rotation),
    (Core, 9, operations::twins),
    (Core, 28, operations::several),
    (Core, 6, operations::folded),
    (Core, 7, operations::accumulation),
    (Math, 3, numbers::power_probe),
    (Core, 2, control::guarded_operation),
    (Core, 4, control::branch),
    (Core, 5, control::switch),
    (Core, 3, control::jump),
    (Core, 5, loops::counted),
    (Loops, 2, loops::counted),
    (Loops, 3, loops::companion),
    (Loops, 1, loops::unstructured),
    (Loops, 1, loops::over_elements),
    (Prototypes, 1, loops::over_shapes),
    (Ranges, 3, ranges::probe),
    (Ranges, 2, ranges::bounds_probe),
    (Strings, 2, strings::probe),
    (Ranges, 2, ranges::guarded),
    (Doubles, 3, conditions::number_probe),
    (Objects, 4, objects::store),
    (Objects, 1, objects::lookups),
    (Prototypes, 4, objects::lookups),
    (Objects, 1, objects::alias),
    (Objects, 1, objects::for_in),
    (Prototypes, 2, objects::setter),
    (Allocation, 3, allocation::temporary),
    (Allocation, 2, allocation::linked),
    (Allocation, 2, allocation::growing),
    (Allocation, 1, allocation::foreign_access),
    (Arrays, 3, arrays::lookups),
    (TypedArrays, 1, arrays::lookups),
    (Arrays, 2, arrays::store),
    (Arrays, 1, arrays::resize),
    (Arrays, 2, arrays::growth),
    (Arrays, 1, arrays::local),
    (Arrays, 4, loops::scan),
    (TypedArrays, 3, loops::scan),
    (TypedArrays, 3, arrays::typed_store),
    (Calls, 4, calls::statement),
    (Calls, 1, calls::subject),
    (Math, 1, calls::builtin_alias),
    (Closures, 2, closures::closure),
    (Closures, 1, closures::per_iteration),
    (Closures, 1, closures::callback),
    (Closures, 1, closures::dead_zone),
    (Exceptions, 4, exceptions::attempt),
    (Exceptions, 1, exceptions::finally_in_loop),
    (Core, 26, interference::reload),
    (Core, 5, interference::counted_effect),
    (Hooks, 7, interference::across_hook),
    (Churn, 1, interference::churn),
];

/// How many fragments are tried before settling for a simple one.
const ATTEMPTS: usize = 4;

impl Builder<'_> {
    /// An expression of a scalar type.
    pub fn expr(&mut self, ty: Ty) -> Expr {
        self.frame.cost += self.frame.repeats;
        if ty == Ty::Any {
            let ty = self.choose.pick(&[Ty::Int, Ty::Num, Ty::Bool, Ty::Str, Ty::Any, Ty::Any]);
            return if ty == Ty::Any { self.leaf(ty) } else { self.expr(ty) };
        }
        let stop_rate = if self.depth >= 2 { 5 } else { 40 };
        if self.depth == 0 || (ty != Ty::Bool && self.choose.percent(stop_rate)) {
            return self.leaf(ty);
        }
        self.depth -= 1;
        let expr = (0..ATTEMPTS).find_map(|_| {
            let (.., build) = self.choose.weighted(EXPRESSIONS, |(feature, weight, types, _)| {
                if types.contains(&ty) { weight * self.features.emphasis(*feature) } else { 0 }
            });
            build(self, ty)
        });
        self.depth += 1;
        expr.unwrap_or_else(|| self.leaf(ty))
    }

    /// A variable or a literal.
    pub fn leaf(&mut self, ty: Ty) -> Expr {
        if ty == Ty::Bool {
            let operator = self.choose.pick(&["<", ">", "&", "!=="]);
            let test = Expr::binary(&self.varying(), operator, &literals::tame(self, Ty::Int));
            return self.variable(|v| v.ty == ty).map_or(test, |v| v.read());
        }
        if self.choose.percent(20) { literals::mixed(self, ty) } else { self.operand(ty) }
    }

    /// A variable, if there is one of the type.
    pub fn operand(&mut self, ty: Ty) -> Expr {
        self.variable(|v| v.ty.fits(ty)).map_or_else(|| literals::mixed(self, ty), |v| v.read())
    }

    /// An integer that differs from call to call or from one iteration to the next, if there is one.
    pub fn varying(&mut self) -> Expr {
        let varies = |v: &Variable| v.ty == Ty::Int && v.name.starts_with(['x', 'y', 'i', 'p']);
        self.variable(varies).map_or_else(|| self.operand(Ty::Int), |v| v.read())
    }

    pub fn number_type(&mut self) -> Ty {
        if self.choose.percent(20 + 15 * self.features.emphasis(Doubles)) {
            Ty::Num
        } else {
            Ty::Int
        }
    }

    pub fn number(&mut self) -> Expr {
        let ty = self.number_type();
        self.expr(ty)
    }

    /// An expression at most one operation deep.
    pub fn shallow(&mut self, ty: Ty) -> Expr {
        let outer = self.depth;
        self.depth = outer.min(1);
        let expr = self.expr(ty);
        self.depth = outer;
        expr
    }

    /// An expression that may be stored anywhere or passed as an argument.
    pub fn storable(&mut self, ty: Ty) -> Expr {
        let value = self.shallow(ty);
        self.limit(value, ty, Text::Bounded)
    }

    /// Converts a value if it could be a longer string than `bound` allows.
    pub fn limit(&mut self, value: Expr, ty: Ty, bound: Text) -> Expr {
        match ty {
            _ if value.text <= bound => value,
            Ty::Str | Ty::Any if bound == Text::Bounded => {
                atom!("String({}).slice(-12)", value.bare).loaded()
            }
            Ty::Bool => Expr::prefix("!!", &value),
            Ty::Int if self.choose.percent(50) => compound!("{value} | 0"),
            _ => Expr::prefix("+", &value),
        }
    }

    pub fn statement(&mut self) {
        self.in_dialect(Self::any_statement);
    }

    fn any_statement(&mut self) {
        self.frame.cost += self.frame.repeats;
        let theme_rate = if self.frame.nesting > 1 { 10 } else { 50 };
        if self.choose.percent(theme_rate) && themes::statement(self).is_some() {
            return;
        }
        let built = (0..ATTEMPTS).find_map(|_| {
            let (.., build) = self.choose.weighted(STATEMENTS, |(feature, weight, _)| {
                weight * self.features.emphasis(*feature)
            });
            build(self)
        });
        built.or_else(|| variables::observation(self));
    }

    /// Whether a statement with blocks of its own fits here.
    pub fn may_nest(&mut self) -> Option<()> {
        let chance = [100, 100, 35, 5].get(self.frame.nesting).copied().unwrap_or(0);
        self.choose.percent(chance).then_some(())
    }

    /// The inside of a block.
    fn block(&mut self) {
        self.block_after(|_| {});
    }

    /// A block that starts with `prologue`. Its last local is observed before it goes out of scope.
    pub fn block_after(&mut self, prologue: impl FnOnce(&mut Self)) {
        self.scoped(|b| {
            prologue(b);
            let outer = b.variables.len();
            for _ in 0..b.choose.pick(&[1, 1, 1, 1, 2]) {
                b.statement();
            }
            if let Some(local) = b.variables[outer..].iter().rfind(|v| v.ty.is_scalar()) {
                let value = local.read();
                variables::observe(b, &value);
            }
        });
    }
}
