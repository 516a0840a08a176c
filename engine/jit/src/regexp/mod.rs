//! Machine code for regular expressions, through the block IR.
//!
//! The code tries a pattern at one position, as the matcher's `attempt` does, with the same stack of
//! ways to go back. It calls nothing. When it has work to report or needs a larger stack, it *pauses*:
//! it notes its place as one more way to go back, and returns.

mod characters;
mod code;
mod control;
mod instructions;
mod listing;
mod machine;

use birdstrike_base::options::Tier;
use birdstrike_optimizer::block;
use birdstrike_optimizer::rules::{REGEXP_COMPILER, Rule};
use birdstrike_regexp::Compiled;
use birdstrike_regexp::program::{Instruction, Program};
use birdstrike_runtime::{JsString, Vm};

use crate::codegen::{Exits, Unit};
use crate::{Jit, Refusal};
use code::RegExpCode;

/// Bounds the pause for one compilation, in instructions, literal units and registers to unset.
const MAX_SIZE: usize = 6000;

/// One compilation of a regular expression.
pub struct RegExpRecord {
    /// The source between slashes, and the flags.
    pub pattern: String,
    pub is_wide: bool,
    /// The matcher's instructions.
    pub bytecode: String,
    pub block_ir: String,
    pub fired: Vec<Rule>,
}

impl Jit {
    /// Compiles for texts of one width.
    pub fn compile_regexp(
        &self,
        vm: &mut Vm,
        source: JsString,
        pattern: &Program,
        is_wide: bool,
    ) -> Result<Box<dyn Compiled>, Refusal> {
        let has_pairs = is_wide && pattern.flags().is_unicode();
        let mut size = pattern.literals.len();
        for instruction in &pattern.instructions {
            size += match *instruction {
                Instruction::Unset { first, end } => (end - first) as usize,
                Instruction::Backreference { ignores_case, is_backward, .. }
                    if ignores_case || is_backward || has_pairs =>
                {
                    return Err(Refusal::Unsuitable("it has a rare kind of backreference"));
                }
                _ => 1,
            };
        }
        if size > MAX_SIZE {
            return Err(Refusal::Unsuitable("it is too large"));
        }
        let control::Output { program, given, tables, fired } =
            control::compile(pattern, is_wide, &self.gate.borrow());
        fired.iter().for_each(|rule| *vm.events.rewrites.entry(rule.name()).or_default() += 1);
        if vm.options.record_regexps {
            self.regexp_records.borrow_mut().push(RegExpRecord {
                pattern: format!("/{}/{}", source.to_text(vm), pattern.flags().to_text()),
                is_wide,
                bytecode: pattern.to_string(),
                block_ir: listing::list(&program, given),
                fired,
            });
        }
        if vm.options.turbo_verify {
            block::verify(&program)
                .map_err(|message| Refusal::SelfCheck { phase: REGEXP_COMPILER, message })?;
        }
        let exits = Exits::Return(|_| unreachable!("the code has no checks"));
        let wants_assembly = vm.options.print_opt_code;
        let unit = Unit { program: &program, tier: Tier::Baseline, exits, wants_assembly };
        let Ok(outcome) = self.back_ends.compile(vm, &unit).finish() else {
            unreachable!("only the optimizing tier compiles in the background")
        };
        let (machine_code, assembly) = outcome?;
        if wants_assembly {
            let (size, assembly) = (machine_code.addresses().len(), assembly.trim_end());
            let ir = if vm.options.code_comments {
                listing::list(&program, given)
            } else {
                String::new()
            };
            let comments = String::from_iter(ir.lines().map(|line| format!(";; {line}\n")));
            let title = format!("--- code of a regular expression ({size} bytes) ---");
            vm.trace(&format!("{title}\n{comments}{assembly}"));
        }
        if vm.options.perf_basic_prof {
            machine_code.announce_to_perf(vm, "regular expression");
        }
        vm.events.regexp_compilations += 1;
        #[allow(unsafe_code)]
        // SAFETY: both were just compiled for the pattern. The code looks at the limit in each round of a
        // loop, and no instruction pushes more entries than it counts for in the size.
        let code = unsafe { RegExpCode::new(machine_code, tables, pattern, is_wide, size) };
        Ok(Box::new(code))
    }
}
