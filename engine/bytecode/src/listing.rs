//! Bytecode as text.

use std::fmt::{self, Display, Formatter};

use crate::Instruction::*;
use crate::{
    Constant, ConstantIndex, FieldOp, FunctionCode, FunctionKind, Offset, Operand, Predicate,
    Register, RegisterList, RuntimeFunction,
};

impl Display for Register {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Register::CALLEE => f.write_str("callee"),
            Register::THIS => f.write_str("this"),
            Register::NEW_TARGET => f.write_str("new.target"),
            Register::CONTEXT => f.write_str("context"),
            Register(index) => write!(f, "r{index}"),
        }
    }
}

impl Display for RegisterList {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self.iter().map(|register| register.to_string()).collect::<Vec<_>>().join(", "),
        )
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Operand::Register(register) => register.fmt(f),
            Operand::Int(value) => value.fmt(f),
        }
    }
}

/// Lists this function alone, without the functions inside it.
impl Display for FunctionCode {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parameters =
            RegisterList { first: Register::FIRST_PARAMETER, count: self.parameter_count };
        match self.kind {
            FunctionKind::Script => write!(f, "script")?,
            FunctionKind::Module => write!(f, "module")?,
            FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor => {
                write!(f, "constructor {}({parameters})", self.name)?
            }
            FunctionKind::Normal => write!(f, "function {}({parameters})", self.name)?,
            FunctionKind::Arrow => write!(f, "arrow {}({parameters})", self.name)?,
            FunctionKind::Method => write!(f, "method {}({parameters})", self.name)?,
        }
        if let Some(coroutine) = self.coroutine {
            write!(f, ", {coroutine:?}")?;
        }
        if self.strict {
            write!(f, ", strict")?;
        }
        if let Some(arguments) = self.arguments {
            write!(f, ", arguments in {arguments}")?;
        }
        if let Some(rest) = self.rest {
            write!(f, ", rest in {rest}")?;
        }
        writeln!(f, ", {} registers", self.register_count)?;
        for index in 0..self.instructions.len() as u32 {
            writeln!(f, "{index:4}  {}", self.describe(Offset(index)))?;
        }
        for handler in &self.handlers {
            let (start, end) = (handler.range.start.0, handler.range.end.0);
            writeln!(
                f,
                "      try {start}..{end} catch {} at {}",
                handler.exception, handler.target.0
            )?;
        }
        Ok(())
    }
}

