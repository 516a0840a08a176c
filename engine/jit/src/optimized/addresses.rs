//! Resolving a program: what it names in the heap and in the engine becomes addresses, so that a back end
//! has only numbers to deal with.

use birdstrike_base::tags;
use birdstrike_bytecode::Offset;
use birdstrike_optimizer::block::{Assembler, Instruction, Program, Value, ValueInfo};
use birdstrike_optimizer::ir::{
    Condition, Constant, External, Helper, Machine, MachineOp, Memory, NativeCall, Op, Origin,
    Parameter, Regions, Rep, Width,
};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Site, Vm};
use cranelift_entity::PrimaryMap;

use super::{OptimizedCode, entries, helpers};
use crate::codegen::{Exits, address_of};

/// Where a missing argument is loaded from.
static UNDEFINED: u64 = tags::UNDEFINED;

type Values = PrimaryMap<Value, ValueInfo>;

/// Makes the program that of an [`Entry`](birdstrike_runtime::Entry). `start` is any place in it.
pub(super) fn resolve(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    mut program: Program,
    start: Origin,
) -> (Program, Exits) {
    for &label in &program.layout {
        for instruction in &mut program.blocks[label].instructions {
            let call = match instruction.op {
                Machine(MachineOp::Call(helper)) => {
                    resolve_helper(&code, helper, instruction, &mut program.values)
                }
                Machine(MachineOp::CallEntry) => {
                    NativeCall { list_start: Some(4), ..NativeCall::ENTRY }
                }
                _ => continue,
            };
            instruction.op = Machine(MachineOp::CallNative(call));
        }
    }
    for constant in program.values.values_mut().filter_map(|value| value.constant.as_mut()) {
        *constant = match *constant {
            Op::Constant(constant) => word(code.references.value(constant).bits() as i64),
            Machine(MachineOp::External(external)) => word(address(vm, &code, external)),
            number => number,
        };
    }
    let exits = Exits::Call {
        deoptimize: address_of(entries::deoptimize as *const ()),
        log_frame: address_of(entries::log_frame as *const ()),
        code: code.cell().address() as i64,
    };
    (add_entry(program, start), exits)
}

fn word(bits: i64) -> Op {
    Machine(MachineOp::IntConstant(Width::Word64, bits))
}

fn address(vm: &mut Vm, code: &OptimizedCode, external: External) -> i64 {
    match external {
        External::Steps => address_of(&raw mut vm.steps),
        External::NextPolledStep => address_of(&raw mut vm.next_polled_step),
        External::PollLimit => address_of(&raw mut vm.heap.poll_limit),
        External::PrototypeTable => address_of(&raw mut vm.shapes.prototype_table),
        External::ProbeTable => vm.megamorphic_cache.probe_table() as i64,
        External::UnitStrings => address_of(&raw mut vm.unit_strings),
        External::ValidityMask => address_of(code.validity_mask.as_ptr()),
        External::DeoptCountdown => address_of(code.deoptimizer.countdown.as_ptr()),
        External::Budget => address_of(code.function.budget.as_ptr()),
        External::NotCallable => address_of(&entries::NOT_CALLABLE),
    }
}

/// Puts the helper's address first among the call's inputs, and gives it what its entry takes.
fn resolve_helper(
    code: &OptimizedCode,
    helper: Helper,
    call: &mut Instruction,
    values: &mut Values,
) -> NativeCall {
    let int_at = |index: usize| match values[call.arguments[index]].constant {
        Some(Machine(MachineOp::IntConstant(_, bits))) => bits,
        other => unreachable!("{other:?} is no integer constant"),
    };
    let second = if helper.is_for_instruction() {
        let Some(Op::Constant(Constant::Cell(function))) = values[call.arguments[0]].constant
        else {
            unreachable!("generic lowering passes the function as a constant")
        };
        let (function, offset) = (code.references.function(function), Offset(int_at(1) as u32));
        let operands = helpers::decode(helper, Site { function, offset });
        let address = address_of(std::ptr::from_ref(&*operands).cast::<()>());
        code.operands.borrow_mut().push(operands);
        Some(address)
    } else {
        (helper == Helper::AssertType).then(|| address_of(&code.assertions[int_at(1) as usize]))
    };
    let mut constant =
        |bits| values.push(ValueInfo { rep: Rep::Word64, constant: Some(word(bits)), node: None });
    if let Some(address) = second {
        call.arguments[1] = constant(address);
    }
    let (row, count) = (helper.row(), call.arguments.len());
    if helper.is_for_instruction() {
        call.arguments.remove(0);
    }
    call.arguments.insert(0, constant(address_of(helpers::address(helper))));
    let fixed = row.fixed_count + call.arguments.len() - count;
    NativeCall {
        result: row.output,
        entry_offset: None,
        list_start: row.rest.map(|_| fixed as u8),
        is_cold: helper.is_cold(),
    }
}

/// Puts a block in front that has the parameters of an entry, and gets the program's own from those.
fn add_entry(mut program: Program, start: Origin) -> Program {
    let (first, mut wanted) = (program.layout[0], Vec::new());
    program.blocks[first].instructions.retain(|instruction| match instruction.op {
        Op::Parameter(parameter) => {
            wanted.extend(instruction.result.map(|result| (parameter, result)));
            false
        }
        _ => true,
    });
    let others = std::mem::take(&mut program.layout);
    let mut asm = Assembler::adding_to(program, start);
    let entry = asm.label(false);
    asm.bind(entry);
    asm.parameter(entry, Rep::Word64);
    let passed = [
        Parameter::Callee,
        Parameter::This,
        Parameter::NewTarget,
        Parameter::ArgumentCount,
        Parameter::ArgumentAddress,
    ];
    let [.., count, arguments] =
        passed.map(|parameter| match wanted.iter().find(|it| it.0 == parameter) {
            Some(&(_, value)) => {
                asm.program.blocks[entry].parameters.push(value);
                value
            }
            None => asm.parameter(entry, Rep::Word64),
        });
    for (parameter, value) in wanted {
        let (Parameter::Argument(index) | Parameter::Register(index)) = parameter else { continue };
        let (offset, mut list) = (8 * u32::from(index), arguments);
        if let Parameter::Argument(_) = parameter {
            let is_missing = asm.compare(Condition::UnsignedLessOrEqual, count, u64::from(index));
            let fallback = asm.word((address_of(&UNDEFINED) - i64::from(offset)) as u64);
            list = asm.select(is_missing, fallback, arguments);
        }
        asm.load(Memory::Tagged, list, offset, Regions::NONE);
        asm.redirect_result(value);
    }
    asm.goto(first, &[]);
    asm.program.layout.extend(others);
    asm.finish()
}
