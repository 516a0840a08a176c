//! The names of operators, with their parameters, and of constants.

use birdstrike_base::layout::{Class, ShapeId, storage};

use super::{join, one_line};
use crate::broker::Broker;
use crate::ir::{
    Allocation, Constant, Field, FieldKind, Js, JsOp, Machine, MachineOp, Op, Rep, Simplified,
    SimplifiedOp, Width,
};

pub(super) fn constant_text(broker: &mut dyn Broker, constant: Constant) -> String {
    match constant {
        Constant::Number(bits) => number_text(bits),
        Constant::Undefined => "undefined".to_owned(),
        Constant::Null => "null".to_owned(),
        Constant::Boolean(value) => value.to_string(),
        Constant::Hole => "hole".to_owned(),
        Constant::Cell(cell) => one_line(&broker.describe(cell)),
    }
}

fn allocation_text(broker: &mut dyn Broker, cell: Allocation) -> String {
    if cell.class < Class::FIRST_OBJECT {
        format!("{:?} of {}", cell.class, cell.shape_or_capacity)
    } else {
        one_line(&broker.describe_shape(ShapeId(cell.shape_or_capacity)))
    }
}

pub(super) fn op_text(broker: &mut dyn Broker, op: Op) -> String {
    match op {
        Op::Constant(constant) => constant_text(broker, constant),
        Simplified(SimplifiedOp::Shape(shape)) => one_line(&broker.describe_shape(shape)),
        Op::DeoptimizeIf(true, reason) => format!("DeoptimizeIf[{}]", reason.text()),
        Op::DeoptimizeIf(false, reason) => format!("DeoptimizeUnless[{}]", reason.text()),
        Simplified(SimplifiedOp::Number(op)) => format!("Number{op:?}"),
        Simplified(SimplifiedOp::NumberCompare(condition)) => format!("Number{condition:?}"),
        Simplified(SimplifiedOp::StringCompare(condition)) => format!("String{condition:?}"),
        Simplified(SimplifiedOp::CheckedInt32(op, false)) => format!("CheckedInt32{op:?}"),
        Simplified(SimplifiedOp::CheckedInt32(op, true)) => format!("CheckedInt32{op:?}[and -0]"),
        Simplified(SimplifiedOp::TruncatedDivision(op)) => format!("TruncatedInt32{op:?}"),
        Machine(op) => machine_text(op),
        _ => with_parameters(op, &parameters_text(broker, op)),
    }
}

pub fn machine_text(op: MachineOp) -> String {
    let with = |parameters: String| with_parameters(Machine(op), &parameters);
    match op {
        MachineOp::IntConstant(_, value) if i32::try_from(value).is_ok() => value.to_string(),
        MachineOp::IntConstant(_, value) => format!("{value:#x}"),
        MachineOp::FloatConstant(bits) => number_text(bits),
        MachineOp::External(external) => format!("&{external:?}"),
        MachineOp::Int(op, width) => format!("{}{op:?}", width_text(width)),
        MachineOp::IntCompare(condition, width) => format!("{}{condition:?}", width_text(width)),
        MachineOp::IntWithoutOverflow(op) => format!("Int32{op:?}OrDeoptimize"),
        MachineOp::Float(op) => format!("Float64{op:?}"),
        MachineOp::UnaryFloat(op) => format!("Float64{op:?}"),
        MachineOp::FloatCompare(condition) => format!("Float64{condition:?}"),
        MachineOp::Convert(conversion) => format!("{conversion:?}"),
        MachineOp::Load(memory, 0, _) | MachineOp::Store(memory, 0, _) => {
            with(format!("{memory:?}"))
        }
        MachineOp::Load(memory, offset, _) | MachineOp::Store(memory, offset, _) => {
            with(format!("{memory:?} at {offset}"))
        }
        MachineOp::BumpAllocate(class, 0) => with(format!("size class {class}, already reserved")),
        MachineOp::BumpAllocate(class, count) => {
            with(format!("size class {class}, reserving {count}"))
        }
        _ => with(debug_parameters(op)),
    }
}

fn with_parameters(op: Op, parameters: &str) -> String {
    match parameters {
        "" => op.name().to_owned(),
        _ => format!("{}[{}]", op.name(), one_line(parameters)),
    }
}

fn number_text(bits: u64) -> String {
    match bits == (-0.0f64).to_bits() {
        true => "-0".to_owned(),
        false => birdstrike_base::number::to_string(f64::from_bits(bits)),
    }
}

fn width_text(width: Width) -> &'static str {
    match width {
        Width::Bit => "Bit",
        Width::Word32 => "Int32",
        Width::Word64 => "Int64",
    }
}

fn parameters_text(broker: &mut dyn Broker, op: Op) -> String {
    match op {
        Simplified(SimplifiedOp::IsShape(shapes)) => {
            join(shapes.iter().map(|shape| broker.describe_shape(shape)))
        }
        Simplified(SimplifiedOp::IsElementKind(kinds)) => kinds.to_string(),
        Js(JsOp::GetProperty(name) | JsOp::SetProperty(name)) => broker.describe(name),
        Simplified(SimplifiedOp::LoadField(field) | SimplifiedOp::StoreField(field)) => {
            field_text(broker, field)
        }
        Simplified(SimplifiedOp::LoadElement(elements) | SimplifiedOp::StoreElement(elements)) => {
            format!("{:?}", elements.0)
        }
        Simplified(SimplifiedOp::Allocate(cell)) => allocation_text(broker, cell),
        Op::Deoptimize(reason) => reason.text().to_owned(),
        Simplified(SimplifiedOp::Poll(true)) => "function entry".to_owned(),
        Simplified(SimplifiedOp::Poll(false)) => "step".to_owned(),
        Simplified(SimplifiedOp::Float64ToTagged(true)) => "whole as int32".to_owned(),
        Op::Phi(Rep::Tagged)
        | Simplified(
            SimplifiedOp::GrowElements(_)
            | SimplifiedOp::ProbeSharedCache(_)
            | SimplifiedOp::Float64ToTagged(false),
        ) => String::new(),
        Js(op) => debug_parameters(op),
        Simplified(op) => debug_parameters(op),
        common => debug_parameters(common),
    }
}

fn debug_parameters(op: impl std::fmt::Debug) -> String {
    let text = format!("{op:?}");
    text.strip_suffix(')').and_then(|it| it.split_once('(')).map_or("", |it| it.1).to_owned()
}

fn field_text(broker: &mut dyn Broker, field: Field) -> String {
    let word_from = |first| (field.offset - storage::word(first)) / 8;
    match (field.name, field.kind) {
        (Some(name), _) => broker.describe(name),
        (_, FieldKind::ContextSlot) => format!("ContextSlot {}", word_from(storage::CONTEXT_SLOTS)),
        (_, FieldKind::OverflowSlot) => format!("OverflowSlot {}", word_from(0)),
        (_, FieldKind::InlineSlot) => format!("InlineSlot at {}", field.offset),
        _ if field == Field::GETTER => "Getter".to_owned(),
        _ if field == Field::SETTER => "Setter".to_owned(),
        (_, kind) => format!("{kind:?}"),
    }
}
