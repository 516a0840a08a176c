//! Generic lowering: each JavaScript operator that is left becomes a call.

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use birdstrike_bytecode::BinaryOp;

use crate::ir::{Constant, Graph, Helper, NodeId, Op, Vocabulary, Width};

pub(crate) fn lower_to_calls(graph: &mut Graph, options: &Options) {
    for &node in graph.order().iter() {
        if graph.op(node).row().vocabulary == Vocabulary::Js {
            graph.current_origin = graph.origin(node);
            lower(graph, node, options);
        }
    }
}

fn lower(graph: &mut Graph, node: NodeId, options: &Options) {
    let mut values = graph.values(node).to_vec();
    if graph.op(node) == Op::JsBinary(BinaryOp::Add)
        && graph.as_number(values[0]).is_some()
        && options.planted(Fault::GenericAdditionCommutes)
    {
        values.reverse();
    }
    values.extend(graph.context(node));
    if graph.op(node) == Op::JsCall {
        values.insert(2, graph.constant(Constant::Undefined));
        values.insert(0, graph.pure(Op::SharedOf, &[values[0]]));
        return graph.morph(node, Op::CallEntry, &values);
    }
    let (helper, needs_instruction) = helper_for(graph.op(node));
    if needs_instruction {
        let origin = graph.origin(node);
        values.splice(
            0..0,
            [
                graph.cell(origin.function),
                graph.leaf(Op::IntConstant(Width::Word32, origin.offset.0.into())),
            ],
        );
    }
    graph.morph(node, Op::Call(helper), &values);
}

/// The helper, and whether it reads its operator, slot or name from the instruction.
fn helper_for(op: Op) -> (Helper, bool) {
    match op {
        Op::JsBinary(_) => (Helper::Binary, true),
        Op::JsUnary(_) => (Helper::Unary, true),
        Op::JsCompare(_) => (Helper::Compare, true),
        Op::JsInstanceOf => (Helper::InstanceOf, true),
        Op::JsLoadGlobal => (Helper::LoadGlobal, true),
        Op::JsStoreGlobal => (Helper::StoreGlobal, true),
        Op::JsGetProperty(_) => (Helper::GetProperty, true),
        Op::JsSetProperty(_) => (Helper::SetProperty, true),
        Op::JsGetElement => (Helper::GetElement, true),
        Op::JsSetElement => (Helper::SetElement, true),
        Op::JsConstruct => (Helper::Construct, true),
        Op::JsCallRuntime(_) | Op::JsInvoke(_) | Op::JsField(_) => (Helper::CallRuntime, true),
        Op::JsThrowUninitialized => (Helper::ThrowUninitialized, true),
        Op::JsCreateClosure => (Helper::CreateClosure, true),
        Op::JsCreateContext => (Helper::CreateContext, true),
        Op::JsCreateObject => (Helper::CreateObject, true),
        Op::JsCreateArray => (Helper::CreateArray, true),
        Op::JsThrow => (Helper::Throw, false),
        Op::JsCatch => (Helper::Catch, false),
        Op::JsTypeOf => (Helper::TypeOf, false),
        Op::JsCoerceThis => (Helper::CoerceThis, false),
        Op::JsCloneContext => (Helper::CloneContext, false),
        Op::JsCreateArguments => (Helper::CreateArguments, false),
        Op::JsCreateInlinedArguments => (Helper::CreateInlinedArguments, false),
        Op::JsCreateRest => (Helper::CreateRest, false),
        Op::JsCreateInlinedRest => (Helper::CreateInlinedRest, false),
        other => unreachable!("{other:?} is no JavaScript operator"),
    }
}
