//! The names of operators, with their parameters, and of constants.

use birdstrike_base::layout::{Class, ShapeId, storage};

use super::{join, one_line};
use crate::broker::Broker;
use crate::ir::{Allocation, Constant, Field, FieldKind, Op, Rep, Width};

pub(super) fn constant_text(broker: &mut dyn Broker, constant: Constant) -> String {
    match constant {
        Constant::Number(bits) if bits == (-0.0f64).to_bits() => "-0".to_owned(),
        Constant::Number(bits) => birdstrike_base::number::to_string(f64::from_bits(bits)),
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
        Op::IntConstant(_, value) if i32::try_from(value).is_ok() => value.to_string(),
        Op::IntConstant(_, value) => format!("{value:#x}"),
        Op::FloatConstant(bits) => constant_text(broker, Constant::Number(bits)),
        Op::Shape(shape) => one_line(&broker.describe_shape(shape)),
        Op::External(external) => format!("&{external:?}"),
        Op::DeoptimizeIf(true, reason) => format!("DeoptimizeIf[{}]", reason.text()),
        Op::DeoptimizeIf(false, reason) => format!("DeoptimizeUnless[{}]", reason.text()),
        Op::Number(op) => format!("Number{op:?}"),
        Op::NumberCompare(condition) => format!("Number{condition:?}"),
        Op::StringCompare(condition) => format!("String{condition:?}"),
        Op::CheckedInt32(op, false) => format!("CheckedInt32{op:?}"),
        Op::CheckedInt32(op, true) => format!("CheckedInt32{op:?}[and -0]"),
        Op::TruncatedDivision(op) => format!("TruncatedInt32{op:?}"),
        Op::Int(op, width) => format!("{}{op:?}", width_text(width)),
        Op::IntCompare(condition, width) => format!("{}{condition:?}", width_text(width)),
        Op::IntWithoutOverflow(op) => format!("Int32{op:?}OrDeoptimize"),
        Op::Float(op) => format!("Float64{op:?}"),
        Op::UnaryFloat(op) => format!("Float64{op:?}"),
        Op::FloatCompare(condition) => format!("Float64{condition:?}"),
        Op::Convert(conversion) => format!("{conversion:?}"),
        _ => match parameters_text(broker, op) {
            parameters if parameters.is_empty() => op.name().to_owned(),
            parameters => format!("{}[{}]", op.name(), one_line(&parameters)),
        },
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
        Op::IsShape(shapes) => join(shapes.iter().map(|shape| broker.describe_shape(shape))),
        Op::IsElementKind(kinds) => kinds.to_string(),
        Op::JsGetProperty(name) | Op::JsSetProperty(name) => broker.describe(name),
        Op::LoadField(field) | Op::StoreField(field) => field_text(broker, field),
        Op::LoadElement(elements) | Op::StoreElement(elements) => format!("{:?}", elements.0),
        Op::Allocate(cell) => allocation_text(broker, cell),
        Op::Load(memory, 0, _) | Op::Store(memory, 0, _) => format!("{memory:?}"),
        Op::Load(memory, offset, _) | Op::Store(memory, offset, _) => {
            format!("{memory:?} at {offset}")
        }
        Op::BumpAllocate(class, 0) => format!("size class {class}, already reserved"),
        Op::BumpAllocate(class, count) => format!("size class {class}, reserving {count}"),
        Op::Deoptimize(reason) => reason.text().to_owned(),
        Op::Poll(true) => "function entry".to_owned(),
        Op::Poll(false) => "step".to_owned(),
        Op::Float64ToTagged(true) => "whole as int32".to_owned(),
        Op::Phi(Rep::Tagged)
        | Op::GrowElements(_)
        | Op::ProbeSharedCache(_)
        | Op::Float64ToTagged(false) => String::new(),
        _ => format!("{op:?}")
            .strip_suffix(')')
            .and_then(|text| text.split_once('('))
            .map_or("", |parts| parts.1)
            .to_owned(),
    }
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
