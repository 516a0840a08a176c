//! The program at one place in a campaign: a new one, or a mutant of the corpus.

use std::path::Path;

use birdstrike_generator::internal::{Mutator, Recipe, module_by_recipe, program_by_recipe};
use birdstrike_generator::program_seed;
use birdstrike_oracle::internal::fingerprint;
use birdstrike_oracle::{EngineKind, Limits, Prelude, Settings, Subject, Worker, WorkerError};
use serde::{Deserialize, Serialize};

use crate::parents::{Entry, Parents};
use crate::{Error, Stream, atomic, layout, run_on, storage};

/// The share of mutants of the user's files, if there are any. A generated program is a parent only
/// for a focus or an outside subject. In our engine its mutants find no more than new programs do;
/// docs/mutants.md has the measure.
const GIVEN_PERCENT: u64 = 50;
/// Of the new programs, the share of modules.
const MODULE_PERCENT: u64 = 6;

/// Starts the ancestor of a line that began with a generated program.
const GENERATED: &str = "gen --seed ";

/// Where a program came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Origin {
    Generated {
        /// For `birdstrike gen --seed`. It is text because JSON readers round big numbers.
        program_seed: String,
    },
    Module {
        /// For `birdstrike gen --module --seed`.
        module_seed: String,
    },
    Mutant {
        /// Its parent in the campaign's folder, for as long as the corpus keeps that.
        mutant_of: String,
        /// The user's file or the generated program that its line began with.
        ancestor: String,
    },
}

impl Origin {
    pub(crate) fn ancestor(&self) -> String {
        match self {
            Origin::Generated { program_seed } => format!("{GENERATED}{program_seed}"),
            Origin::Module { module_seed } => format!("{GENERATED}{module_seed} --module"),
            Origin::Mutant { ancestor, .. } => ancestor.clone(),
        }
    }
}

pub(crate) struct Program {
    pub source: String,
    pub origin: Origin,
    pub prelude: Option<Prelude>,
    /// Its parent is one that reached the focus.
    pub is_aimed: bool,
    /// Of its parent.
    expected_steps: Option<u64>,
}

/// The random choices at one place, which are independent of each other.
enum Draw {
    IsOfGiven,
    Parent,
    Donors,
    Donor,
    IsAimed,
    IsModule,
    IsGuided,
}

impl Draw {
    fn at(self, place: Stream) -> u64 {
        program_seed(place.program_seed(), self as u64)
    }
}

/// What a mutant is made from.
pub(crate) struct Parentage<'a> {
    parent: &'a Entry,
    donor: &'a Entry,
    is_aimed: bool,
}

impl<'a> Parentage<'a> {
    /// `None` if the program at this place is a new one.
    pub fn at(place: Stream, parents: &'a Parents) -> Option<Self> {
        let draw = |purpose: Draw| purpose.at(place);
        let is_aimed = draw(Draw::IsAimed) % 100 < parents.focused_percent;
        let list = if is_aimed {
            &parents.focused
        } else if !parents.given.is_empty() && draw(Draw::IsOfGiven) % 100 < GIVEN_PERCENT {
            &parents.given
        } else if draw(Draw::IsGuided) % 100 < parents.guided_percent {
            &parents.members
        } else {
            return None;
        };
        let parent = pick(list, draw(Draw::Parent))?;
        let donors = if draw(Draw::Donors) % 2 == 0 { &parents.given } else { &parents.members };
        let donor = pick(donors, draw(Draw::Donor))
            .or_else(|| pick(list, draw(Draw::Donor)))
            .unwrap_or(parent);
        Some(Parentage { parent, donor, is_aimed })
    }
}

impl Program {
    pub fn generate(place: Stream, recipe: Recipe, subject: &Subject) -> Program {
        let seed = place.program_seed();
        let runs_modules = !matches!(subject, Subject::Outside(_));
        let (source, origin) = if runs_modules && Draw::IsModule.at(place) % 100 < MODULE_PERCENT {
            (module_by_recipe(seed, recipe), Origin::Module { module_seed: seed.to_string() })
        } else {
            (program_by_recipe(seed, recipe), Origin::Generated { program_seed: seed.to_string() })
        };
        Program { source, origin, prelude: None, is_aimed: false, expected_steps: None }
    }

    pub fn mutate(
        place: Stream,
        Parentage { parent, donor, is_aimed }: Parentage,
        recipe: Recipe,
        worker: &mut Worker,
    ) -> Result<Program, WorkerError> {
        // No planted fault is on, since guidance must not learn of it.
        let mut settings = Settings::default();
        settings.limits = Limits::for_generated_programs();
        settings.prelude = parent.prelude.clone();
        let mut failure = None;
        let interpret = |probed: &str| {
            let run = worker.run_once(EngineKind::Birdstrike, probed, &settings);
            run.map(|it| it.prints).map_err(|error| failure = Some(error)).unwrap_or_default()
        };
        let mut mutator = Mutator::new(place.program_seed(), recipe);
        let source = mutator.mutate(&parent.source, &donor.source, interpret);
        failure.map_or(Ok(()), Err)?;
        let is_a_users = !parent.ancestor.starts_with(GENERATED);
        Ok(Program {
            source: if is_a_users { run_on::guard_statements(source) } else { source },
            prelude: parent.prelude.clone(),
            is_aimed,
            origin: Origin::Mutant {
                mutant_of: format!("{}/{}", layout::CORPUS, parent.file),
                ancestor: parent.ancestor.clone(),
            },
            expected_steps: Some(parent.steps),
        })
    }

    pub fn is_module(&self) -> bool {
        matches!(self.origin, Origin::Module { .. })
    }

    /// The file is named after its text, so that it replaces none with another.
    pub fn save_in(&self, folder: &Path) -> Result<(), Error> {
        let extension = if self.is_module() { "mjs" } else { "js" };
        let path = folder.join(format!("{:016x}.{extension}", fingerprint(&self.source)));
        storage::create_folder(folder)?;
        if path.symlink_metadata().is_ok() {
            return Ok(());
        }
        atomic::write_unsynced(&path, &self.source).map_err(Error::at(&path))
    }

    /// A mutant that takes far longer than its parent has most likely lost its way out of a loop.
    pub fn limits(&self, mut limits: Limits) -> Limits {
        if let Some(steps) = self.expected_steps {
            limits.max_steps =
                limits.max_steps.min(steps.saturating_mul(20).saturating_add(20_000));
        }
        limits
    }
}

fn pick(entries: &[Entry], random: u64) -> Option<&Entry> {
    entries.get(random.checked_rem(entries.len() as u64)? as usize)
}
