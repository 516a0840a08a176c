//! What a realm keeps between regular expressions: compiled patterns, and the last match.

use std::cell::{Cell, Ref, RefCell};
use std::ops::Range;

use birdstrike_base::layout::Class;
use birdstrike_base::touch::TouchKind;
use birdstrike_regexp::{Flags, Matcher, Monitor, Refusal};
use birdstrike_runtime::heap::{Field, Gc, RefField, Trace};
use birdstrike_runtime::{
    Attributes, ErrorKind, InternalSlots, Intrinsic, JsResult, JsString, Object, Template, Throw,
    Units, Value, Vm,
};
use rustc_hash::FxHashMap;

use super::RegExp;
use super::captures::{LastMatch, Match};

/// The cache starts anew when its patterns take this much.
const MAX_CACHED_BYTES: usize = 8 << 20;
const RECENT: usize = 128;
/// The most memory in which one search keeps the ways that it has left to try.
const MAX_BACKTRACKING_BYTES: usize = 512 << 20;

/// A source and its flags, with their pattern.
type Literal = ([JsString; 2], Gc<RegExp>);

#[derive(Trace)]
pub struct State {
    /// By interned source.
    patterns: RefField<FxHashMap<(JsString, Flags), Gc<RegExp>>>,
    /// The latest of them, by the very strings of their source and flags, which a literal keeps.
    recent: Box<[Field<Option<Literal>>; RECENT]>,
    cached_bytes: Cell<usize>,
    matcher: RefCell<Matcher>,
    /// A regular expression, with its `lastIndex`.
    pub instance: Template,
    /// The array that `exec` gives.
    pub result: Template,
    pub last_match: RefField<Option<LastMatch>>,
    /// `RegExp.input`.
    pub input: Field<Option<JsString>>,
}

impl InternalSlots for State {
    const NAME: &'static str = "RegExp State";
}

pub fn new_state(vm: &mut Vm) -> Object {
    let [prototype, array_prototype] =
        [Intrinsic::RegExpPrototype, Intrinsic::ArrayPrototype].map(|name| vm.intrinsic(name));
    let (index_key, result_keys) =
        ([vm.names.last_index], [vm.names.index, vm.names.input, vm.names.groups]);
    let state = State {
        patterns: RefField::default(),
        recent: Box::new(std::array::from_fn(|_| Field::default())),
        cached_bytes: Cell::new(0),
        matcher: RefCell::default(),
        instance: Template::new(vm, Class::Slotted, prototype, &index_key, Attributes::WRITABLE),
        result: Template::new(vm, Class::Array, array_prototype, &result_keys, Attributes::DEFAULT),
        last_match: RefField::default(),
        input: Field::default(),
    };
    vm.new_object_with(prototype, state)
}

/// Holds a search to the engine's limits. Like a call, it may collect garbage.
struct Limits<'a>(&'a mut Vm);

impl Monitor for Limits<'_> {
    type Stop = Throw;

    fn report(&mut self, stack_bytes: usize) -> JsResult<()> {
        if stack_bytes > MAX_BACKTRACKING_BYTES {
            return Err(self
                .0
                .size_limit_error("The regular expression has too much to backtrack"));
        }
        self.0.reserve(stack_bytes)?;
        self.0.step()
    }
}

impl State {
    #[inline]
    pub fn of(vm: &mut Vm) -> Gc<State> {
        vm.intrinsic(Intrinsic::RegExpState).slots().expect("the intrinsic has the state")
    }

    #[inline]
    pub fn compile(&self, vm: &mut Vm, source: JsString, flags: JsString) -> JsResult<Gc<RegExp>> {
        let source = vm.intern(source);
        let recent = &self.recent[source.hash() as usize % RECENT];
        match recent.get() {
            Some((strings, pattern)) if strings == [source, flags] => Ok(pattern),
            _ => self
                .look_up(vm, source, flags)
                .inspect(|&it| recent.set(Some(([source, flags], it)))),
        }
    }

    fn look_up(&self, vm: &mut Vm, source: JsString, flags: JsString) -> JsResult<Gc<RegExp>> {
        let Some(flags) = Flags::parse(flags.units(vm).iter()) else {
            let message = format!("Invalid regular expression flags {}", vm.describe(flags.into()));
            return Err(vm.throw_error(ErrorKind::Syntax, &message));
        };
        let mut patterns = self.patterns.borrow_mut();
        if let Some(&pattern) = patterns.get(&(source, flags)) {
            return Ok(pattern);
        }
        let units: Vec<u16> = source.units(vm).iter().collect();
        let program = birdstrike_regexp::compile(&units, flags).map_err(|refusal| {
            if matches!(refusal, Refusal::TooLarge(_)) {
                vm.touch(TouchKind::SizeLimit);
            }
            let (Refusal::Syntax(cause) | Refusal::TooLarge(cause)) = refusal;
            let source = vm.describe(Value::from(source));
            vm.throw_error(
                ErrorKind::Syntax,
                &format!("Invalid regular expression {source}: {cause}"),
            )
        })?;
        let footprint = program.footprint() + units.len();
        vm.heap.account(footprint);
        if self.cached_bytes.replace(self.cached_bytes.get() + footprint) > MAX_CACHED_BYTES {
            patterns.clear();
            self.cached_bytes.set(footprint);
        }
        let pattern = RegExp::new(vm, source, program);
        let pattern = Gc::new_slots(&mut vm.heap, pattern);
        patterns.insert((source, flags), pattern);
        Ok(pattern)
    }

    /// Where the first match from `start` on is, or if `is_sticky` only one that begins there. It
    /// becomes the last match.
    #[inline(always)]
    pub fn search(
        &self,
        vm: &mut Vm,
        pattern: Gc<RegExp>,
        text: JsString,
        start: u32,
        is_sticky: bool,
    ) -> JsResult<Option<Range<u32>>> {
        let (mut matcher, units, start) =
            (self.matcher.borrow_mut(), text.units(vm), start as usize);
        let is_wide = matches!(units, Units::Utf16(_));
        let code = (&pattern.program, pattern.code(vm, is_wide)?);
        let bounds = match units {
            Units::Latin1(units) => matcher.find(code, units, start, is_sticky, &mut Limits(vm)),
            Units::Utf16(units) => matcher.find(code, units, start, is_sticky, &mut Limits(vm)),
        };
        let range = bounds?.map(|bounds| bounds[0]..bounds[1]);
        if range.is_some() {
            LastMatch::update(&mut self.last_match.borrow_mut(), pattern, text, &mut matcher);
            self.input.set(Some(text));
        }
        if code.1.is_none() {
            pattern.spend_budget(is_wide, matcher.last_work());
        }
        Ok(range)
    }

    /// After a search that has found something.
    #[inline]
    pub fn found(&self) -> Ref<'_, LastMatch> {
        Ref::map(self.last_match.borrow(), |last| last.as_ref().expect("there was a match"))
    }

    /// Like [`State::search`], with the groups.
    pub fn find(
        &self,
        vm: &mut Vm,
        pattern: Gc<RegExp>,
        text: JsString,
        start: u32,
        is_sticky: bool,
    ) -> JsResult<Option<Match>> {
        Ok(self.search(vm, pattern, text, start, is_sticky)?.map(|_| self.found().copy()))
    }
}
