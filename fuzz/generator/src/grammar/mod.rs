//! The productions, and how one is drawn.
//!
//! Each builds a single operation, and asks for its operands by type. Most operands are among the
//! few variables that are live, so any two operations can meet on one value. A production that does
//! not apply returns `None` before it has emitted anything.

mod access;
mod ages;
mod bigints;
mod bindings;
mod branches;
mod calls;
mod classes;
mod constants;
mod functions;
mod grid;
mod hazards;
mod identities;
mod iteration;
mod library;
mod loops;
mod misuse;
mod modules;
mod near_misses;
mod numbers;
mod objects;
mod oddities;
mod operators;
mod parameters;
mod patterns;
mod protocols;
mod reshaping;
mod sequences;
mod sizes;
mod table;
mod unions;
mod variables;

use birdstrike_syntax::ast::{Expr, Stmt};

pub use constants::Edge;
pub use functions::Shape;
pub use numbers::{BIT_OPERATORS, COMPARISONS, EXACT_MATH};

use crate::generator::Generator as G;
use crate::prelude::guarded;
use crate::swarm::Topic::{self, *};
use crate::types::Ty::{self, Any, Arr, Big, Bool, Func, Instance, Int, Num, Obj, Opaque, Str};

const MAX_DEPTH: usize = 3;
const MAX_NESTING: usize = 3;
/// For each depth, the percentage of operands that are no operation.
const LEAF_RATES: [usize; MAX_DEPTH] = [45, 70, 88];

const NUMBERS: &[Ty] = &[Int, Int, Num];
const SCALARS: &[Ty] = &[Int, Int, Int, Num, Any, Bool, Str];
const VALUES: &[Ty] = &[Int, Int, Int, Num, Num, Any, Bool, Str, Obj, Arr];

type Operation = fn(&mut G, Ty) -> Option<Expr>;

/// The topic, the weight, and the types that it can give.
const OPERATIONS: &[(Topic, usize, &[Ty], Operation)] = &[
    (Core, 8, NUMBERS, G::arithmetic),
    (Core, 2, &[Int], G::bitwise),
    (Core, 2, &[Bool], G::comparison),
    (Core, 4, VALUES, G::echo),
    (Core, 1, SCALARS, G::conditional),
    (Core, 1, NUMBERS, G::after_checkpoint),
    (Arithmetic, 10, NUMBERS, G::arithmetic),
    (Arithmetic, 5, &[Int], G::truncated),
    (Arithmetic, 2, NUMBERS, G::unary),
    (Arithmetic, 1, NUMBERS, G::assigning_operand),
    (Core, 1, NUMBERS, G::update_between),
    (Objects, 1, NUMBERS, G::update_between),
    (Arrays, 1, NUMBERS, G::update_between),
    (Arithmetic, 2, VALUES, G::echo),
    (Bits, 10, &[Int], G::bitwise),
    (Bits, 4, &[Int], G::truncated),
    (Math, 12, NUMBERS, G::math),
    (Ranges, 6, &[Int], G::ranged),
    (Ranges, 6, &[Bool], G::number_test),
    (Ranges, 2, &[Bool], G::comparison),
    (Values, 8, &[Bool], G::value_test),
    (Values, 6, &[Any, Any, Int, Num, Str], G::mixed_operation),
    (Values, 4, SCALARS, G::logical),
    (Strings, 8, &[Str], G::concatenation),
    (Strings, 6, &[Str, Int, Bool], G::string_operation),
    (Strings, 6, &[Str, Str, Int, Bool, Arr], G::string_builtin),
    (Objects, 10, &[Int, Int, Int, Num, Num, Any, Obj], G::property_load),
    (Objects, 3, &[Bool], G::object_test),
    (Objects, 1, &[Int, Any], G::optional_chain),
    (Prototypes, 8, NUMBERS, G::inherited_load),
    (Prototypes, 5, NUMBERS, G::method_call),
    (Prototypes, 2, &[Bool], G::object_test),
    (Prototypes, 2, &[Instance], G::allocation),
    (Allocation, 8, &[Obj, Obj, Obj, Obj, Arr, Instance, Func], G::allocation),
    (Allocation, 4, &[Int, Int, Num, Obj], G::property_load),
    (Arrays, 10, NUMBERS, G::element_load),
    (Arrays, 1, &[Arr], G::allocation),
    (Arrays, 5, &[Int, Int, Num, Bool, Arr, Any], G::array_builtin),
    (TypedArrays, 10, NUMBERS, G::typed_load),
    (TypedArrays, 3, &[Int, Num, Any, Ty::Typed], G::typed_builtin),
    (Calls, 12, NUMBERS, G::call),
    (Calls, 2, VALUES, G::immediate_call),
    (Calls, 1, NUMBERS, G::recursion),
    (Calls, 1, &[Instance], G::allocation),
    (Closures, 5, NUMBERS, G::call),
    (Closures, 7, NUMBERS, G::update_between),
    (Closures, 4, &[Func], G::allocation),
    (Closures, 2, VALUES, G::immediate_call),
    (Closures, 1, &[Opaque], G::closure_of_any_kind),
    (Branches, 3, VALUES, G::conditional),
    (Branches, 3, SCALARS, G::logical),
    (Branches, 1, NUMBERS, G::assigning_operand),
    (Hooks, 7, NUMBERS, G::hook),
    (Classes, 5, &[Instance, Instance, Instance, Instance, Ty::Class], G::allocation),
    (Classes, 5, NUMBERS, G::method_call),
    (Classes, 3, NUMBERS, G::inherited_load),
    (Patterns, 6, &[Arr, Obj, Int, Opaque], G::spread),
    (Arrays, 1, &[Arr, Int, Opaque], G::spread),
    (Calls, 1, &[Opaque], G::spread),
    (Patterns, 2, &[Int, Any], G::optional_chain),
    (Patterns, 2, NUMBERS, G::call),
    (Iterators, 4, &[Ty::Iterator, Ty::Iterator, Arr, Any, Bool, Num], G::iterator_builtin),
    (Iterators, 2, &[Arr, Int], G::spread),
    (Generators, 8, NUMBERS, G::yielding),
    (Generators, 2, &[Ty::Generator], G::allocation),
    (Async, 8, NUMBERS, G::awaiting),
    (Async, 3, &[Ty::Promise], G::builtin_giving),
    (Symbols, 3, &[Ty::Sym, Bool, Any], G::symbol_operation),
    (BigInts, 12, &[Big, Big, Big, Bool, Num], G::big_operation),
    (RegExps, 10, &[Opaque, Opaque, Str, Bool, Int, Arr], G::regexp_builtin),
    (Library, 4, VALUES, G::builtin_giving),
    (Sizes, 4, &[Int, Str, Arr, Obj], G::large_value),
];

