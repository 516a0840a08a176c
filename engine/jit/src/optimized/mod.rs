//! The optimizing tier's side of the JIT: asking the optimizer, emitting its program, and leaving
//! the code when a guess fails.

mod broker;
mod deopt;
mod emit;
mod entries;
mod frame_check;
mod helpers;
mod materialize;
mod operands;
mod select;
mod stress_feedback;

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{Offset, Position};
use birdstrike_optimizer::listing::Listing;
use birdstrike_optimizer::rules::Rule;
use birdstrike_optimizer::{Phase, Request, optimize};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{FunctionInfo, Vm};
use cranelift_codegen::ir::Function;
use cranelift_frontend::FunctionBuilder;

use broker::HeapBroker;

use crate::background::Job;
use crate::code::{OptimizedCode, PendingCode, Profile};
use crate::code_memory::MachineCode;
use crate::compiler::announce_to_perf;
use crate::{Jit, Refusal};

/// Compile time grows a little faster than size, and a function this long is rarely hot all over.
const MAX_INSTRUCTIONS: usize = 12_000;
/// Entering an inner loop builds it again for each loop around it.
const MAX_LOOP_DEPTH: usize = 20;
/// Each instruction that can throw may need an exit with all its live registers.
const MAX_EXIT_VALUES: usize = 150_000;

/// One optimized compilation, for dumps and for blame.
pub struct CompilationRecord {
    pub code: std::rc::Rc<birdstrike_bytecode::FunctionCode>,
    pub loop_header: Option<Offset>,
    pub listings: Vec<(Phase, Listing)>,
    pub rewrites: Vec<FiredRewrite>,
}

pub struct FiredRewrite {
    pub rule: Rule,
    /// The function, perhaps inlined, whose instruction the rewrite applied to.
    pub function: String,
    pub position: Position,
}

impl Jit {
    /// Starts to compile code for calls of the function, or for entering one of its loops, in
    /// place of any that is on its way. [`Jit::finish_optimizing`] links it.
    pub fn start_optimizing(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        loop_header: Option<Offset>,
    ) -> Result<(), Refusal> {
        check_suitable(&function)?;
        let backend =
            self.backend(vm).ok_or(Refusal::Unsuitable("this machine cannot run compiled code"))?;
        let (options, mut gate) = (vm.options.clone(), self.gate.borrow_mut());
        let mut broker = HeapBroker::new(vm);
        let request = Request { function: broker.reference(function.into()), loop_header };
        let mut listings = Vec::new();
        let program = optimize(
            request,
            &mut broker,
            &mut gate,
            &options,
            (options.record_compilations || options.code_comments).then_some(&mut listings),
        );
        let (references, watches) = broker.finish();

        vm.events.signals.extend(gate.signals.drain(..));
        let fired = std::mem::take(&mut gate.fired);
        let mut counts = Vec::from_iter(Rule::all().map(|rule| (rule, 0)));
        fired.iter().for_each(|&(rule, _)| counts[rule as usize].1 += 1);
        for (rule, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            *vm.events.rewrites.entry(rule.name()).or_default() += count;
        }
        let comments = listings.last().map_or(String::new(), |(_, listing)| listing.to_string());
        if options.record_compilations {
            let rewrites = fired.into_iter().map(|(rule, origin)| {
                let site = references.site(origin);
                FiredRewrite {
                    rule,
                    function: site.function.display_name().to_owned(),
                    position: site.position(),
                }
            });
            self.records.borrow_mut().push(CompilationRecord {
                code: function.code.clone(),
                loop_header,
                listings,
                rewrites: rewrites.collect(),
            });
        }
        let program = program.map_err(|broken| Refusal::SelfCheck {
            phase: broken.phase.name(),
            message: broken.message,
        })?;

        let code = OptimizedCode::new(
            vm,
            function,
            loop_header,
            references,
            &program,
            self.deoptimizer.clone(),
        );
        let sizes = program.layout.iter().map(|&label| program.blocks[label].instructions.len());
        Profile::of(&function).optimized_size.set(sizes.sum());
        let signature = backend.compiler.entry_signature();
        let emit =
            |builder: &mut FunctionBuilder<'_>| emit::emit(builder, vm, backend, &program, code);
        let job = match backend.workers.as_ref().filter(|_| !options.print_opt_code) {
            Some(workers) => {
                let mut context = backend.compiler.build(signature, emit);
                workers.compile(std::mem::replace(&mut context.func, Function::new()))
            }
            None => {
                let compiled = backend.compiler.compile(signature, options.print_opt_code, emit);
                if let Ok((machine_code, assembly)) = &compiled
                    && options.print_opt_code
                {
                    let comments = if options.code_comments { comments.as_str() } else { "" };
                    print_code(vm, &function, machine_code, comments, assembly);
                }
                Job::Done(Some(Box::new(compiled.map(|(machine_code, _)| machine_code))))
            }
        };
        let pending = PendingCode { code, program, watches, job };
        Profile::of(&function).pending.replace(Some(Box::new(pending)));
        Ok(())
    }

    /// Links the code that is on its way, if it is ready.
    pub fn finish_optimizing(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
    ) -> Option<Result<Gc<OptimizedCode>, Refusal>> {
        let pending = &Profile::of(&function).pending;
        let outcome = pending.borrow_mut().as_mut()?.job.poll()?;
        let PendingCode { code, program, watches, .. } = *pending.take()?;
        let machine_code = match outcome {
            Ok(machine_code) => machine_code,
            Err(message) => return Some(Err(Refusal::SelfCheck { phase: "cranelift", message })),
        };
        let is_outdated = !watches.iter().all(|watch| watch.holds());
        if is_outdated && !vm.options.planted(Fault::LateCodeIgnoresBrokenAssumption) {
            return Some(Err(Refusal::Outdated));
        }
        if vm.options.perf_basic_prof {
            announce_to_perf(vm, &machine_code, &format!("optimized {}", function.display_name()));
        }
        OptimizedCode::link(code, vm, machine_code, program, &watches);
        vm.events.optimized_compilations += 1;
        Some(Ok(code))
    }
}

fn print_code(
    vm: &mut Vm,
    function: &FunctionInfo,
    machine_code: &MachineCode,
    comments: &str,
    assembly: &str,
) {
    let comments: String = comments.lines().map(|line| format!(";; {line}\n")).collect();
    let (name, size) = (function.display_name(), machine_code.addresses().len());
    let assembly = assembly.trim_end();
    vm.trace(&format!("--- optimized code of {name} ({size} bytes) ---\n{comments}{assembly}"));
}

fn check_suitable(function: &FunctionInfo) -> Result<(), Refusal> {
    if function.code.instructions.len() > MAX_INSTRUCTIONS {
        return Err(Refusal::Unsuitable("it is too large"));
    }
    let analysis = Profile::analysis(function);
    let throwing = (0..)
        .map(Offset)
        .zip(&function.code.instructions)
        .filter(|(_, instruction)| instruction.can_throw());
    if throwing.map(|(offset, _)| analysis.live_in(offset).iter().count()).sum::<usize>()
        > MAX_EXIT_VALUES
    {
        return Err(Refusal::Unsuitable("it has too many live variables"));
    }
    let mut open_ends = Vec::new();
    for body in analysis.loops() {
        open_ends.retain(|&end| end > body.header);
        open_ends.push(body.end);
        if open_ends.len() > MAX_LOOP_DEPTH {
            return Err(Refusal::Unsuitable("its loops nest too deeply"));
        }
    }
    Ok(())
}
