//! `--verify-frames`: frames as a deopt would rebuild them, and their comparison with the frames
//! of a second run in the interpreter alone.
//!
//! A place is a step and an instruction. Recursion can pass one place several times while it
//! returns, so a sample is right if the interpreter has that frame at any of them.

use birdstrike_base::layout::Class;
use birdstrike_bytecode::{Offset, Register};
use rustc_hash::FxHashMap;

use crate::heap::Storage;
use crate::{Frame, Site, Value, Vm};

/// Later frames go unchecked, which bounds the log's memory.
const MAX_SAMPLES: usize = 100_000;
/// How many properties, elements or context slots of each cell are compared.
const MAX_MEMBERS: usize = 8;

/// The step, where the function starts in its source, and the instruction.
type Place = (u64, u32, Offset);

struct Sample {
    site: String,
    registers: Vec<Register>,
    rebuilt: Vec<String>,
    /// What the interpreter had, if it has been there.
    interpreted: Option<Vec<String>>,
}

#[derive(Default)]
pub struct FrameLog {
    samples: Vec<Sample>,
    unconfirmed: FxHashMap<Place, Vec<usize>>,
    /// The first part of the engine that was caught in the act, and at what.
    pub conviction: Option<(&'static str, String)>,
}

impl FrameLog {
    pub fn convict(&mut self, phase: &'static str, message: String) {
        self.conviction.get_or_insert((phase, message));
    }

    /// Describes the earliest sample that the interpreter has not confirmed.
    pub fn first_mismatch(&self) -> Option<String> {
        let (&(step, _, offset), &first) = self
            .unconfirmed
            .iter()
            .filter_map(|(place, samples)| Some((place, samples.first()?)))
            .min_by_key(|entry| entry.1)?;
        let Sample { site, registers, rebuilt, interpreted } = &self.samples[first];
        let Some(interpreted) = interpreted else {
            return Some(format!(
                "optimized code is in {site} (point {step}:{}), where the interpreter is not",
                offset.0
            ));
        };
        let index = (0..registers.len()).find(|&index| rebuilt[index] != interpreted[index])?;
        let (register, rebuilt, interpreted) =
            (registers[index], &rebuilt[index], &interpreted[index]);
        Some(format!(
            "a deopt in {site} (point {step}:{}) would put {rebuilt} in {register}, where the interpreter has {interpreted}",
            offset.0
        ))
    }
}

/// The two sides of `--verify-frames`.
#[derive(Default)]
pub struct FrameLogs {
    /// What optimized code has logged.
    pub rebuilt: FrameLog,
    /// Another engine's log, with which the interpreter compares each frame that it runs.
    pub expected: Option<FrameLog>,
}

impl Vm {
    /// Logs the registers that a deopt before this instruction would rebuild.
    pub fn log_frame(&mut self, site: Site, registers: Vec<Register>, values: &[Value]) {
        if self.frame_logs.rebuilt.samples.len() < MAX_SAMPLES {
            let rebuilt = self.describe_registers(values);
            let log = &mut self.frame_logs.rebuilt;
            log.unconfirmed
                .entry((self.steps, site.function.code.span.start, site.offset))
                .or_default()
                .push(log.samples.len());
            let site = format!("{} at line {}", site.function.display_name(), site.position().line);
            log.samples.push(Sample { site, registers, rebuilt, interpreted: None });
        }
    }

    /// Compares a frame with the samples of [`Vm::expected_frames`] that were taken at its place.
    pub(crate) fn confirm_frame(&mut self, frame: Frame, offset: Offset) {
        let Some(mut log) = self.frame_logs.expected.take() else { return };
        if let Some(pending) =
            log.unconfirmed.get_mut(&(self.steps, frame.function.code.span.start, offset))
        {
            pending.retain(|&index| {
                let sample = &mut log.samples[index];
                // A function of another script may start at the same byte.
                let registers = sample
                    .registers
                    .iter()
                    .filter(|register| register.0 < frame.function.code.register_count);
                let values: Vec<_> = registers.map(|&register| frame.get(register)).collect();
                let interpreted = self.describe_registers(&values);
                let differs = interpreted != sample.rebuilt;
                sample.interpreted =
                    Some(interpreted).filter(|all| all.len() == sample.rebuilt.len());
                differs
            });
        }
        self.frame_logs.expected = Some(log);
    }

    /// Each value with its direct members. Cells are numbered as they are met, to show identity.
    fn describe_registers(&mut self, values: &[Value]) -> Vec<String> {
        let mut cells = Vec::new();
        let mut name = |vm: &mut Vm, value: Value| {
            if value
                .as_cell()
                .is_none_or(|cell| matches!(cell.class(), Class::String | Class::BigInt))
            {
                return vm.describe(value);
            }
            cells.extend((!cells.contains(&value)).then_some(value));
            format!(
                "{}#{}",
                vm.describe(value),
                cells.iter().position(|&cell| cell == value).unwrap_or(0)
            )
        };
        let describe = |&value: &Value| {
            let members: Vec<_> = self
                .members(value)
                .into_iter()
                .take(MAX_MEMBERS)
                .map(|member| name(self, member))
                .collect();
            name(self, value)
                + &if members.is_empty() {
                    String::new()
                } else {
                    format!("({})", members.join(", "))
                }
        };
        values.iter().map(describe).collect()
    }

    fn members(&self, value: Value) -> Vec<Value> {
        // The properties of functions and builtins are made on demand, which differs by tier.
        match value.as_object().filter(|object| !object.is_callable() && !object.is_builtin()) {
            Some(object) => {
                let named = self.shapes[object.shape()]
                    .entries()
                    .into_iter()
                    .map(|entry| object.slot(entry.slot));
                named
                    .chain((0..MAX_MEMBERS as u32).filter_map(|index| object.dense_element(index)))
                    .collect()
            }
            None => {
                Storage::of(value).into_iter().flat_map(Storage::iter).take(MAX_MEMBERS).collect()
            }
        }
    }
}
