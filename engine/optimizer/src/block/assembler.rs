//! Writing the block IR, one instruction after another.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, CauseId, Instruction, Label, Program, Terminator, Value, ValueInfo};
use crate::ir::{
    Condition, Conversion, External, FloatOp, Helper, IntOp, Machine, MachineOp, Memory, Op,
    Origin, Regions, Rep, UnaryFloatOp, Width,
};

pub struct Assembler {
    pub program: Program,
    /// Given to new instructions.
    pub origin: Origin,
    current: Label,
    /// Those of the current block. It gets them when it ends, in an allocation of the right size.
    instructions: Vec<Instruction>,
    constants: FxHashMap<Op, Value>,
    /// Most constants are these, and an operator is slow to hash.
    integers: FxHashMap<(i64, Width), Value>,
    /// Returns the exception sentinel.
    termination: Option<Label>,
}

/// Something that can be an operand: a value, or an integer constant of the operator's width.
pub trait Operand {
    fn into_value(self, assembler: &mut Assembler, width: Width) -> Value;
}

impl Operand for Value {
    fn into_value(self, _: &mut Assembler, _: Width) -> Value {
        self
    }
}

impl Operand for i64 {
    fn into_value(self, assembler: &mut Assembler, width: Width) -> Value {
        assembler.integer(width, if width == Width::Word32 { (self as i32).into() } else { self })
    }
}

impl Operand for u64 {
    fn into_value(self, assembler: &mut Assembler, width: Width) -> Value {
        (self as i64).into_value(assembler, width)
    }
}

fn integer(width: Width, bits: i64) -> ValueInfo {
    let constant = Some(Machine(MachineOp::IntConstant(width, bits)));
    ValueInfo { rep: width.rep(), constant, node: None }
}

impl Assembler {
    /// For a program of about so many values.
    pub fn new(origin: Origin, values: usize) -> Assembler {
        let program = Program {
            blocks: PrimaryMap::with_capacity(values / 8),
            values: PrimaryMap::with_capacity(values),
            ..Program::default()
        };
        Assembler::adding_to(program, origin)
    }

    /// For more blocks in a program that has some.
    pub fn adding_to(program: Program, origin: Origin) -> Assembler {
        Assembler {
            program,
            origin,
            current: Label(0),
            instructions: Vec::new(),
            constants: FxHashMap::default(),
            integers: FxHashMap::default(),
            termination: None,
        }
    }

    pub fn finish(mut self) -> Program {
        if let Some(label) = self.termination {
            self.bind(label);
            let sentinel = self.word(birdstrike_base::tags::EXCEPTION);
            self.end(Terminator::Return(sentinel));
        }
        self.program
    }

    pub fn label(&mut self, is_cold: bool) -> Label {
        self.program.blocks.push(Block { is_cold, ..Block::default() })
    }

    /// A block that is cold if the current one is, or if `is_rare`.
    pub fn inner_label(&mut self, is_rare: bool) -> Label {
        self.label(is_rare || self.program.blocks[self.current].is_cold)
    }

    pub fn parameter(&mut self, label: Label, rep: Rep) -> Value {
        let value = self.program.values.push(ValueInfo { rep, constant: None, node: None });
        self.program.blocks[label].parameters.push(value);
        value
    }

    pub fn bind(&mut self, label: Label) {
        self.current = label;
        self.program.layout.push(label);
    }

    pub fn end(&mut self, terminator: Terminator) {
        let block = &mut self.program.blocks[self.current];
        block.instructions.reserve_exact(self.instructions.len());
        block.instructions.append(&mut self.instructions);
        block.terminator = terminator;
    }

    pub fn goto(&mut self, target: Label, arguments: &[Value]) {
        self.end(Terminator::Goto(target, arguments.into()));
    }

    /// Jumps if the condition is `expected`, and otherwise goes on in a new block.
    pub fn goto_if(&mut self, condition: Value, expected: bool, target: Label) {
        let next = self.inner_label(false);
        self.end(if expected {
            Terminator::Branch(condition, target, next)
        } else {
            Terminator::Branch(condition, next, target)
        });
        self.bind(next);
    }