type Statement = fn(&mut G) -> Option<()>;

const STATEMENTS: &[(Topic, usize, Statement)] = &[
    (Core, 44, G::binding),
    (Core, 8, G::assignment),
    (Core, 8, G::cold_use),
    (Core, 4, G::discarded),
    (Core, 2, G::branch),
    (Arithmetic, 5, G::chain),
    (Bits, 5, G::chain),
    (Math, 5, G::chain),
    (Ranges, 5, G::chain),
    (Ranges, 2, G::guard),
    (Values, 4, G::binding),
    (Strings, 4, G::binding),
    (Objects, 4, G::property_store),
    (Objects, 5, G::revisit),
    (Objects, 4, G::traffic),
    (Objects, 2, G::for_in),
    (Reshaping, 7, G::reshape),
    (Reshaping, 3, G::revisit),
    (Prototypes, 2, G::property_store),
    (Prototypes, 2, G::revisit),
    (Prototypes, 3, G::for_in),
    (Prototypes, 2, G::polymorphic_call),
    (Allocation, 8, G::local_object),
    (Allocation, 3, G::property_store),
    (Allocation, 2, G::cold_use),
    (Allocation, 2, G::store_in_older),
    (Arrays, 4, G::element_store),
    (Arrays, 3, G::revisit),
    (Arrays, 3, G::traffic),
    (Arrays, 8, G::array_loop),
    (TypedArrays, 4, G::element_store),
    (TypedArrays, 3, G::revisit),
    (TypedArrays, 8, G::traffic),
    (TypedArrays, 7, G::array_loop),
    (Calls, 3, G::binding),
    (Closures, 3, G::local_function),
    (Closures, 3, G::assignment),
    (Closures, 2, G::revisit),
    (Closures, 2, G::traffic),
    (Branches, 5, G::branch),
    (Branches, 3, G::switch),
    (Branches, 2, G::jump),
    (Branches, 1, G::labelled_block),
    (Branches, 4, G::assignment),
    (Loops, 7, G::counted_loop),
    (Loops, 4, G::assignment),
    (Loops, 1, G::jump),
    (Exceptions, 7, G::try_statement),
    (Exceptions, 2, G::throw),
    (Exceptions, 2, G::jump),
    (Exceptions, 3, G::assignment),
    (Hooks, 2, G::discarded),
    (Hooks, 2, G::revisit),
    (Hooks, 2, G::traffic),
    (Classes, 1, G::local_class),
    (Classes, 2, G::polymorphic_call),
    (Classes, 2, G::property_store),
    (Patterns, 7, G::destructuring),
    (Iterators, 7, G::for_of),
    (Generators, 2, G::for_of),
    (Async, 2, G::for_of),
    (Proxies, 2, G::reshape),
    (Proxies, 3, G::revisit),
    (Symbols, 2, G::property_store),
    (BigInts, 2, G::binding),
    (BigInts, 5, G::word_chain),
    (Scopes, 6, G::colliding_names),
    (Scopes, 2, G::eval),
    (Scopes, 2, G::with),
    (Scopes, 2, G::early_read),
    (Using, 8, G::using),
    (Library, 12, G::builtin_statement),
    (Sizes, 4, G::large_statement),
    (Sizes, 2, G::store_in_older),
];

