//! Lazy bytecode. Most functions of a bundle never run, so a short one gets its bytecode only when
//! something asks for it. Until all have, the syntax tree and its scopes are kept.
//!
//! No error waits with it. The passes before this one have found all early errors, and only a long
//! function can pass a limit of the generator.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use self_cell::self_cell;

use super::{Assignments, Generator};
use crate::scope::{FunctionSyntax, Scopes};
use crate::{Body, CompileOptions, OuterScope, Source, stack};

/// What a syntax tree borrows from.
pub(crate) struct Input {
    pub allocator: Allocator,
    pub source: Rc<Source>,
    pub options: CompileOptions,
    /// The scope around a direct `eval`.
    pub outer: Option<Rc<OuterScope>>,
}

pub(crate) struct Analyzed<'a> {
    pub program: Program<'a>,
    pub scopes: Scopes<'a>,
    pub depth: usize,
}

self_cell! {
    pub(crate) struct AnalyzedCell {
        owner: Input,
        #[covariant]
        dependent: Analyzed,
    }
}

/// What the generator keeps from one function to the next.
pub(crate) struct Progress<'a> {
    pub deferred: RefCell<Vec<FunctionSyntax<'a, 'a>>>,
    pub assignments: Cell<Assignments>,
}

self_cell! {
    pub(crate) struct Tree {
        owner: AnalyzedCell,
        #[not_covariant]
        dependent: Progress,
    }
}

impl Tree {
    pub fn of(analyzed: AnalyzedCell) -> Rc<Tree> {
        Rc::new(Tree::new(analyzed, |analyzed| Progress {
            deferred: RefCell::default(),
            assignments: Cell::new(Assignments::new(&analyzed.borrow_dependent().scopes)),
        }))
    }

    /// Lends `work` a generator, and the stack for so many bytes of the source.
    pub fn generate<T>(
        self: &Rc<Self>,
        bytes: usize,
        work: impl for<'a> FnOnce(&mut Generator<'a>, &'a Program<'a>) -> T,
    ) -> T {
        self.with_dependent(|cell, progress| {
            let (input, analyzed) = (cell.borrow_owner(), cell.borrow_dependent());
            let (assignments, deferred) = (progress.assignments.take(), progress.deferred.take());
            let mut generator =
                Generator::new(self.clone(), input, &analyzed.scopes, assignments, deferred);
            // A byte opens at most one level, which counts as three if it is a block.
            let depth = analyzed.depth.min(3 * bytes);
            let result = stack::for_tree(depth, || work(&mut generator, &analyzed.program));
            let (assignments, deferred) = generator.into_progress();
            progress.assignments.set(assignments);
            progress.deferred.replace(deferred);
            result
        })
    }

    /// Takes the function's index among the deferred ones.
    pub fn generate_deferred(self: &Rc<Self>, index: usize) -> Body {
        let bytes = self.with_dependent(|_, it| it.deferred.borrow()[index].source_length());
        self.generate(bytes, |generator, _| generator.deferred_function(index))
    }
}