    /// Computes one value in either of two ways.
    pub fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        self.choose_with(condition, false, then, otherwise)
    }

    /// Likewise, where the second way is rare.
    pub fn usually(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        self.choose_with(condition, true, then, otherwise)
    }

    fn choose_with(
        &mut self,
        condition: Value,
        is_rare: bool,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (second, done) = (self.inner_label(is_rare), self.inner_label(false));
        self.goto_if(condition, false, second);
        let first_value = then(self);
        self.goto(done, &[first_value]);
        self.bind(second);
        let second_value = otherwise(self);
        self.goto(done, &[second_value]);
        self.bind(done);
        self.parameter(done, self.program.values[first_value].rep)
    }

    /// Runs `work`, in a cold block, if the condition holds.
    pub fn rarely_if(&mut self, condition: Value, work: impl FnOnce(&mut Self)) {
        self.rarely(|body, done| Terminator::Branch(condition, body, done), work);
    }

    pub fn rarely_unless(&mut self, condition: Value, work: impl FnOnce(&mut Self)) {
        self.rarely(|body, done| Terminator::Branch(condition, done, body), work);
    }

    fn rarely(
        &mut self,
        branch: impl FnOnce(Label, Label) -> Terminator,
        work: impl FnOnce(&mut Self),
    ) {
        let (body, done) = (self.inner_label(true), self.inner_label(false));
        self.end(branch(body, done));
        self.bind(body);
        work(self);
        self.goto(done, &[]);
        self.bind(done);
    }

    pub fn constant(&mut self, op: impl Into<Op>) -> Value {
        match op.into() {
            Machine(MachineOp::IntConstant(width, bits)) => self.integer(width, bits),
            op => *self.constants.entry(op).or_insert_with(|| {
                let rep = op.row().output;
                self.program.values.push(ValueInfo { rep, constant: Some(op), node: None })
            }),
        }
    }

    fn integer(&mut self, width: Width, bits: i64) -> Value {
        let values = &mut self.program.values;
        *self.integers.entry((bits, width)).or_insert_with(|| values.push(integer(width, bits)))
    }

    /// A constant word that is unlikely to come again, and so is not worth remembering.
    pub fn address(&mut self, address: i64) -> Value {
        self.program.values.push(integer(Width::Word64, address))
    }

    /// Deoptimizes if the condition is `expected`.
    pub fn deoptimize_if(&mut self, condition: Value, expected: bool, cause: CauseId) {
        let op = Op::DeoptimizeIf(expected, self.program.causes[cause].reason);
        self.append(op, Rep::None, &[condition], Some(cause));
    }

    pub fn int32(&mut self, value: i64) -> Value {
        value.into_value(self, Width::Word32)
    }

    pub fn word(&mut self, bits: u64) -> Value {
        bits.into_value(self, Width::Word64)
    }

    pub fn bit(&mut self, value: bool) -> Value {
        i64::from(value).into_value(self, Width::Bit)
    }

    pub fn double(&mut self, value: f64) -> Value {
        self.constant(MachineOp::FloatConstant(value.to_bits()))
    }

    pub fn as_int32(&self, value: Value) -> Option<i32> {
        match self.program.values[value].constant? {
            Machine(MachineOp::IntConstant(Width::Word32, constant)) => Some(constant as i32),
            _ => None,
        }
    }

    pub fn instruction(
        &mut self,
        op: impl Into<Op>,
        arguments: &[Value],
        cause: Option<CauseId>,
    ) -> Option<Value> {
        let op = op.into();
        self.append(op, op.row().output, arguments, cause)
    }

    /// For the commonest operators, whose callers know the `rep` of their value. Their rows would take as
    /// long to work out as all the rest.
    #[inline]
    fn append(
        &mut self,
        op: Op,
        rep: Rep,
        arguments: &[Value],
        cause: Option<CauseId>,
    ) -> Option<Value> {
        debug_assert_eq!(rep, op.row().output);
        let result = (rep != Rep::None)
            .then(|| self.program.values.push(ValueInfo { rep, constant: None, node: None }));
        let arguments = SmallVec::from_slice(arguments);
        self.instructions.push(Instruction { op, arguments, result, cause, origin: self.origin });
        result
    }

    #[inline]
    fn compute(&mut self, op: MachineOp, rep: Rep, arguments: &[Value]) -> Value {
        self.append(Machine(op), rep, arguments, None).expect("the operator gives a value")
    }

    pub fn op(&mut self, op: impl Into<Op>, arguments: &[Value]) -> Value {
        self.instruction(op, arguments, None).expect("the operator gives a value")
    }

    /// Has the latest instruction define this value in place of its own.
    pub fn redirect_result(&mut self, value: Value) {
        self.instructions.last_mut().expect("the block has an instruction").result = Some(value);
    }

    fn width(&self, value: Value) -> Width {
        match self.program.values[value].rep {
            Rep::Bit => Width::Bit,
            Rep::Word32 => Width::Word32,
            _ => Width::Word64,
        }
    }

    pub fn int(&mut self, op: IntOp, left: Value, right: impl Operand) -> Value {
        let width = self.width(left);
        let right = right.into_value(self, width);
        self.compute(MachineOp::Int(op, width), width.rep(), &[left, right])
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: impl Operand) -> Value {
        let width = self.width(left);
        let right = right.into_value(self, width);
        self.compute(MachineOp::IntCompare(condition, width), Rep::Bit, &[left, right])
    }

    pub fn equal(&mut self, left: Value, right: impl Operand) -> Value {
        self.compare(Condition::Equal, left, right)
    }

    pub fn at_least_unsigned(&mut self, left: Value, right: impl Operand) -> Value {
        let right = right.into_value(self, self.width(left));
        self.compare(Condition::UnsignedLessOrEqual, right, left)
    }

    /// Whether the value has any of the mask's bits, or, if not `expected`, none.
    pub fn has_bits(&mut self, value: Value, mask: u64, expected: bool) -> Value {
        let masked = self.int(IntOp::And, value, mask);
        self.compare(if expected { Condition::NotEqual } else { Condition::Equal }, masked, 0i64)
    }

    pub fn float(&mut self, op: FloatOp, left: Value, right: Value) -> Value {
        self.op(MachineOp::Float(op), &[left, right])
    }

    pub fn unary_float(&mut self, op: UnaryFloatOp, value: Value) -> Value {
        self.op(MachineOp::UnaryFloat(op), &[value])
    }

    pub fn float_compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.op(MachineOp::FloatCompare(condition), &[left, right])
    }

    pub fn convert(&mut self, conversion: Conversion, value: Value) -> Value {
        self.compute(MachineOp::Convert(conversion), conversion.reps().1, &[value])
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.op(MachineOp::Select(self.program.values[then].rep), &[condition, then, otherwise])
    }

    pub fn load(&mut self, memory: Memory, address: Value, offset: u32, region: Regions) -> Value {
        self.compute(MachineOp::Load(memory, offset, region), memory.rep(), &[address])
    }

    pub fn store(
        &mut self,
        memory: Memory,
        address: Value,
        offset: u32,
        region: Regions,
        value: Value,
    ) {
        let op = Machine(MachineOp::Store(memory, offset, region));
        self.append(op, Rep::None, &[address, value], None);
    }

    pub fn load_external(&mut self, memory: Memory, external: External) -> Value {
        let address = self.constant(MachineOp::External(external));
        self.load(memory, address, 0, Regions::ENGINE)
    }

    pub fn store_external(&mut self, memory: Memory, external: External, value: Value) {
        let address = self.constant(MachineOp::External(external));
        self.store(memory, address, 0, Regions::ENGINE, value);
    }

    /// `base + index * size`, for a non-negative index.
    pub fn indexed(&mut self, base: Value, index: Value, size: u32) -> Value {
        let offset = match self.as_int32(index) {
            Some(index) => self.word(u64::from(index as u32) * u64::from(size)),
            None => {
                let index = self.convert(Conversion::Uint32ToWord64, index);
                self.int(IntOp::ShiftLeft, index, u64::from(size.trailing_zeros()))
            }
        };
        self.int(IntOp::Add, base, offset)
    }

    /// Calls a helper, and returns from the function if that ends the run.
    pub fn call(&mut self, helper: Helper, arguments: &[Value]) -> Option<Value> {
        let result = self.instruction(MachineOp::Call(helper), arguments, None);
        if let Some(result) = result.filter(|_| helper.row().may_terminate) {
            let termination = self.termination.unwrap_or_else(|| self.label(true));
            self.termination = Some(termination);
            let has_terminated = self.equal(result, birdstrike_base::tags::EXCEPTION);
            self.goto_if(has_terminated, true, termination);
        }
        result
    }

    pub fn call_for_value(&mut self, helper: Helper, arguments: &[Value]) -> Value {
        self.call(helper, arguments).expect("the helper gives a value")
    }
}
