//! What `run` and `dump` give a program besides the standard library.

use birdstrike_engine::compilation::ValueTrace;
use birdstrike_engine::{Engine, Error, Host, Options};
use birdstrike_oracle::internal::{MissingMode, Parts, Script, missing_mode};

use crate::input::MODULE_ADVICE;

/// Each engine's shell has its own, which use the real clock and the real collector.
const OWN_FUNCTIONS: &str = "gc performance quit";

/// `scripts`, after the host's if they need it.
pub fn with_host(scripts: Vec<Script>) -> Vec<Script> {
    let parts = Parts::mentioned_in(scripts.iter().map(|script| &*script.text));
    let reaches_others = |script: &Script| script.is_module || script.text.contains("load(");
    let parts =
        if scripts.iter().any(reaches_others) { parts.with_console_and_shell() } else { parts };
    parts.without_hooks().script(OWN_FUNCTIONS).into_iter().chain(scripts).collect()
}

/// Runs the result of [`with_host`] in Birdstrike's engine, up to the first script that fails.
pub fn run(
    mut options: Options,
    host: impl Host + 'static,
    scripts: &[Script],
    trace: Option<ValueTrace>,
) -> (Engine, Result<(), Failure>) {
    options.shell = true;
    options.host_object =
        scripts.first().is_some_and(|it| it.name == birdstrike_engine::HOST_SCRIPT);
    let has_natives = options.allow_natives_syntax;
    let mut engine = Engine::new(options, host);
    engine.replace_value_trace(trace);
    let outcome = scripts.iter().try_for_each(|script| {
        script.run_in(&mut engine).map_err(|error| {
            let advice = match matches!(error, Error::Syntax { .. })
                .then(|| missing_mode(&script.text, script.is_module))
                .flatten()
            {
                Some(MissingMode::Natives) if has_natives => "",
                Some(MissingMode::Natives) => "; it has natives, so give --allow-natives-syntax",
                Some(MissingMode::Module) => MODULE_ADVICE,
                None => "",
            };
            Failure { message: format!("{error}{advice}"), error }
        })
    });
    (engine, outcome)
}

pub struct Failure {
    pub error: Error,
    /// The error, with the flag that would cure it.
    pub message: String,
}
