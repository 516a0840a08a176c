//! Rare calls that cost the code around them nothing.
//!
//! A call makes the register allocator spill all that is live, even if it sits in a cold block.
//! This trampoline saves every register itself, so a hot loop with a poll or an allocation in it
//! keeps its values where they are. The saved registers lie on the stack, where the collector
//! finds them.

use std::cell::Cell;

use birdstrike_runtime::Vm;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;

use super::super::{Failure, address_of};
use super::{Compiler, Module};

pub(super) struct Trampoline {
    code: Module,
    signature: Signature,
    /// A function that preserves every register has none to return a result in.
    result: Box<Cell<u64>>,
}

impl Trampoline {
    pub(super) fn new(vm: &mut Vm, compiler: &Compiler) -> Result<Trampoline, Failure> {
        let result = Box::new(Cell::new(0));
        let signature =
            Signature { call_conv: CallConv::PreserveAll, ..compiler.signature([I64; 3], None) };
        let mut context = compiler.build(signature.clone(), |builder| {
            let block = builder.create_block();
            builder.append_block_params_for_function_params(block);
            builder.switch_to_block(block);
            let &[function, first, second] = builder.block_params(block) else {
                unreachable!("the signature has three")
            };
            let inner = builder.import_signature(compiler.signature([I64; 3], Some(I64)));
            let vm = builder.ins().iconst(I64, address_of(&raw mut *vm));
            let call = builder.ins().call_indirect(inner, function, &[vm, first, second]);
            let (value, place) = (
                builder.inst_results(call)[0],
                builder.ins().iconst(I64, address_of(result.as_ptr())),
            );
            builder.ins().store(MemFlagsData::trusted(), value, place, 0);
            builder.ins().return_(&[]);
        });
        let code = Module::new(&compiler.isa, &mut context)?;
        Ok(Trampoline { code, signature, result })
    }

    /// Calls a function with the engine and up to two integers, and gives the word that it returns.
    pub(super) fn call(
        &self,
        builder: &mut FunctionBuilder<'_>,
        function: Value,
        arguments: &[Value],
    ) -> Value {
        let mut words = [function; 3];
        for (word, &argument) in words[1..].iter_mut().zip(arguments) {
            *word = if builder.func.dfg.value_type(argument) == I64 {
                argument
            } else {
                builder.ins().uextend(I64, argument)
            };
        }
        let signature = builder.import_signature(self.signature.clone());
        let trampoline = builder.ins().iconst(I64, self.code.addresses().start as i64);
        builder.ins().call_indirect(signature, trampoline, &words);
        let place = builder.ins().iconst(I64, address_of(self.result.as_ptr()));
        builder.ins().load(I64, MemFlagsData::trusted(), place, 0)
    }
}
