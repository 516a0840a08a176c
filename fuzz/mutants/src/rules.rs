//! Scores `verify-rules` on the mutants of the phases that rewrite operations on values.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use crate::ground_truth::GroundTruth;
use crate::mutant::Mutant;
use crate::parts;
use crate::process::Runner;
use crate::protocol::{Outcome, Reply, Request};
use crate::work::Work;

/// A table. Most mutants are harmless, and pass at the full price. So either all get the quick form,
/// or only the harmful ones get the full one.
pub fn score(work: &Work, is_full: bool) -> Result<String> {
    let (catalog, truth, runner) = (work.built_catalog()?, GroundTruth::read()?, work.runner());
    let is_harmful =
        |it: &Mutant| truth.harmful.contains_key(&it.id) || truth.trivial.contains(&it.id);
    let chosen = catalog.mutants.iter().filter(|it| !is_full || is_harmful(it));
    let chosen =
        Vec::from_iter(chosen.filter_map(|it| Some((parts::phase_on_values(&it.file)?, it))));
    let is_caught = |mutant: &Mutant, is_quick| {
        let request = Request::VerifyRules { slot: mutant.slot, is_quick };
        let reply = Runner::new(&runner, Some(mutant.slot)).ask(&request)?;
        // A typer's rule that panics takes the runner with it.
        anyhow::Ok(!matches!(reply, Ok(Reply::Tried(Outcome::Survived))))
    };
    let results = chosen.par_iter().with_max_len(1).map(|&(phase, mutant)| {
        let is_harmful = is_harmful(mutant);
        Ok((phase, is_harmful, is_caught(mutant, true)? || (is_full && is_caught(mutant, false)?)))
    });
    let mut counts = BTreeMap::<_, [[u32; 2]; 2]>::new();
    for (phase, is_harmful, is_caught) in results.collect::<Result<Vec<_>>>()? {
        for name in [phase, "~all"] {
            let [caught, all] = &mut counts.entry(name).or_default()[usize::from(!is_harmful)];
            (*caught, *all) = (*caught + u32::from(is_caught), *all + 1);
        }
    }
    let row = |(name, counts): (&&str, &[[u32; 2]; 2])| {
        let [harmful, others] = counts.map(|[caught, all]| format!("{caught} of {all}"));
        format!("{:<22}{harmful:>22}{others:>22}\n", name.trim_start_matches('~'))
    };
    let header = format!("{:<22}{:>22}{:>22}\n", "caught", "known to be harmful", "others");
    Ok(header + &String::from_iter(counts.iter().map(row)))
}
