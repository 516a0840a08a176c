//! Keeping BigInts in words. The builder boxes each result and unboxes each operand. These rules cancel
//! the pairs, and then a box is left only where a BigInt escapes. A deopt makes its own.
//!
//! ```text
//! v1 = Word64ToBigInt[Signed] v0
//! v2 = BigIntToWord64 v1            =>  v3 = WrappingWord64[BitXor] v0, 1
//! v3 = WrappingWord64[BitXor] v2, 1
//! ```

use birdstrike_base::layout::Class;

use crate::Compilation;
use crate::ir::{
    Condition, Inputs, MachineOp, NodeId, Op, Rep, Sign, Simplified, SimplifiedOp, Type, Width,
};
use crate::rules::Rule;

/// How many phis that feed each other are unboxed together.
const MAX_PHIS: usize = 16;

#[derive(Clone, Copy)]
enum Source {
    Word(Sign, NodeId),
    Constant(i128),
}

fn source_of(compilation: &Compilation<'_>, value: NodeId) -> Option<Source> {
    let graph = &compilation.graph;
    match graph.op(value) {
        Simplified(SimplifiedOp::Word64ToBigInt(sign)) => {
            Some(Source::Word(sign, graph.resolved(graph.value(value, 0))))
        }
        _ => {
            let cell = graph.as_cell(value).filter(|it| it.class == Class::BigInt)?;
            compilation.broker.small_bigint(cell).map(Source::Constant)
        }
    }
}

fn word_of(compilation: &mut Compilation<'_>, source: Source) -> NodeId {
    match source {
        Source::Word(_, word) => word,
        Source::Constant(it) => {
            compilation.graph.leaf(MachineOp::IntConstant(Width::Word64, it as i64))
        }
    }
}

pub(super) fn unbox(compilation: &mut Compilation<'_>, node: NodeId) -> Option<()> {
    use SimplifiedOp::*;
    let op = match compilation.graph.op(node) {
        Simplified(op @ (BigIntToWord64 | BigIntFits(_) | BigIntIsSmall | ToBoolean)) => op,
        Op::Phi(Rep::Tagged) => return unbox_phi(compilation, node),
        _ => return None,
    };
    let source = source_of(compilation, compilation.graph.value(node, 0))?;
    if !compilation.allows(Rule::UnboxBigInt, node) {
        return None;
    }
    let [word, zero] = [source, Source::Constant(0)].map(|it| word_of(compilation, it));
    let graph = &mut compilation.graph;
    let value = match (op, source) {
        (BigIntToWord64, _) => word,
        (BigIntFits(sign), Source::Constant(integer)) => graph.boolean(sign.holds(integer)),
        (BigIntFits(sign), Source::Word(own, _)) if sign != own => {
            graph.pure(Word64Compare(Condition::LessOrEqual, Sign::Signed), &[zero, word])
        }
        (ToBoolean, Source::Constant(integer)) => graph.boolean(integer != 0),
        (ToBoolean, _) => graph.pure(Word64Compare(Condition::Less, Sign::Unsigned), &[zero, word]),
        _ => graph.boolean(true),
    };
    graph.replace(node, value);
    Some(())
}

fn unbox_phi(compilation: &mut Compilation<'_>, first: NodeId) -> Option<()> {
    let graph = &compilation.graph;
    if !graph.type_of(first).is(Type::BIGINT) {
        return None;
    }
    let inputs_of = |compilation: &Compilation<'_>, phi| {
        let graph = &compilation.graph;
        Vec::from_iter(graph.values(phi).iter().map(|&it| graph.resolved(it)))
    };
    let (mut phis, mut sources, mut next) = (vec![first], Vec::new(), 0);
    while let Some(&phi) = phis.get(next) {
        for input in inputs_of(compilation, phi) {
            match graph.op(input) {
                Op::Phi(_) if phis.contains(&input) => {}
                Op::Phi(_) if phis.len() < MAX_PHIS => phis.push(input),
                _ => sources.push(source_of(compilation, input)?),
            }
        }
        next += 1;
    }
    let sign = sources
        .iter()
        .find_map(|it| if let &Source::Word(sign, _) = it { Some(sign) } else { None })?;
    let has_sign = |source: &Source| match *source {
        Source::Word(own, _) => own == sign,
        Source::Constant(integer) => sign.holds(integer),
    };
    if !sources.iter().all(has_sign) || !compilation.allows(Rule::UnboxBigIntPhi, first) {
        return None;
    }

    let placeholder = word_of(compilation, Source::Constant(0));
    let graph = &mut compilation.graph;
    let words = Vec::from_iter(phis.iter().map(|&phi| {
        let (values, controls) =
            (&vec![placeholder; graph.values(phi).len()], &[graph.control(phi)]);
        graph.add(Op::Phi(Rep::Word64), Inputs { values, controls, ..Inputs::default() })
    }));
    for (&phi, &word) in phis.iter().zip(&words) {
        for (index, input) in inputs_of(compilation, phi).into_iter().enumerate() {
            let unboxed = match source_of(compilation, input) {
                Some(source) => word_of(compilation, source),
                None => {
                    words[phis.iter().position(|&it| it == input).expect("it is one of the phis")]
                }
            };
            compilation.graph.set_value(word, index, unboxed);
        }
    }
    for (phi, word) in phis.into_iter().zip(words) {
        let boxed = compilation.graph.pure(SimplifiedOp::Word64ToBigInt(sign), &[word]);
        compilation.graph.replace(phi, boxed);
    }
    Some(())
}
