//! Tries a profile on small programs, so that a broken one is explained before any verdict.

use std::sync::Arc;

use super::Runner;
use crate::observation::{Ending, Role, Run};
use crate::settings::{Limits, Profile, Settings, Subject};
use crate::text::printable;
use crate::workers::{Worker, WorkerError};

/// What each program tries, its text, what it prints, and whether it throws.
const PROGRAMS: [(&str, &str, &str, bool); 4] = [
    ("printing", "print(6 * 7, 'a');", "42 a", false),
    (
        "a hot function",
        "function f(a) { var b = a; b++; b++; return b; }\n\
         for (var i = 0, sum = 0; i < 20; i++) sum += f(i);\nprint(sum);",
        "230",
        false,
    ),
    (
        "reaching optimized code",
        "function f() { return $birdstrike.isOptimized; }\n\
         for (var i = 0, seen = false; i < 2000 && !seen; i++) seen = f() === true;\nprint(seen);",
        "true",
        false,
    ),
    ("an uncaught error in strict code", "'use strict'; print(1); undeclared = 2;", "1", true),
];

impl Worker {
    /// Fails with [`WorkerError::Profile`] if the subject or a juror is an outside engine that does
    /// not work.
    pub fn try_shells(&mut self, settings: &Settings) -> Result<(), WorkerError> {
        if let Subject::Outside(profile) = &settings.subject {
            self.try_shell(profile, profile.optimized.len())?;
        }
        settings.jurors.iter().try_for_each(|profile| self.try_shell(profile, 0))
    }

    fn try_shell(&mut self, profile: &Arc<Profile>, last_set: usize) -> Result<(), WorkerError> {
        let limits = Limits { max_memory: 64 << 20, ..Limits::default() };
        let settings = Settings { limits, ..Settings::default() };
        for set in 0..=last_set {
            for (what, source, prints, throws) in PROGRAMS {
                let model = Run::of_shell(profile, set, Role::Subject);
                let seen = self.run(&model, &settings, source)?.observation;
                let problem = match &seen.ending {
                    Ending::Unsupported(problem) => problem.clone(),
                    Ending::Syntax(message) => format!("the harness did not run: {message}"),
                    Ending::Finished if throws => "it finished, and should have thrown".to_owned(),
                    Ending::Uncaught { .. } if !throws => seen.ending.to_string(),
                    ending if !ending.is_conclusive() => ending.to_string(),
                    _ if seen.prints != [prints] => {
                        format!("it printed {:?}, and not {prints}", seen.prints)
                    }
                    _ => continue,
                };
                let command = [&profile.command, profile.flags(set)].concat().join(" ");
                return Err(WorkerError::Profile(printable(&format!(
                    "{} does not work. `{command} FILE` failed at {what}: {problem}",
                    profile.origin()
                ))));
            }
        }
        Ok(())
    }
}
