//! Generic lowering: each JavaScript operator that is left becomes a call.
//!
//! The call names the function and the offset of its instruction, for the JIT to decode:
//!
//! ```text
//! v2 = JsBinary[Add] v0, v1    =>  v2 = Call[Binary] <code f>, 1, v0, v1
//! ```

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use birdstrike_bytecode::BinaryOp;

use crate::ir::{Constant, Graph, Helper, Js, JsOp, MachineOp, NodeId, SimplifiedOp, Width};

pub(crate) fn lower_to_calls(graph: &mut Graph, options: &Options) {
    for &node in graph.order().iter() {
        if let Js(op) = graph.op(node) {
            graph.current_origin = graph.origin(node);
            lower(graph, node, op, options);
        }
    }
}

pub(crate) fn lower(graph: &mut Graph, node: NodeId, op: JsOp, options: &Options) {
    let mut values = graph.values(node).to_vec();
    if op == JsOp::Binary(BinaryOp::Add)
        && graph.as_number(values[0]).is_some()
        && options.planted(Fault::GenericAdditionCommutes)
    {
        values.reverse();
    }
    values.extend(graph.context(node));
    let Some(helper) = helper_for(op) else {
        values.insert(2, graph.constant(Constant::Undefined));
        values.insert(0, graph.pure(SimplifiedOp::SharedOf, &[values[0]]));
        return graph.morph(node, MachineOp::CallEntry, &values);
    };
    if helper.is_for_instruction() {
        let origin = graph.origin(node);
        values.splice(
            0..0,
            [
                graph.cell(origin.function),
                graph.leaf(MachineOp::IntConstant(Width::Word32, origin.offset.0.into())),
            ],
        );
    }
    graph.morph(node, MachineOp::Call(helper), &values);
}

/// A call needs none.
pub(crate) fn helper_for(op: JsOp) -> Option<Helper> {
    Some(match op {
        JsOp::Call => return None,
        JsOp::Binary(_) => Helper::Binary,
        JsOp::Unary(_) => Helper::Unary,
        JsOp::Compare(_) => Helper::Compare,
        JsOp::InstanceOf => Helper::InstanceOf,
        JsOp::LoadGlobal => Helper::LoadGlobal,
        JsOp::StoreGlobal => Helper::StoreGlobal,
        JsOp::GetProperty(_) => Helper::GetProperty,
        JsOp::SetProperty(_) => Helper::SetProperty,
        JsOp::GetElement => Helper::GetElement,
        JsOp::SetElement => Helper::SetElement,
        JsOp::Construct => Helper::Construct,
        JsOp::CallRuntime(_) | JsOp::Invoke(_) | JsOp::Field(_) => Helper::CallRuntime,
        JsOp::ThrowUninitialized => Helper::ThrowUninitialized,
        JsOp::CreateClosure => Helper::CreateClosure,
        JsOp::CreateContext => Helper::CreateContext,
        JsOp::CreateObject => Helper::CreateObject,
        JsOp::CreateArray => Helper::CreateArray,
        JsOp::Throw => Helper::Throw,
        JsOp::Catch => Helper::Catch,
        JsOp::TypeOf => Helper::TypeOf,
        JsOp::CoerceThis => Helper::CoerceThis,
        JsOp::CloneContext => Helper::CloneContext,
        JsOp::CreateArguments => Helper::CreateArguments,
        JsOp::CreateInlinedArguments => Helper::CreateInlinedArguments,
        JsOp::CreateRest => Helper::CreateRest,
        JsOp::CreateInlinedRest => Helper::CreateInlinedRest,
    })
}
