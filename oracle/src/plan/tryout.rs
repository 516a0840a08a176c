//! Tries a profile on small programs, so that a broken one is explained before any verdict.

use std::sync::Arc;

use crate::observation::{Ending, Run};
use crate::observe::{Manner, Request};
use crate::outside::command_line;
use crate::settings::{Limits, Profile, Settings, Setup};
use crate::text::printable;
use crate::workers::{Worker, WorkerError};

struct Trial {
    what: &'static str,
    source: &'static str,
    prints: &'static str,
    throws: bool,
}

const PRINTING: Trial =
    Trial { what: "printing", source: "print(6 * 7, 'a %');", prints: "42 a %", throws: false };
const HOT_FUNCTION: Trial = Trial {
    what: "a hot function",
    source: "function f(a) { var b = a; b++; b++; return b; }\n\
             for (var i = 0, sum = 0; i < 2000; i++) sum += f(i);\nprint(sum);",
    prints: "2003000",
    throws: false,
};
/// The same under `is_optimized`, which has to come true.
const REACHING: Trial = Trial { what: "reaching optimized code", ..HOT_FUNCTION };
const GLOBAL_SCOPE: Trial = Trial {
    what: "running a file as a global script, which `script` or `realms` can mend",
    source: "var x = 1; print(this.x);",
    prints: "1",
    throws: false,
};
const REJECTING: Trial = Trial {
    what: "an unhandled rejection",
    source: "if (typeof Promise === 'function') Promise.reject(0); print(1);",
    prints: "1",
    throws: false,
};
const THROWING: Trial = Trial {
    what: "an uncaught error",
    source: "'use strict'; print(1); null.a;",
    prints: "1",
    throws: true,
};

impl Worker {
    /// Fails with [`WorkerError::Profile`] if the subject or a juror is an outside engine that does
    /// not work.
    pub fn try_shells(&mut self, settings: &Settings) -> Result<(), WorkerError> {
        for profile in settings.profiles() {
            for trial in [PRINTING, GLOBAL_SCOPE, REJECTING, THROWING] {
                self.try_shell(profile, profile.reference_setup(), &trial)?;
            }
        }
        let Some(profile) = settings.subject.profile() else { return Ok(()) };
        for setup in profile.optimized_setups() {
            let reaching = profile.is_optimized.is_some().then_some(REACHING);
            for trial in [PRINTING, HOT_FUNCTION].into_iter().chain(reaching) {
                self.try_shell(profile, setup.clone(), &trial)?;
            }
        }
        Ok(())
    }

    /// The least of that, for shells that have worked before.
    pub(crate) fn try_shells_again(&mut self, settings: &Settings) -> Result<(), WorkerError> {
        settings.profiles().try_for_each(|it| self.try_shell(it, it.reference_setup(), &PRINTING))
    }

    fn try_shell(
        &mut self,
        profile: &Arc<Profile>,
        setup: Setup,
        trial: &Trial,
    ) -> Result<(), WorkerError> {
        let &Trial { what, source, prints, throws } = trial;
        let command = command_line(&profile.command, &setup.words()).join(" ");
        let limits = Limits { max_memory: 64 << 20, ..Limits::default() };
        let settings = Settings { limits, ..Settings::default() };
        let mut request = Request::new(&Run::of_shell(profile, setup), &settings, source);
        let measures = what == REACHING.what;
        if measures {
            request.manner = Manner::MeasuringTiers;
        }
        let seen = self.observe(request)?;
        let problem = match &seen.ending {
            Ending::Unsupported(problem) => problem.clone(),
            Ending::Syntax(message) => format!("the harness did not run: {message}"),
            Ending::Finished if throws => "it finished, and should have thrown".to_owned(),
            Ending::Uncaught { .. } if !throws => seen.ending.to_string(),
            ending if !ending.is_conclusive() => ending.to_string(),
            _ if seen.prints != [prints] => {
                format!("it printed {:?}, and not {prints}", seen.prints)
            }
            _ if measures && seen.activity.tiers.is_empty() => {
                "`is_optimized` was never true".to_owned()
            }
            _ => return Ok(()),
        };
        Err(WorkerError::Profile(printable(&format!(
            "{} does not work. `{command} FILE` failed at {what}: {problem}",
            profile.origin()
        ))))
    }
}
