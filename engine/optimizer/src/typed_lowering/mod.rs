//! Typed lowering: rewrites that the types prove right, with no guess and no check.
//!
//! A sum that cannot overflow needs no check:
//!
//! ```text
//! v3: Int[1, 8] = NumberAdd v2, 1    =>  v3: Int[1, 8] = NumberAdd v2, 1
//! v4 = Check[Int32] v3                   Return v3
//! Return v4
//! ```

mod bigints;
mod checks;
mod js;
mod numbers;

use crate::Compilation;
use crate::ir::{Js, NodeId, Op};
use crate::rules::Rule;

pub(crate) fn lower_by_types(compilation: &mut Compilation<'_>) {
    crate::peephole::run_to_fixed_point(compilation, rewrite);
}

/// Applies rules to the node for as long as one changes it.
pub(crate) fn rewrite(compilation: &mut Compilation<'_>, node: NodeId) {
    while compilation.graph.op(node) != Op::Replaced {
        let rules = [fold_constant, js::lower, checks::simplify, numbers::simplify, bigints::unbox];
        if !rules.iter().any(|rule| rule(compilation, node).is_some()) {
            break;
        }
    }
}

fn fold_constant(compilation: &mut Compilation<'_>, node: NodeId) -> Option<()> {
    let constant = compilation.graph.type_of(node).as_constant()?;
    let row = compilation.graph.op(node).row();
    if !row.is_eliminatable() || matches!(compilation.graph.op(node), Js(_)) {
        return None;
    }
    compilation.replace_by_constant(Rule::FoldConstant, node, constant)
}