impl G {
    /// A value of this type.
    pub fn expr(&mut self, ty: Ty) -> Expr {
        if self.frame.is_constant || self.depth >= MAX_DEPTH {
            return self.leaf(ty);
        }
        let is_leaf = self.percent(if ty.has_identity() { 90 } else { LEAF_RATES[self.depth] });
        let operation = if is_leaf { None } else { self.operation(Some(ty)) };
        operation.map_or_else(|| self.leaf(ty), |(expr, _)| expr)
    }

    /// An operation that gives `wanted`, or any operation, with its type.
    pub fn operation(&mut self, wanted: Option<Ty>) -> Option<(Expr, Ty)> {
        let fits = |ty: &Ty| wanted.is_none_or(|wanted| ty.fits(wanted));
        let weight = |row: &(Topic, usize, &[Ty], Operation)| {
            row.1 * self.swarm.emphasis(row.0) * usize::from(row.2.iter().any(fits))
        };
        let rows = Vec::from_iter(OPERATIONS.iter().map(|row| (weight(row), row.2, row.3)));
        if rows.iter().all(|row| row.0 == 0) {
            return None;
        }
        (0..3).find_map(|_| {
            let (_, types, build) = *self.choose.weighted(&rows, |row| row.0);
            let ty = self.pick(&Vec::from_iter(types.iter().copied().filter(fits)));
            Some((self.operation_by(build, ty)?, ty))
        })
    }

    fn operation_by(&mut self, build: Operation, ty: Ty) -> Option<Expr> {
        if !self.has_type(ty) {
            return None;
        }
        self.depth += 1;
        let built = build(self, ty);
        self.depth -= 1;
        self.spend(1);
        self.scopes.innermost().recent.extend(built.clone().map(|expr| (expr, ty)));
        built
    }

    pub fn statement(&mut self) {
        let weight = |row: &(Topic, usize, Statement)| row.1 * self.swarm.emphasis(row.0);
        let rows = Vec::from_iter(STATEMENTS.iter().map(|row| (weight(row), row.2)));
        self.spend(1);
        for _ in 0..4 {
            let (_, build) = *self.choose.weighted(&rows, |row| row.0);
            if build(self).is_some() {
                return;
            }
        }
    }

    pub fn statements(&mut self, counts: &[usize]) {
        self.several(counts, G::statement);
    }

    pub fn may_nest(&self) -> bool {
        self.nesting < MAX_NESTING
    }

    /// The statements that `build` emits, in a scope of their own. What they have declared and left
    /// unused is observed at their end.
    pub fn block(&mut self, build: impl FnOnce(&mut G)) -> Vec<Stmt> {
        self.scopes.open_block();
        let body = self.collect(|g| {
            g.nested(build);
            g.observe_unused();
        });
        self.scopes.close();
        body
    }

    /// Emits what `build` does, in a `try` that observes what it throws.
    pub fn guarded(&mut self, build: impl FnOnce(&mut G)) {
        // The `try` adds no complexity of its own.
        let nesting = self.nesting;
        let body = self.block(|g| {
            g.nesting = nesting;
            build(g);
            g.nesting = nesting + 1;
        });
        if !body.is_empty() {
            self.emit(guarded(body));
        }
    }
}
