//! Generic lowering: each JavaScript operator that is left becomes a call.
//!
//! The helper gets the function and the offset of the instruction that it stands for:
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

fn lower(graph: &mut Graph, node: NodeId, op: JsOp, options: &Options) {
    let mut values = graph.values(node).to_vec();
    if op == JsOp::Binary(BinaryOp::Add)
        && graph.as_number(values[0]).is_some()
        && options.planted(Fault::GenericAdditionCommutes)
    {
        values.reverse();
    }
    values.extend(graph.context(node));
    let Some((helper, needs_instruction)) = helper_for(op) else {
        values.insert(2, graph.constant(Constant::Undefined));
        values.insert(0, graph.pure(SimplifiedOp::SharedOf, &[values[0]]));
        return graph.morph(node, MachineOp::CallEntry, &values);
    };
    if needs_instruction {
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

/// The helper, and whether it reads its operator, slot or name from the instruction. A call needs
/// none.
fn helper_for(op: JsOp) -> Option<(Helper, bool)> {
    Some(match op {
        JsOp::Call => return None,
        JsOp::Binary(_) => (Helper::Binary, true),
        JsOp::Unary(_) => (Helper::Unary, true),
        JsOp::Compare(_) => (Helper::Compare, true),
        JsOp::InstanceOf => (Helper::InstanceOf, true),
        JsOp::LoadGlobal => (Helper::LoadGlobal, true),
        JsOp::StoreGlobal => (Helper::StoreGlobal, true),
        JsOp::GetProperty(_) => (Helper::GetProperty, true),
        JsOp::SetProperty(_) => (Helper::SetProperty, true),
        JsOp::GetElement => (Helper::GetElement, true),
        JsOp::SetElement => (Helper::SetElement, true),
        JsOp::Construct => (Helper::Construct, true),
        JsOp::CallRuntime(_) | JsOp::Invoke(_) | JsOp::Field(_) => (Helper::CallRuntime, true),
        JsOp::ThrowUninitialized => (Helper::ThrowUninitialized, true),
        JsOp::CreateClosure => (Helper::CreateClosure, true),
        JsOp::CreateContext => (Helper::CreateContext, true),
        JsOp::CreateObject => (Helper::CreateObject, true),
        JsOp::CreateArray => (Helper::CreateArray, true),
        JsOp::Throw => (Helper::Throw, false),
        JsOp::Catch => (Helper::Catch, false),
        JsOp::TypeOf => (Helper::TypeOf, false),
        JsOp::CoerceThis => (Helper::CoerceThis, false),
        JsOp::CloneContext => (Helper::CloneContext, false),
        JsOp::CreateArguments => (Helper::CreateArguments, false),
        JsOp::CreateInlinedArguments => (Helper::CreateInlinedArguments, false),
        JsOp::CreateRest => (Helper::CreateRest, false),
        JsOp::CreateInlinedRest => (Helper::CreateInlinedRest, false),
    })
}
