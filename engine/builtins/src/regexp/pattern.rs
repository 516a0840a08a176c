//! A pattern, with the machine code that it gets once it is hot.

use std::cell::{Cell, OnceCell};

use birdstrike_regexp::{Compiled, FLAGS, Flags, Program};
use birdstrike_runtime::heap::Trace;
use birdstrike_runtime::{InternalSlots, JsResult, JsString, Value, Vm};

/// What one search costs the matcher besides its work, in the same units.
const SEARCH_COST: usize = 4;

/// All regular expressions with its source and flags have it as their slots.
#[derive(Trace)]
#[trace(owns = self.footprint())]
pub struct RegExp {
    pub(super) source: JsString,
    pub(super) program: Program,
    /// For Latin-1, and for UTF-16.
    widths: [Tiering; 2],
}

#[derive(Trace)]
struct Tiering {
    /// How much more the matcher is to do.
    budget: Cell<usize>,
    /// `None` if the JIT has declined.
    code: OnceCell<Option<Box<dyn Compiled>>>,
}

impl RegExp {
    pub(super) fn new(vm: &Vm, source: JsString, program: Program) -> RegExp {
        let budget = vm.tiering.as_ref().map_or(usize::MAX, |it| it.regexp_budget(&program));
        let widths = [(); 2].map(|()| Tiering { budget: Cell::new(budget), code: OnceCell::new() });
        RegExp { source, program, widths }
    }

    #[inline]
    pub(super) fn flags(&self) -> Flags {
        self.program.flags()
    }

    fn footprint(&self) -> usize {
        let codes = self.widths.iter().filter_map(|it| it.code.get()?.as_ref());
        self.program.footprint() + codes.map(|code| code.footprint()).sum::<usize>()
    }

    #[inline]
    pub(super) fn code(&self, vm: &mut Vm, is_wide: bool) -> JsResult<Option<&dyn Compiled>> {
        let width = &self.widths[usize::from(is_wide)];
        if width.code.get().is_none() && width.budget.get() == 0 {
            self.compile(vm, is_wide)?;
        }
        Ok(width.code.get().and_then(Option::as_deref))
    }

    #[cold]
    fn compile(&self, vm: &mut Vm, is_wide: bool) -> JsResult<()> {
        let Some(tiering) = vm.tiering.clone().filter(|_| vm.has_stack()) else { return Ok(()) };
        let code = tiering.on_hot_regexp(vm, self.source, &self.program, is_wide)?;
        vm.heap.account(code.as_ref().map_or(0, |code| code.footprint()));
        self.widths[usize::from(is_wide)].code.get_or_init(|| code);
        Ok(())
    }

    /// Counts a search of the matcher's.
    pub(super) fn spend_budget(&self, is_wide: bool, work: usize) {
        self.widths[usize::from(is_wide)].budget.update(|it| it.saturating_sub(SEARCH_COST + work));
    }
}

impl InternalSlots for RegExp {
    const NAME: &'static str = "RegExp";

    fn observable(&self) -> Vec<Value> {
        let flags = FLAGS.map(|(letter, _)| self.flags().has(letter).into());
        flags.into_iter().chain([self.source.into()]).collect()
    }
}
