//! Works out which mutants are known to be harmful, suite by suite.

use std::fs;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use flate2::read::GzDecoder;
use rayon::prelude::*;

use crate::ground_truth::GroundTruth;
use crate::hunt::Fate;
use crate::mutant::Mutant;
use crate::protocol::{Kind, Program};
use crate::survey::{Survey, programs_in};
use crate::work::{Catalog, Work};

/// Programs of the first release's generator, each followed by a zero byte.
const SAMPLE: &[u8] = include_bytes!("../sample.gz");

/// "Any ten programs" kill a mutant if each of so many sets of ten from the sample does.
const SETS_OF_TEN: u32 = 3;

/// Suites that are no part of the project.
#[derive(clap::Args)]
pub struct OutsideSuites {
    /// The folder of test262, which holds `harness` and `test`
    #[arg(long, value_name = "DIR")]
    test262: Option<PathBuf>,
    /// A folder of V8's tests, which holds `mjsunit.js`
    #[arg(long, value_name = "DIR")]
    v8: Option<PathBuf>,
}

pub struct Suite {
    name: &'static str,
    programs: Vec<Program>,
    /// The cap on each mutant's runs. It is lower where runs are slow.
    cap: usize,
}

impl OutsideSuites {
    pub fn read(&self) -> Result<Vec<Suite>> {
        let mut suites = Vec::new();
        if let Some(folder) = &self.test262 {
            suites.push(Suite { name: "test262", programs: test262(folder, false)?, cap: 100 });
        }
        if let Some(folder) = &self.v8 {
            let harness = std::path::absolute(folder.join("mjsunit.js"))?;
            ensure!(harness.is_file(), "{} has no mjsunit.js", folder.display());
            let mut programs = programs_in(folder, &Kind::V8 { harness: harness.clone() })?;
            programs.retain(|it| it.path != harness);
            suites.push(Suite { name: "V8's tests", programs, cap: 20 });
        }
        if let Some(folder) = &self.test262 {
            suites.push(Suite {
                name: "test262 --eager",
                programs: test262(folder, true)?,
                cap: 20,
            });
        }
        Ok(suites)
    }
}

fn test262(folder: &Path, eager: bool) -> Result<Vec<Program>> {
    ensure!(folder.join("harness").is_dir(), "{} has no `harness` folder", folder.display());
    let kind = Kind::Test262 { suite: std::path::absolute(folder)?, eager };
    let mut tests = programs_in(&folder.join("test"), &kind)?;
    tests.retain(|it| !it.path.to_string_lossy().contains("_FIXTURE"));
    Ok(tests)
}

fn unpack_sample(work: &Work) -> Result<Vec<Program>> {
    let folder = work.0.join("sample");
    fs::create_dir_all(&folder)?;
    for (index, text) in read_to_string(GzDecoder::new(SAMPLE))?.split_terminator('\0').enumerate()
    {
        fs::write(folder.join(format!("{index:03}.js")), text)?;
    }
    programs_in(&folder, &Kind::Generated)
}

/// Stores what it knows after each suite, and skips those that this engine has been through.
pub fn work_out(work: &Work, catalog: &Catalog, outside: Vec<Suite>) -> Result<GroundTruth> {
    let sample = unpack_sample(work)?;
    let mut truth = match GroundTruth::read()? {
        truth if truth.fingerprint == catalog.fingerprint => truth,
        _ => with_trivial_mutants(work, catalog, &sample)?,
    };
    let written = |name| programs_in(&work.copy().join(name), &Kind::Written);
    let own = [
        Suite { name: "the corpus", programs: written("corpus")?, cap: 50 },
        Suite { name: "the snapshots", programs: written("snapshots")?, cap: 50 },
    ];
    // The sample's runs are the slowest, so it gets only the mutants that the others have left.
    let sample = Suite { name: "the stored sample", programs: sample, cap: 60 };
    for suite in own.into_iter().chain(outside).chain([sample]) {
        if !truth.suites.iter().any(|name| name == suite.name) {
            add_suite(work, catalog, suite, &mut truth)?;
            truth.store()?;
        }
    }
    Ok(truth)
}

fn with_trivial_mutants(work: &Work, catalog: &Catalog, sample: &[Program]) -> Result<GroundTruth> {
    eprintln!("sets of ten programs");
    let mutants = Vec::from_iter(&catalog.mutants);
    let survey = Survey::take(work, sample[..10 * SETS_OF_TEN as usize].to_vec(), &mutants)?;
    let if_trivial = |mutant: &&Mutant| {
        for set in 0..SETS_OF_TEN {
            if !survey.hunt(mutant, usize::MAX, |program| program / 10 == set)?.is_killed() {
                return Ok(None);
            }
        }
        Ok(Some(mutant.id))
    };
    let trivial = mutants.par_iter().map(if_trivial).collect::<Result<Vec<_>>>()?;
    let trivial = trivial.into_iter().flatten().collect();
    let truth = GroundTruth { fingerprint: catalog.fingerprint, trivial, ..Default::default() };
    eprintln!("  each set kills {} mutants, which are dropped", truth.trivial.len());
    truth.store()?;
    Ok(truth)
}

fn add_suite(work: &Work, catalog: &Catalog, suite: Suite, truth: &mut GroundTruth) -> Result<()> {
    eprintln!("{}", suite.name);
    let (start, known) = (Instant::now(), truth.harmful.len());
    let is_open =
        |it: &&Mutant| !truth.trivial.contains(&it.id) && !truth.harmful.contains_key(&it.id);
    let open = Vec::from_iter(catalog.mutants.iter().filter(is_open));
    let survey = Survey::take(work, suite.programs, &open)?;
    let fates = open.par_iter().map(|mutant| survey.hunt(mutant, suite.cap, |_| true));
    for (mutant, fate) in open.iter().zip(fates.collect::<Result<Vec<_>>>()?) {
        if let Fate::Killed { program, .. } = fate {
            let path = &survey.programs[program as usize].path;
            let mut tail = Vec::from_iter(path.iter().rev().take(3));
            tail.reverse();
            let witness = format!("{}: {}", suite.name, PathBuf::from_iter(tail).display());
            truth.harmful.insert(mutant.id, witness);
        }
    }
    truth.suites.push(suite.name.into());
    eprintln!("  {} more are harmful, after {:.0?}", truth.harmful.len() - known, start.elapsed());
    Ok(())
}
