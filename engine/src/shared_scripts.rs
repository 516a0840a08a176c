//! Bytecode that the engines of one thread share. It never changes, and all that a run learns lies
//! beside it, so a program that runs in one configuration after another is parsed only once.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use birdstrike_bytecode::{CompileError, CompileOptions, Script};
use birdstrike_runtime::Vm;

/// The host's script, a prelude and a program.
const KEPT: usize = 3;

struct Compiled {
    options: CompileOptions,
    script: Rc<Script>,
}

thread_local! {
    static LATEST: RefCell<VecDeque<Compiled>> = RefCell::default();
}

pub(crate) fn compile(vm: &Vm, name: &str, text: &str) -> Result<Rc<Script>, CompileError> {
    if !vm.options.shares_bytecode {
        return vm.compile_script(name, text).map(Rc::new);
    }
    let options = vm.compile_options();
    let is_same = |compiled: &&Compiled| {
        let source = &compiled.script.code.source;
        compiled.options == options && source.name == name && source.text == text
    };
    LATEST.with_borrow_mut(|latest| {
        if let Some(compiled) = latest.iter().find(is_same) {
            return Ok(compiled.script.clone());
        }
        let script = Rc::new(vm.compile_script(name, text)?);
        latest.truncate(KEPT - 1);
        latest.push_front(Compiled { options, script: script.clone() });
        Ok(script)
    })
}
