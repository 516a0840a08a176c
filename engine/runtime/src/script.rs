//! Turning source text into running code: scripts, `eval` and `new Function`.

use std::collections::VecDeque;
use std::rc::Rc;

use birdstrike_bytecode::{
    CompileError, CompileErrorKind, CompileOptions, CoroutineKind, OuterScope, Script, Source,
    SourceText,
};

use crate::heap::{Gc, Trace};
use crate::{ErrorKind, FunctionInfo, JsResult, JsString, Object, Throw, Units, Value, Vm};

/// How many sources keep their feedback and code, and how long each may be.
const COMPILATION_CACHE_ENTRIES: usize = 64;
const MAX_CACHED_SOURCE: usize = 64 << 10;
/// About what the bytecode or the syntax tree of a source takes, which brings the next collection nearer.
const COMPILED_BYTES_PER_BYTE: usize = 24;

/// Code that a program asks for, with all that decides what it is compiled to.
#[derive(Trace)]
struct Request {
    /// The text of an `eval`. For a function: its keywords, its parameters and its body.
    parts: Vec<SourceText>,
    /// What a direct `eval` sees.
    scope: Option<Rc<OuterScope>>,
    origin: Option<String>,
}

impl PartialEq for Request {
    fn eq(&self, other: &Request) -> bool {
        let identity = |it: &Request| it.scope.as_ref().map(Rc::as_ptr);
        identity(self) == identity(other)
            && self.parts == other.parts
            && self.origin == other.origin
    }
}

type Compiled = (Rc<Script>, Gc<FunctionInfo>);

/// The code of the latest `eval` and `new Function` sources, most recent first.
#[derive(Default, Trace)]
pub(crate) struct CompilationCache(VecDeque<(Request, Compiled)>);

impl Vm {
    pub fn compile_options(&self) -> CompileOptions {
        CompileOptions {
            allow_natives: self.options.allow_natives_syntax,
            portable_natives: self.options.portable_natives,
            may_defer: true,
        }
    }

    fn options_for_text(&self) -> CompileOptions {
        CompileOptions { may_defer: false, ..self.compile_options() }
    }

    fn top_level_of(&mut self, script: &Script) -> Gc<FunctionInfo> {
        self.heap.account_unowned(script.code.source.text.len() * COMPILED_BYTES_PER_BYTE);
        FunctionInfo::new(self, Rc::clone(&script.code))
    }

    pub fn compile_script(&self, name: &str, text: &str) -> Result<Script, CompileError> {
        birdstrike_bytecode::compile_script(
            Rc::new(Source::new(name, text)),
            self.compile_options(),
        )
    }

    pub fn run_script(&mut self, script: &Script) -> JsResult<Value> {
        self.declare_globals(&script.declarations, false)?;
        let function = self.top_level_of(script);
        self.run_top_level(function, Value::UNDEFINED)
    }

    fn run_top_level(&mut self, function: Gc<FunctionInfo>, context: Value) -> JsResult<Value> {
        let closure = self.new_closure(function, context);
        self.call(closure.into(), self.global_object().into(), &[])
    }

    /// Runs a script from inside another, so that a syntax error is an exception.
    pub fn load_script(&mut self, name: &str, text: &str) -> JsResult<Value> {
        let script =
            self.compile_script(name, text).map_err(|error| self.throw_compile_error(error))?;
        self.run_script(&script)
    }

    /// Likewise for a program's string, which may have lone surrogates.
    pub fn load_script_from_string(&mut self, name: &str, string: JsString) -> JsResult<Value> {
        let source = Source::new(name, SourceText::from_units(string.units(self).iter()));
        let script = birdstrike_bytecode::compile_script(Rc::new(source), self.options_for_text())
            .map_err(|error| self.throw_compile_error(error))?;
        self.run_script(&script)
    }

