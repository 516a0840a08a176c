//! The laws that the rows of the operator table have to keep. A row that breaks one makes passes go wrong
//! far from it, so `--turbo-verify` looks here first.

use std::sync::LazyLock;

use crate::generic_lowering::helper_for;
use crate::ir::{Arity, JsOp, Op, Reason, Regions, Rep, Row, Samples, SimplifiedOp, StateUse};

/// Says what is wrong with a row, if anything is.
pub fn check_operator_table() -> Result<(), String> {
    static OUTCOME: LazyLock<Result<(), String>> = LazyLock::new(|| {
        let checks = [Op::DeoptimizeIf(true, Reason::Hole), Op::Deoptimize(Reason::Hole)];
        let js = JsOp::samples().into_iter().map(Op::from);
        let simplified = SimplifiedOp::samples().into_iter().map(Op::from);
        js.chain(simplified).chain(checks).try_for_each(|op| match broken_law(op) {
            Some(problem) => Err(format!("the row of {} {problem}", op.name())),
            None => Ok(()),
        })
    });
    OUTCOME.clone()
}

fn effects(row: &Row) -> impl PartialEq + use<> {
    (row.state, row.reads, row.writes, row.allocates, row.may_terminate)
}

fn broken_law(op: Op) -> Option<&'static str> {
    let row = op.row();
    // Nothing can tell one box from another.
    let allocates = row.allocates && !op.is_boxing();
    let has_effect =
        row.reads.with(row.writes) != Regions::NONE || allocates || row.state != StateUse::None;
    let helper = if let Op::Js(op) = op { helper_for(op) } else { None };
    if has_effect && (row.effects, row.controls) != (Arity::One, Arity::One) {
        Some("has an effect, but keeps it off the effect chain")
    } else if !has_effect && row.output == Rep::None {
        Some("has neither a value nor an effect")
    } else if helper.is_some_and(|helper| effects(&helper.row()) != effects(&row)) {
        Some("has other effects than that of its helper")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_keeps_its_laws() {
        assert_eq!(super::check_operator_table(), Ok(()));
    }
}
