//! The optimizing tier's side of the JIT: asking the optimizer, emitting its program, and leaving
//! the code when a guess fails.

mod broker;
mod deopt;
mod departure;
mod emit;
mod entries;
mod evaluator;
mod frame_check;
mod helpers;
mod materialize;
mod operands;
mod select;
mod stress_feedback;

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{Offset, Position};
use birdstrike_optimizer::block::Program;
use birdstrike_optimizer::gate::Firing;
use birdstrike_optimizer::listing::Listing;
use birdstrike_optimizer::rules::Rule;
use birdstrike_optimizer::{Phase, Request, Stop, optimize};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Frame, FunctionInfo, LoopOutcome, Vm};
use cranelift_codegen::ir::Function;
use cranelift_frontend::FunctionBuilder;

use broker::HeapBroker;

use crate::background::Job;
use crate::code::{Evaluated, Executable, OptimizedCode, PendingCode, Profile, Work};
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
    pub firing: Firing,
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
        if vm.options.evaluate_after.is_none() && self.backend(vm).is_none() {
            return Err(Refusal::Unsuitable("this machine cannot run compiled code"));
        }
        let compilation = self.compilations.replace(self.compilations.get() + 1);
        let (options, mut gate) = (vm.options.clone(), self.gate.borrow_mut());
        let mut broker = HeapBroker::new(vm);
        let request = Request { function: broker.reference(function.into()), loop_header };
        let mut listings = Vec::new();
        let outcome = optimize(
            request,
            &mut broker,
            &mut gate,
            &options,
            (options.record_compilations || options.code_comments).then_some(&mut listings),
        );
        let (references, watches, assumptions) = broker.finish();

        vm.events.signals.extend(gate.signals.drain(..));
        let fired = std::mem::take(&mut gate.fired);
        let mut counts = Vec::from_iter(Rule::all().map(|rule| (rule, 0)));
        fired.iter().for_each(|firing| counts[firing.rule as usize].1 += 1);
        for (rule, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            *vm.events.rewrites.entry(rule.name()).or_default() += count;
        }
        let comments = listings.last().map_or(String::new(), |(_, listing)| listing.to_string());
        if options.record_compilations {
            let rewrites = fired.into_iter().map(|firing| {
                let site = references.site(firing.origin);
                FiredRewrite {
                    firing,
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
        let new_code = |vm: &mut Vm, assertions: &[_]| {
            let deoptimizer = self.deoptimizer.clone();
            OptimizedCode::new(vm, function, loop_header, references, assertions, deoptimizer)
        };
        let profile = Profile::of(&function);
        let (code, exits, causes, work) = match outcome {
            Err(Stop::BrokenIr { phase, message }) => {
                return Err(Refusal::SelfCheck { phase: phase.name(), message });
            }
            Err(Stop::Evaluate(mut routine)) => {
                profile.optimized_size.set(routine.size());
                let code = new_code(vm, &routine.assertions);
                let (exits, causes) =
                    (std::mem::take(&mut routine.exits), std::mem::take(&mut routine.causes));
                let evaluated = Evaluated {
                    routine: *routine,
                    entry: evaluator::entry,
                    watches: watches.clone(),
                    assumptions,
                    was_outdated: false,
                    compilation,
                    compiled_at: vm.steps,
                    trace: self.value_trace.clone(),
                };
                (code, exits, causes, Work::Evaluated(Box::new(evaluated)))
            }
            Ok(program) => {
                let blocks = program.layout.iter().map(|&label| &program.blocks[label]);
                profile.optimized_size.set(blocks.map(|block| block.instructions.len()).sum());
                let code = new_code(vm, &program.assertions);
                let job = self.start_generating(vm, code, &program, &comments);
                (code, program.exits, program.causes, Work::Compiling(job))
            }
        };
        profile.pending.replace(Some(Box::new(PendingCode { code, exits, causes, watches, work })));
        Ok(())
    }

    fn start_generating(
        &self,
        vm: &mut Vm,
        code: Gc<OptimizedCode>,
        program: &Program,
        comments: &str,
    ) -> Job {
        let backend = self.backend(vm).expect("the optimizer has run for a back end");
        let (signature, prints) = (backend.compiler.entry_signature(), vm.options.print_opt_code);
        let emit =
            |builder: &mut FunctionBuilder<'_>| emit::emit(builder, vm, backend, program, code);
        if let Some(workers) = backend.workers.as_ref().filter(|_| !prints) {
            let mut context = backend.compiler.build(signature, emit);
            return workers.compile(std::mem::replace(&mut context.func, Function::new()));
        }
        let compiled = backend.compiler.compile(signature, prints, emit);
        if prints && let Ok((machine_code, assembly)) = &compiled {
            let comments = if vm.options.code_comments { comments } else { "" };
            print_code(vm, &code.function, machine_code, comments, assembly);
        }
        Job::Done(Some(Box::new(compiled.map(|(machine_code, _)| machine_code))))
    }

    /// Links the code that is on its way, if it is ready.
    pub fn finish_optimizing(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
    ) -> Option<Result<Gc<OptimizedCode>, Refusal>> {
        let pending = &Profile::of(&function).pending;
        let PendingCode { code, exits, causes, watches, work } = *pending.take()?;
        let is_outdated = !watches.iter().all(|watch| watch.holds());
        let executable = match work {
            Work::Evaluated(mut evaluated) => {
                evaluated.was_outdated = is_outdated;
                Executable::Evaluated(evaluated)
            }
            Work::Compiling(mut job) => match job.poll() {
                Some(Ok(machine_code)) => Executable::Compiled(machine_code),
                Some(Err(message)) => {
                    return Some(Err(Refusal::SelfCheck { phase: "cranelift", message }));
                }
                None => {
                    let work = Work::Compiling(job);
                    let unfinished = PendingCode { code, exits, causes, watches, work };
                    pending.replace(Some(Box::new(unfinished)));
                    return None;
                }
            },
        };
        if is_outdated && !vm.options.planted(Fault::LateCodeIgnoresBrokenAssumption) {
            return Some(Err(Refusal::Outdated));
        }
        if vm.options.perf_basic_prof
            && let Executable::Compiled(machine_code) = &executable
        {
            announce_to_perf(vm, machine_code, &format!("optimized {}", function.display_name()));
        }
        OptimizedCode::link(code, vm, executable, (exits, causes), &watches);
        vm.events.optimized_compilations += 1;
        Some(Ok(code))
    }
}

impl OptimizedCode {
    /// On-stack replacement: lets code for a loop take over a frame that stands at that loop's header.
    pub fn enter_loop(code: Gc<Self>, vm: &mut Vm, frame: Frame, header: Offset) -> LoopOutcome {
        assert!(code.loop_header.is_some() && code.function == frame.function);
        let deoptimizer = code.deoptimizer.clone();
        let outer = deoptimizer.replaced_frame.replace(Some(frame));
        deoptimizer.entered_loop.set(Some((frame, header)));
        let result = match &code.body().executable {
            Executable::Compiled(machine_code) => machine_code.run_on_frame(vm, frame),
            Executable::Evaluated(_) => evaluator::run_on_frame(vm, code, frame, header),
        };
        deoptimizer.replaced_frame.set(outer);
        deoptimizer.handed_back.take().map_or(LoopOutcome::Finished(result), LoopOutcome::Resume)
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