    pub fn indirect_eval(&mut self, source: Value) -> JsResult<Value> {
        self.eval(source, self.stack.function, None, Value::UNDEFINED)
    }

    /// The standard's PerformEval. It is direct if it has a scope, which the context belongs to.
    pub(crate) fn eval(
        &mut self,
        source: Value,
        caller: Option<Gc<FunctionInfo>>,
        scope: Option<Rc<OuterScope>>,
        context: Value,
    ) -> JsResult<Value> {
        let Some(text) = source.as_string() else { return Ok(source) };
        let request = Request { scope, ..self.request(caller, &[text]) };
        let (script, function) = self.compile_cached(request)?;
        self.declare_globals(&script.declarations, true)?;
        self.run_top_level(function, context)
    }

    /// The closure that `new Function` or one of its kin gives.
    pub fn new_dynamic_function(
        &mut self,
        kind: Option<CoroutineKind>,
        parameters: JsString,
        body: JsString,
    ) -> JsResult<Object> {
        let keywords = self.intern_text(match kind {
            None => "function",
            Some(CoroutineKind::Generator) => "function*",
            Some(CoroutineKind::Async) => "async function",
            Some(CoroutineKind::AsyncGenerator) => "async function*",
        });
        let request = self.request(self.stack.function, &[keywords, parameters, body]);
        let (_, function) = self.compile_cached(request)?;
        Ok(self.new_closure(function, Value::UNDEFINED))
    }

    fn request(&mut self, caller: Option<Gc<FunctionInfo>>, parts: &[JsString]) -> Request {
        let encode = |units: Units<'_>| match units {
            Units::Latin1(_) => units.to_text().into(),
            Units::Utf16(_) => SourceText::from_units(units.iter()),
        };
        Request {
            parts: parts.iter().map(|part| encode(part.units(self))).collect(),
            scope: None,
            origin: caller.map(|caller| caller.code.source.file().to_owned()),
        }
    }

    fn compile_cached(&mut self, request: Request) -> JsResult<Compiled> {
        let cache = &mut self.realm.compilation_cache.0;
        let known =
            cache.iter().position(|entry| entry.0 == request).and_then(|it| cache.remove(it));
        let compiled = match known {
            Some((_, compiled)) => compiled,
            None => {
                let script =
                    self.compile(&request).map_err(|error| self.throw_compile_error(error))?;
                let function = self.top_level_of(&script);
                let size: usize = request.parts.iter().map(SourceText::byte_length).sum();
                // Each evaluation of a source has template objects of its own.
                if size > MAX_CACHED_SOURCE || script.has_templates {
                    return Ok((Rc::new(script), function));
                }
                (Rc::new(script), function)
            }
        };
        self.realm.compilation_cache.0.push_front((request, compiled.clone()));
        self.realm.compilation_cache.0.truncate(COMPILATION_CACHE_ENTRIES);
        Ok(compiled)
    }

    fn compile(&self, request: &Request) -> Result<Script, CompileError> {
        let source = |name, text: SourceText| {
            let mut source = Source::new(name, text);
            source.origin = request.origin.clone();
            source
        };
        let options = self.options_for_text();
        let Some(parts) = request.parts.as_array() else {
            let source = Rc::new(source("<eval>", request.parts[0].clone()));
            return birdstrike_bytecode::compile_eval(source, request.scope.as_ref(), options);
        };
        let make_source = |text| source("<new Function>", text);
        birdstrike_bytecode::compile_dynamic_function(parts, make_source, options)
    }

    pub(crate) fn throw_compile_error(&mut self, error: CompileError) -> Throw {
        match error.kind {
            CompileErrorKind::Syntax => self.throw_error(ErrorKind::Syntax, &error.message),
            CompileErrorKind::Unsupported => self.unsupported(&error.message),
            CompileErrorKind::TooLarge => {
                self.touch(birdstrike_base::touch::TouchKind::SizeLimit);
                self.range_error(&error.message)
            }
        }
    }
}