impl FunctionCode {
    /// One instruction, with its names and constants.
    pub fn describe(&self, offset: Offset) -> String {
        let instruction = self.instructions[offset.index()];
        let name = |constant| self.constant_text(constant);
        let property = |slot: crate::PropertySlot| name(self.slots.properties[slot.index()]);
        let global = |slot: crate::GlobalSlot| name(self.slots.globals[slot.index()]);
        let text = match instruction {
            Move { src, .. } => src.to_string(),
            LoadInt { value, .. } => value.to_string(),
            LoadConstant { constant, .. } => match self.constants[constant.index()] {
                Constant::String(_) => format!("\"{}\"", name(constant)),
                _ => name(constant),
            },
            LoadUndefined { .. } => "undefined".into(),
            LoadNull { .. } => "null".into(),
            LoadBoolean { value, .. } => value.to_string(),
            LoadHole { .. } => "hole".into(),
            ThrowIfHole { src, name: constant } => {
                format!("throw if {src} is hole ({})", name(constant))
            }
            CoerceThis => "coerce this".into(),
            CreateContext { parent, size, .. } => format!("context of {size} in {parent}"),
            CloneContext { src, size, .. } => format!("context of {size} like {src}"),
            LoadContext { context, depth, index, .. } => context_slot(context, depth, index),
            StoreContext { context, src, depth, index } => {
                format!("{} = {src}", context_slot(context, depth, index))
            }
            LoadInternal { context, depth, index, .. } => {
                format!("internal {}", context_slot(context, depth, index))
            }
            StoreInternal { context, src, index } => {
                format!("internal {} = {src}", context_slot(context, 0, index))
            }
            Field { op, object, key, src, .. } => match op {
                FieldOp::GetPrivate => format!("{object}.#[{key}]"),
                FieldOp::SetPrivate => format!("{object}.#[{key}] = {src}"),
                FieldOp::Define => format!("define {object}[{key}] = {src}"),
                FieldOp::GetSuperclass => format!("superclass of {object}"),
                FieldOp::GetSuper => format!("super[{key}] of {object} on {src}"),
            },
            Invoke { form, callee, receiver, arguments, .. } => {
                format!("{form:?} {callee}({arguments}) with {receiver}")
            }
            LoadGlobal { in_typeof: false, slot, .. } => format!("global {}", global(slot)),
            LoadGlobal { slot, .. } => format!("global {} or undefined", global(slot)),
            StoreGlobal { src, slot } => format!("global {} = {src}", global(slot)),
            GetProperty { object, slot, .. } => format!("{object}.{}", property(slot)),
            SetProperty { object, src, slot } => format!("{object}.{} = {src}", property(slot)),
            GetElement { object, key, .. } => format!("{object}[{key}]"),
            SetElement { object, key, src, .. } => format!("{object}[{key}] = {src}"),
            Binary { op, lhs, rhs, .. } => format!("{lhs} {} {rhs}", op.symbol()),
            Unary { op, src, .. } => format!("{} {src}", op.symbol()),
            Compare { op, lhs, rhs, .. } => format!("{lhs} {} {rhs}", op.symbol()),
            Test { predicate, src, expected, .. } => test(src, predicate, expected),
            TypeOf { src, .. } => format!("typeof {src}"),
            InstanceOf { object, constructor, .. } => format!("{object} instanceof {constructor}"),
            CreateClosure { context, function, .. } => {
                let name = self.functions[function.index()].name.escape_debug();
                format!("closure #{} \"{name}\" in {context}", function.0)
            }
            CreateObject { values, slot, .. } => {
                let entries = self.slots.objects[slot.index()].iter().zip(values.iter());
                let entries = entries.map(|(&key, value)| format!("{}: {value}", name(key)));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
            CreateArray { values, .. } => format!("[{values}]"),
            Call { callee, arguments, .. } => format!("call {callee}({arguments})"),
            CallMethod { callee, this, arguments, .. } => {
                format!("call {callee}({arguments}) on {this}")
            }
            Construct { callee, arguments, .. } => format!("new {callee}({arguments})"),
            CallRuntime { function: RuntimeFunction::Native(native), arguments, .. } => {
                format!("%{}({arguments})", native.name())
            }
            CallRuntime { function, arguments, .. } => format!("{function:?}({arguments})"),
            Jump { target } => format!("jump {}", target.0),
            JumpIfTest { predicate, src, expected, target } => {
                format!("jump {} if {}", target.0, test(src, predicate, expected))
            }
            JumpIfCompare { op, lhs, rhs, target, .. } => {
                format!("jump {} if {lhs} {} {rhs}", target.0, op.symbol())
            }
            JumpUnlessCompare { op, lhs, rhs, target, .. } => {
                format!("jump {} unless {lhs} {} {rhs}", target.0, op.symbol())
            }
            JumpLoop { header } => format!("loop {}", header.0),
            Return { src } => format!("return {src}"),
            Throw { src } => format!("throw {src}"),
        };
        match instruction.written() {
            Some(dst) => format!("{dst} = {text}"),
            None => text,
        }
    }

    fn constant_text(&self, constant: ConstantIndex) -> String {
        match &self.constants[constant.index()] {
            Constant::Number(number) => format!("{number:?}"),
            Constant::BigInt(digits) => format!("{digits}n"),
            Constant::Symbol(symbol) => format!("@@{symbol:?}"),
            Constant::Template(parts) => format!("template of {}", parts.len()),
            Constant::String(units) => char::decode_utf16(units.iter().copied())
                .map(|decoded| match decoded {
                    Ok(c) => c.escape_debug().to_string(),
                    Err(lone) => format!("\\u{{{:x}}}", lone.unpaired_surrogate()),
                })
                .collect(),
        }
    }
}

fn context_slot(context: Register, depth: u16, index: u32) -> String {
    match depth {
        0 => format!("slot {index} of {context}"),
        _ => format!("slot {index} of {context}^{depth}"),
    }
}

fn test(src: Register, predicate: Predicate, expected: bool) -> String {
    format!("{src} is {}{}", if expected { "" } else { "not " }, predicate.symbol())
}
