//! Runs programs in outside shells, from inside a worker process.

use std::io;
use std::ops::ControlFlow;
use std::process::Command;

use birdstrike_engine::specifier;

use super::bare;
use super::coverage::{EdgeMap, SeenEdges};
use super::progress::Progress;
use super::reprl::Reprl;
use super::script::{Delivery, Instrumenter, driver};
use super::server::{Piped, Server};
use crate::observation::{Ending, Observation, UNKNOWN_CLASS};
use crate::observe::{Manner, Request};
use crate::settings::Profile;

/// Shells keep a little of each program.
const PROGRAMS_PER_PROCESS: u32 = 300;
/// Enough for a subject's sets of flags, its tiers and some jurors. Drawn flags do not come again.
const MAX_PROCESSES: usize = 10;

/// The shells that stay alive between programs, the one that was used last at the end.
#[derive(Default)]
pub(crate) struct Shells {
    alive: Vec<Shell>,
    seen_edges: SeenEdges,
}

struct Shell {
    command_line: Vec<String>,
    server: Box<dyn Server>,
    edges: Option<EdgeMap>,
    programs: u32,
}

impl Shells {
    /// Fails if the shell cannot be started, which says nothing about the program.
    pub fn observe(&mut self, request: &Request) -> Result<Observation, String> {
        let (profile, setup) = request.shell.as_ref().expect("the request is for a shell");
        let delivery = Delivery::of(profile, request.manner);
        self.try_to_observe(&Instrumenter { profile, setup, request, delivery })
            .map_err(|error| format!("cannot run `{}`: {error}", profile.command[0]))
    }

    fn try_to_observe(&mut self, job: &Instrumenter) -> io::Result<Observation> {
        let Instrumenter { profile, setup, request, delivery } = *job;
        if request.manner == Manner::Bare {
            let command = bare::command(&profile.command, &setup.words());
            let place = request.module.as_deref().expect("a bare run has a place");
            return bare::run(command, &request.source, place.as_ref(), request.limits);
        }
        // A profile's realm has no loader, so it would fail the one import that a script may make.
        let mut texts = request.prelude.as_deref().into_iter().chain([&*request.source]);
        if request.module.is_some() || texts.any(|text| text.contains(specifier::DATA_URL)) {
            return Ok(Observation::new(Vec::new(), Ending::Unsupported("modules".into())));
        }
        let mut seen = self.run(job, &job.text())?;
        if delivery.is_one_script()
            && matches!(&seen.ending, Ending::Uncaught { class, .. } if class == UNKNOWN_CLASS)
        {
            let second = self.run(job, &job.text_that_catches())?;
            if second.prints == seen.prints && matches!(second.ending, Ending::Uncaught { .. }) {
                seen.ending = second.ending;
            }
        }
        Ok(seen)
    }

    fn run(&mut self, job: &Instrumenter, text: &str) -> io::Result<Observation> {
        let Instrumenter { profile, setup, request, delivery } = *job;
        let flags = setup.words();
        let command_line = bare::command_line(&profile.command, &flags);
        let is_served = matches!(delivery, Delivery::Realm | Delivery::Reprl);
        let index = self.alive.iter().position(|it| is_served && it.command_line == command_line);
        let kept = index.map(|index| self.alive.remove(index));
        let mut shell = match kept.filter(|_| request.manner != Manner::Fresh) {
            Some(shell) => shell,
            None => {
                let mut command = bare::command(&profile.command, &flags);
                let edges =
                    profile.coverage.then(|| EdgeMap::for_shell(&mut command)).transpose()?;
                let server = start(profile, delivery, command, text)?;
                Shell { command_line, server, edges, programs: 0 }
            }
        };
        if delivery == Delivery::Reprl {
            // The shell has greeted us, so it has opened its map.
            shell.edges.iter_mut().for_each(EdgeMap::forget_name);
        }

        let mut progress = Progress::default();
        let outcome = shell.server.run(text, request.limits, &mut |line| {
            progress.read(line);
            if progress.has_quit() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let mut seen = progress.finish(outcome);
        if let Some(edges) = &mut shell.edges {
            edges.forget_name();
            let bits = edges.take()?;
            if request.manner == Manner::Guiding {
                seen.activity.new_edges = self.seen_edges.add(&bits);
            }
        }
        shell.programs += 1;
        if shell.server.is_alive() && shell.programs < PROGRAMS_PER_PROCESS {
            self.alive.drain(..(self.alive.len() + 1).saturating_sub(MAX_PROCESSES));
            self.alive.push(shell);
        }
        Ok(seen)
    }
}

fn start(
    profile: &Profile,
    delivery: Delivery,
    mut command: Command,
    text: &str,
) -> io::Result<Box<dyn Server>> {
    Ok(match (delivery, &profile.realms) {
        (Delivery::Reprl, _) => {
            command.args(profile.reprl.iter().flatten());
            Box::new(Reprl::start(command)?)
        }
        (Delivery::Realm, Some(realms)) => Box::new(Piped::start(command, &driver(realms), true)?),
        _ => Box::new(Piped::start(command, text, false)?),
    })
}
