//! Turning source text into running code: scripts, indirect `eval` and `new Function`.

use std::rc::Rc;

use birdstrike_bytecode::{CompileError, CompileErrorKind, CompileOptions, Script, Source};

use crate::{ErrorKind, FunctionInfo, JsResult, Object, Throw, Value, Vm};

/// How many `new Function` sources keep their feedback and code, and how long each may be.
const COMPILATION_CACHE_ENTRIES: usize = 64;
const MAX_CACHED_SOURCE: usize = 64 << 10;

impl Vm {
    fn compile_options(&self) -> CompileOptions {
        CompileOptions { allow_natives: self.options.allow_natives_syntax }
    }

    pub fn compile_script(&self, name: &str, text: &str) -> Result<Script, CompileError> {
        birdstrike_bytecode::compile_script(source(name, text), self.compile_options())
    }

    pub fn run_script(&mut self, script: &Script) -> JsResult<Value> {
        self.run_top_level(script, false)
    }

    fn run_top_level(&mut self, script: &Script, is_eval: bool) -> JsResult<Value> {
        self.declare_globals(&script.declarations, is_eval)?;
        let function = FunctionInfo::new(self, Rc::clone(&script.code));
        let closure = self.new_closure(function, Value::UNDEFINED);
        self.call(closure.into(), self.global_object().into(), &[])
    }

    /// Runs a script from inside another, so that a syntax error is an exception.
    pub fn load_script(&mut self, name: &str, text: &str) -> JsResult<Value> {
        let script =
            self.compile_script(name, text).map_err(|error| self.throw_compile_error(error))?;
        self.run_script(&script)
    }

    pub fn indirect_eval(&mut self, text: &str) -> JsResult<Value> {
        let script =
            birdstrike_bytecode::compile_eval(source("<eval>", text), self.compile_options());
        let script = script.map_err(|error| self.throw_compile_error(error))?;
        self.run_top_level(&script, true)
    }

    /// The closure that `new Function` gives.
    pub fn new_dynamic_function(&mut self, parameters: String, body: String) -> JsResult<Object> {
        let position = self
            .realm
            .compilation_cache
            .iter()
            .position(|entry| entry.0 == parameters && entry.1 == body);
        let function =
            match position.and_then(|position| self.realm.compilation_cache.remove(position)) {
                Some((.., function)) => function,
                None => {
                    let code = birdstrike_bytecode::compile_dynamic_function(
                        &parameters,
                        &body,
                        self.compile_options(),
                    );
                    let code = code.map_err(|error| self.throw_compile_error(error))?;
                    FunctionInfo::new(self, code)
                }
            };
        if parameters.len() + body.len() <= MAX_CACHED_SOURCE {
            self.realm.compilation_cache.push_front((parameters, body, function));
            self.realm.compilation_cache.truncate(COMPILATION_CACHE_ENTRIES);
        }
        Ok(self.new_closure(function, Value::UNDEFINED))
    }

    fn throw_compile_error(&mut self, error: CompileError) -> Throw {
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

fn source(name: &str, text: &str) -> Rc<Source> {
    Rc::new(Source::new(name.to_owned(), text.to_owned()))
}
