//! Runs one test, as the suite's INTERPRETING.md prescribes.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use birdstrike_engine::{Engine, Error, Host, Options};
use birdstrike_oracle::internal::read_source;

use crate::Failure;

const ASYNC_SUCCESS: &str = "Test262:AsyncTestComplete";
const ASYNC_FAILURE: &str = "Test262:AsyncTestFailure:";

/// The YAML comment at the head of a test, as lines.
struct Metadata<'a>(Vec<&'a str>);

impl<'a> Metadata<'a> {
    fn of(source: &'a str) -> Metadata<'a> {
        let comment = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/"));
        Metadata(comment.map_or("", |(yaml, _)| yaml).split(['\n', '\r']).collect())
    }

    /// The words of a top-level key's value, be it `[a, b]` or a block of indented lines.
    fn words(&self, key: &str) -> Vec<&'a str> {
        let mut lines = self.0.iter();
        let first = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        let block = lines.copied().take_while(|line| !line.starts_with(char::is_alphabetic));
        let words =
            first.into_iter().chain(block).flat_map(|line| line.split([' ', ',', '[', ']']));
        words.filter(|word| !matches!(*word, "" | "-")).collect()
    }

    fn negative(&self) -> Option<Negative<'a>> {
        let words = self.words("negative");
        let after = |key| words.iter().skip_while(|&&word| word != key).nth(1).copied();
        Some(Negative { phase: after("phase:")?, class: after("type:")? })
    }
}

/// The error that a test must end in.
#[derive(Clone, Copy)]
struct Negative<'a> {
    phase: &'a str,
    class: &'a str,
}

impl Negative<'_> {
    fn accepts(self, error: &Error, script: &str) -> bool {
        match error {
            Error::Syntax { location, .. } => {
                let phase = if location.script == script { "parse" } else { "resolution" };
                self.class == "SyntaxError" && self.phase == phase
            }
            // The engine names only the standard's classes.
            Error::Uncaught { class, .. } => {
                let expected = if self.class == "Test262Error" { "object" } else { self.class };
                self.phase != "parse" && class == expected
            }
            _ => false,
        }
    }
}

#[derive(Clone, Default)]
struct Printed(Rc<RefCell<Vec<String>>>);

impl Host for Printed {
    fn print(&mut self, text: &str) {
        self.0.borrow_mut().push(text.to_owned());
    }
}

struct Case<'a> {
    /// The path from which the test's imports are resolved.
    script: String,
    flags: Vec<&'a str>,
    negative: Option<Negative<'a>>,
    /// The name and the text of each file that runs first.
    harness: Vec<(&'a str, String)>,
}

/// Runs the test at `name` below the suite's `test` folder, in each mode that it allows.
pub fn run(suite: &Path, name: &str, options: &Options) -> Result<(), Failure> {
    let read = |path: &Path| read_source(path).map_err(|error| error.to_string());
    let path = suite.join("test").join(name);
    let source = read(&path)?;
    let metadata = Metadata::of(&source);
    let mut case = Case {
        script: path.to_string_lossy().into_owned(),
        flags: metadata.words("flags"),
        negative: metadata.negative(),
        harness: Vec::new(),
    };
    // A test that must not parse runs nothing, so it can do without the harness.
    if !case.has("raw") && case.negative.is_none_or(|negative| negative.phase != "parse") {
        let done = case.has("async").then_some("doneprintHandle.js");
        let files = ["assert.js", "sta.js"].into_iter().chain(done);
        for file in files.chain(metadata.words("includes")) {
            case.harness.push((file, read(&suite.join("harness").join(file))?));
        }
    }
    if !case.has("onlyStrict") {
        case.run(&source, options)?;
    }
    if !["noStrict", "raw", "module"].into_iter().any(|flag| case.has(flag)) {
        // On the first line, so that the others keep their numbers.
        let strict = format!("\"use strict\";{source}");
        case.run(&strict, options).map_err(|failure| format!("in strict mode: {failure}"))?;
    }
    Ok(())
}

impl Case<'_> {
    fn has(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    fn run(&self, source: &str, options: &Options) -> Result<(), Failure> {
        let printed = Printed::default();
        let mut options = options.clone();
        options.cannot_block = self.has("CanBlockIsFalse");
        let mut engine = Engine::new(options, printed.clone());
        for (name, text) in &self.harness {
            engine.run(name, text).map_err(|error| error.to_string())?;
        }
        let run = if self.has("module") { Engine::run_module } else { Engine::run };
        let ending = run(&mut engine, &self.script, source);
        match (ending, self.negative) {
            (Err(error), Some(negative)) if negative.accepts(&error, &self.script) => Ok(()),
            (Err(error), _) => Err(error.to_string().replace(&format!("{}:", self.script), "")),
            (Ok(()), Some(Negative { phase, class })) => {
                Err(format!("expected a {class} in the {phase} phase"))
            }
            (Ok(()), None) if self.has("async") => async_result(&printed.0.borrow()),
            (Ok(()), None) => Ok(()),
        }
    }
}

fn async_result(printed: &[String]) -> Result<(), Failure> {
    match printed.iter().find_map(|line| line.strip_prefix(ASYNC_FAILURE)) {
        Some(failure) => Err(failure.to_owned()),
        None if printed.iter().any(|line| line == ASYNC_SUCCESS) => Ok(()),
        None => Err("the test never called $DONE".to_owned()),
    }
}
