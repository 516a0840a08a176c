//! What a realm keeps between regular expressions: compiled patterns, widened texts, and the last
//! match.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use birdstrike_runtime::heap::{Gc, Trace, Tracer};
use birdstrike_runtime::{
    ErrorKind, InternalSlots, Intrinsic, JsResult, JsString, Object, Units, Value, Vm,
};

use super::flags::Flags;
use super::pattern::{FOOTPRINT_PER_UNIT, Match, Pattern};

/// The cache starts anew when its sources have this many units.
const MAX_CACHED_UNITS: usize = 1 << 16;
/// A text up to this length is widened for each match.
const MAX_SHORT_TEXT: usize = 256;
const MAX_WIDENED_TEXTS: usize = 4;

#[derive(Default)]
pub struct State {
    /// By interned source.
    patterns: RefCell<HashMap<(JsString, Flags), Gc<Pattern>>>,
    cached_units: Cell<usize>,
    /// `regress` does not read Latin-1. Long texts, the latest first, with their copies in UTF-16.
    widened: RefCell<VecDeque<(JsString, Vec<u16>)>>,
    scratch: RefCell<Vec<u16>>,
    pub last_match: RefCell<Option<(JsString, Rc<Match>)>>,
    /// `RegExp.input`.
    pub input: Cell<Option<JsString>>,
}

impl Trace for State {
    fn trace(&self, tracer: &mut Tracer) {
        self.patterns.borrow().values().for_each(|pattern| pattern.trace(tracer));
        for (text, copy) in self.widened.borrow().iter() {
            text.trace(tracer);
            tracer.owns(size_of_val(copy.as_slice()));
        }
        self.last_match.borrow().as_ref().map(|&(text, _)| text).trace(tracer);
        self.input.trace(tracer);
    }
}

impl InternalSlots for State {
    const NAME: &'static str = "RegExp State";
}

pub fn new_state(vm: &mut Vm) -> Object {
    let prototype = vm.intrinsic(Intrinsic::ObjectPrototype);
    vm.new_object_with(prototype, State::default())
}

impl State {
    pub fn of(vm: &mut Vm) -> Gc<State> {
        vm.intrinsic(Intrinsic::RegExpState).slots().expect("the intrinsic has the state")
    }

    pub fn compile(&self, vm: &mut Vm, source: JsString, flags: JsString) -> JsResult<Gc<Pattern>> {
        let Some(parsed) = Flags::parse(flags.units(vm)) else {
            let message = format!("Invalid regular expression flags {}", vm.describe(flags.into()));
            return Err(vm.throw_error(ErrorKind::Syntax, &message));
        };
        let (source, mut patterns) = (vm.intern(source), self.patterns.borrow_mut());
        if let Some(&pattern) = patterns.get(&(source, parsed)) {
            return Ok(pattern);
        }
        let length = source.len() as usize + 1;
        vm.reserve(length * FOOTPRINT_PER_UNIT)?;
        let pattern = Pattern::new(source, source.units(vm), parsed).map_err(|error| {
            let source = vm.describe(Value::from(source));
            vm.throw_error(
                ErrorKind::Syntax,
                &format!("Invalid regular expression {source}: {error}"),
            )
        })?;
        vm.heap.account(length * FOOTPRINT_PER_UNIT);
        if self.cached_units.replace(self.cached_units.get() + length) > MAX_CACHED_UNITS {
            patterns.clear();
            self.cached_units.set(length);
        }
        Ok(*patterns.entry((source, parsed)).or_insert(Gc::new(&mut vm.heap, pattern)))
    }

    /// Runs [`Pattern::find`], and keeps a match for the legacy properties of `RegExp`.
    pub fn find(
        &self,
        vm: &mut Vm,
        pattern: &Pattern,
        text: JsString,
        start: usize,
        is_sticky: bool,
    ) -> Option<Rc<Match>> {
        let found =
            Rc::new(self.with_utf16(vm, text, |text| pattern.find(text, start, is_sticky))?);
        self.last_match.replace(Some((text, Rc::clone(&found))));
        self.input.set(Some(text));
        Some(found)
    }

    fn with_utf16<T>(&self, vm: &mut Vm, text: JsString, read: impl FnOnce(&[u16]) -> T) -> T {
        let bytes = match text.units(vm) {
            Units::Utf16(units) => return read(units),
            Units::Latin1(bytes) => bytes,
        };
        let widen = || bytes.iter().map(|&byte| u16::from(byte));
        if bytes.len() <= MAX_SHORT_TEXT {
            let mut scratch = self.scratch.borrow_mut();
            scratch.clear();
            scratch.extend(widen());
            return read(&scratch);
        }
        // A slice shares the bytes of its whole, and so the copy: tokenizers cut as they go.
        let mut widened = self.widened.borrow_mut();
        for (whole, copy) in widened.iter() {
            if let Units::Latin1(whole) = whole.units(vm)
                && let Some(offset) = bytes.as_ptr().addr().checked_sub(whole.as_ptr().addr())
                && let Some(part) = copy.get(offset..offset + bytes.len())
            {
                return read(part);
            }
        }
        widened.truncate(MAX_WIDENED_TEXTS - 1);
        widened.push_front((text, widen().collect()));
        read(&widened[0].1)
    }
}
