//! Checks the promises that the instruction set makes to the tiers.

use std::collections::HashSet;

use birdstrike_bytecode::Instruction::*;
use birdstrike_bytecode::{Analysis, FunctionCode, Offset, Register};

/// Checks a function and all those inside it.
pub fn check(code: &FunctionCode) {
    let analysis = Analysis::new(code);
    check_registers(code, &analysis);
    check_control(code, &analysis);
    check_slots(code);
    code.functions.iter().for_each(|inner| check(inner));
}

fn offsets(code: &FunctionCode) -> impl Iterator<Item = Offset> {
    (0..code.instructions.len() as u32).map(Offset)
}

fn check_registers(code: &FunctionCode, analysis: &Analysis) {
    for (at, instruction) in offsets(code).zip(&code.instructions) {
        instruction.for_each_read(|read| assert!(read.0 < code.register_count, "{at:?}\n{code}"));
        if let Some(dst) = instruction.written() {
            let is_writable = dst >= Register::FIRST_PARAMETER || *instruction == CoerceThis;
            assert!(is_writable && dst.0 < code.register_count, "{at:?}\n{code}");
        }
        if let Call { arguments: list, .. }
        | CallMethod { arguments: list, .. }
        | Construct { arguments: list, .. }
        | Invoke { arguments: list, .. }
        | CallRuntime { arguments: list, .. }
        | CreateArray { values: list, .. }
        | CreateObject { values: list, .. } = *instruction
        {
            for register in list.iter().filter(|&it| Some(it) != instruction.written()) {
                assert!(!analysis.is_live_in(Offset(at.0 + 1), register), "{at:?}\n{code}");
            }
        }
    }
}

fn check_control(code: &FunctionCode, analysis: &Analysis) {
    assert_eq!(code.positions.len(), code.instructions.len());
    let loops = analysis.loops();
    let back_edges = code.instructions.iter().filter(|it| matches!(it, JumpLoop { .. }));
    assert_eq!(loops.len(), back_edges.count(), "loops overlap or share a header\n{code}");

    let mut reached = vec![false; code.instructions.len()];
    reached[0] = true;
    for (at, instruction) in offsets(code).zip(&code.instructions) {
        assert!(reached[at.index()], "{at:?} is unreachable\n{code}");
        let handler = code.handler_at(at).filter(|_| instruction.can_throw());
        let jump = instruction.jump_target().filter(|_| !matches!(instruction, JumpLoop { .. }));
        for target in jump.into_iter().chain(handler.map(|handler| handler.target)) {
            assert!(target > at, "{at:?} jumps backwards\n{code}");
            let enters =
                loops.iter().any(|it| at < it.header && it.header < target && target <= it.end);
            assert!(!enters, "{at:?} jumps into a loop\n{code}");
            reached[target.index()] = true;
        }
        if instruction.falls_through() {
            reached[at.index() + 1] = true;
        }
    }

    for (index, handler) in code.handlers.iter().enumerate() {
        let range = &handler.range;
        assert!(range.start < range.end && range.end <= handler.target, "{code}");
        assert!(handler.exception.0 < code.register_count, "{code}");
        for it in loops.iter().filter(|it| it.header <= range.start && range.start <= it.end) {
            assert!(handler.target <= it.end && it.assigned.contains(handler.exception), "{code}");
        }
        for later in &code.handlers[index + 1..] {
            let holds = later.range.start <= range.start && handler.target < later.range.end;
            assert!(holds || range.end <= later.range.start, "{code}");
        }
    }
}

fn check_slots(code: &FunctionCode) {
    let slots = &code.slots;
    let mut used = HashSet::new();
    for instruction in &code.instructions {
        let (kind, slot, count) = match *instruction {
            Binary { slot, .. }
            | Unary { slot, .. }
            | Compare { slot, .. }
            | JumpIfCompare { slot, .. }
            | JumpUnlessCompare { slot, .. } => ("type", slot.0, slots.types),
            GetElement { slot, .. } | SetElement { slot, .. } => {
                ("element", slot.0, slots.elements)
            }
            Call { slot, .. }
            | CallMethod { slot, .. }
            | Construct { slot, .. }
            | Invoke { slot, .. }
            | InstanceOf { slot, .. } => ("call", slot.0, slots.calls),
            Field { slot, .. } => ("field", slot.0, slots.fields),
            CreateArray { slot, .. } => ("array", slot.0, slots.arrays),
            GetProperty { slot, .. } | SetProperty { slot, .. } => {
                ("property", slot.0, slots.properties.len() as u32)
            }
            LoadGlobal { slot, .. } | StoreGlobal { slot, .. } => {
                ("global", slot.0, slots.globals.len() as u32)
            }
            CreateObject { slot, values, .. } => {
                assert_eq!(slots.objects[slot.index()].len(), values.iter().len(), "{code}");
                ("object", slot.0, slots.objects.len() as u32)
            }
            _ => continue,
        };
        assert!(slot < count && used.insert((kind, slot)), "{kind} slot {slot}\n{code}");
    }
    let counted = slots.types + slots.elements + slots.calls + slots.arrays + slots.fields;
    let listed = slots.properties.len() + slots.globals.len() + slots.objects.len();
    assert_eq!(used.len(), counted as usize + listed, "a slot is unused\n{code}");
}
