//! What boa and QuickJS are both given.

use std::path::{Path, PathBuf};

use super::transcript::Transcript;
use super::{Request, birdstrike, boa, quickjs};
use crate::files::{read_named_source, read_source};
use crate::observation::{Ending, Limit, Observation};
use crate::settings::EngineKind;

/// The error classes that an observation tells apart.
pub(super) const ERROR_CLASSES: [&str; 8] = [
    "Error",
    "AggregateError",
    "EvalError",
    "RangeError",
    "ReferenceError",
    "SyntaxError",
    "TypeError",
    "URIError",
];

/// How a module ends if it still waits when no job is left.
pub(crate) fn unsettled_module() -> Ending {
    Ending::Uncaught { class: "Error".into(), message: "A top-level await never ended".into() }
}

/// How a run ends with this error, which `size_limits` may show to be a bound of the juror's own.
pub(super) fn uncaught(class: &str, message: String, size_limits: &[&str]) -> Ending {
    let is_limit = ["RangeError", "SyntaxError", "TypeError"].contains(&class)
        && is_about(&message, size_limits);
    if is_limit {
        Ending::Limit(Limit::Size)
    } else {
        Ending::Uncaught { class: class.to_owned(), message }
    }
}

pub(super) fn is_about(message: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| message.contains(phrase))
}

/// The surroundings of a run.
pub struct Session {
    pub print: Box<dyn Fn(&str)>,
    /// A budget in steps of Birdstrike's engine, which a juror turns into plenty of its own.
    pub max_steps: Option<u64>,
    pub access: Access,
}

/// What a program can reach outside itself.
#[derive(Clone, PartialEq, Eq)]
pub enum Access {
    Nothing,
    /// It may import the files under this folder.
    Imports(PathBuf),
    /// Any file, and the real clock.
    Shell,
}

impl Access {
    pub(super) fn read_import(&self, path: &Path) -> Result<String, String> {
        if let Some(text) = birdstrike_engine::specifier::inline_text(path) {
            return Ok(text);
        }
        match self {
            Access::Nothing => Err("This code cannot import".to_owned()),
            Access::Imports(root) => read_named_source(root, path),
            Access::Shell => read_source(path).map_err(|error| error.to_string()),
        }
    }
}

/// Runs any embedded engine. Needs the stack of a thread from [`super::spawn`].
pub(crate) fn observe(request: Request, transcript: Transcript) -> Observation {
    let run = match request.engine {
        EngineKind::Birdstrike => return birdstrike::observe(&request, transcript),
        EngineKind::Boa => boa::run,
        EngineKind::QuickJs => quickjs::run,
        EngineKind::Outside => unreachable!("an outside engine has a process of its own"),
    };
    let recorder = transcript.clone();
    let session = Session {
        print: Box::new(move |text| recorder.record(text)),
        max_steps: Some(request.limits.max_steps),
        access: request
            .import_root
            .as_ref()
            .map_or(Access::Nothing, |it| Access::Imports(it.into())),
    };
    let scripts = request.scripts();
    let own = scripts.prelude.into_iter().chain([scripts.program]).map(|it| it.script);
    let seen = run(&Vec::from_iter(scripts.host.script("").into_iter().chain(own)), session);
    Observation { prints: transcript.take(), ..seen }
}

/// Whether `scripts` start with the host's, which needs the global `$host`.
pub(super) fn needs_host(scripts: &[super::Script]) -> bool {
    scripts.first().is_some_and(|script| script.name == birdstrike_engine::HOST_SCRIPT)
}

#[cfg(test)]
mod tests {
    use birdstrike_engine::RandomSequence;

    use super::*;
    use crate::observation::Run;
    use crate::observe::spawn;
    use crate::settings::{Limits, Settings};

    /// Checks what both jurors print for `source`, and the kind of their ending.
    #[track_caller]
    fn check(source: &str, prints: &[&str], ending: &str) {
        for engine in [EngineKind::Boa, EngineKind::QuickJs] {
            let request = Request {
                limits: Limits { max_steps: 20_000, ..Limits::default() },
                ..Request::new(&Run::of(engine), &Settings::default(), source)
            };
            let seen = spawn(engine, || observe(request, Transcript::default()));
            let seen = seen.unwrap().join().unwrap();
            assert_eq!(seen.ending.kind(), ending, "{engine}: {}", seen.ending);
            assert_eq!(seen.prints, prints, "{engine}");
        }
    }

    #[test]
    fn jurors_get_our_print_clock_and_randomness() {
        check("print(1, 'a\\ud800b', [2]); console.log()", &["1 a\u{fffd}b 2", ""], "finished");
        check("print(Symbol())", &[], "uncaught TypeError");
        let clock =
            "print(Date.now(), new Date().toISOString(), +new Date(5), new Date instanceof Date)";
        check(clock, &["1577836800000 2020-01-01T00:00:00.000Z 5 true"], "finished");
        check("print(Math.random())", &[&RandomSequence::default().draw().to_string()], "finished");
        check("Promise.resolve(2).then(print); sloppy = print(1)", &["1", "2"], "finished");
        check("print(typeof read, typeof atob)", &["undefined undefined"], "finished");
    }

    #[test]
    fn squaring_converts_its_operand_once() {
        check("var x = { valueOf() { print('once'); return 3 } }; x ** 2", &["once"], "finished");
    }

    #[test]
    fn an_ending_has_the_nearest_standard_class() {
        check(
            "class E extends RangeError {}; RangeError = 0; throw new E",
            &[],
            "uncaught RangeError",
        );
        check("throw { get message() { print('late') } }", &[], "uncaught object");
        check("throw Object.create(TypeError.prototype)", &[], "uncaught object");
        check("throw 1.5", &[], "uncaught number");
        check("eval('(')", &[], "uncaught SyntaxError");
        check("print(1); (", &[], "syntax error");
    }

    #[test]
    fn scripts_cannot_catch_the_budget() {
        let steps = "reached the step limit (--max-steps)";
        check("try { for (;;); } finally { print('caught') }", &[], steps);
        check("(function f() { f() })()", &[], "reached the limit of its call stack");
        check("function f(n) { return n && 1 + f(n - 1) } print(f(10000))", &["10000"], "finished");
    }

    #[test]
    fn long_output_ends_in_a_hash() {
        let transcript = Transcript::default();
        let mut tails = ["a", "b"].map(|last| {
            (0..3).for_each(|_| transcript.record(&"x".repeat(400_000)));
            transcript.record(last);
            assert_eq!(transcript.position_after(4), 2);
            transcript.take()
        });
        assert_eq!(tails[0].len(), 3);
        assert_ne!(tails[0].pop(), tails[1].pop());
    }
}
