//! Scores a folder of programs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use crate::ground_truth::GroundTruth;
use crate::hunt::Fate;
use crate::mutant::{CRATES, Half, Mutant};
use crate::protocol::Kind;
use crate::survey::{Survey, programs_in};
use crate::work::Work;

/// Most other mutants are harmless and use up their cap, so theirs decides the cost.
#[derive(clap::Args)]
pub struct Caps {
    /// The cap on the runs of a mutant that is known to be harmful
    #[arg(long, value_name = "RUNS", default_value_t = 1000)]
    cap: usize,
    /// The cap for the other mutants; with 0 they are left out, which is much quicker
    #[arg(long, value_name = "RUNS", default_value_t = 40)]
    other_cap: usize,
}

struct Scored {
    mutant: Mutant,
    /// The program that shows it to be harmful.
    witness: Option<String>,
    fate: Fate,
}

pub struct Score {
    scored: Vec<Scored>,
    includes_others: bool,
}

pub fn score(work: &Work, folder: &Path, caps: &Caps) -> Result<Score> {
    let truth = GroundTruth::read()?;
    let catalog = work.built_catalog()?;
    if truth.fingerprint != catalog.fingerprint {
        eprintln!("the ground truth is that of an earlier engine; `harmful` renews it");
    }
    eprintln!("harmful by: {}", truth.suites.join(", "));
    let cap =
        |it: &Mutant| if truth.harmful.contains_key(&it.id) { caps.cap } else { caps.other_cap };
    let is_scored = |it: &&Mutant| !truth.trivial.contains(&it.id) && cap(it) > 0;
    let mutants = Vec::from_iter(catalog.mutants.iter().filter(is_scored));
    let survey = Survey::take(work, programs_in(folder, &Kind::Generated)?, &mutants)?;
    let scored = mutants.par_iter().with_max_len(1).map(|&mutant| {
        let fate = survey.hunt(mutant, cap(mutant), |_| true)?;
        Ok(Scored { mutant: mutant.clone(), witness: truth.harmful.get(&mutant.id).cloned(), fate })
    });
    Ok(Score { scored: scored.collect::<Result<_>>()?, includes_others: caps.other_cap > 0 })
}

fn share<'a>(scored: impl Iterator<Item = &'a Scored>) -> String {
    let (killed, all) =
        scored.fold((0, 0), |(killed, all), it| (killed + u32::from(it.fate.is_killed()), all + 1));
    match all {
        0 => "none".into(),
        _ => format!("{killed} of {all} ({:.1}%)", 100.0 * f64::from(killed) / f64::from(all)),
    }
}

impl Score {
    fn half(&self, half: Half) -> impl Iterator<Item = &Scored> + Clone {
        self.scored.iter().filter(move |it| it.mutant.half() == half)
    }

    /// One line for each survivor of the study half that is known to be harmful.
    pub fn survivors(&self) -> String {
        let line = |it: &Scored| {
            let why = match it.fate {
                Fate::Killed { .. } => return None,
                Fate::NotInfecting => "changed no value".into(),
                Fate::Unnoticed(runs) => format!("went unnoticed in all {runs} infected runs"),
                Fate::Capped(runs) => format!("reached the cap, of {runs} infected runs"),
                Fate::Stalled => "kept the interpreter from ending".into(),
            };
            Some(format!("{}  [{why}; harmful by {}]\n", it.mutant, it.witness.as_ref()?))
        };
        self.half(Half::Study).filter_map(line).collect()
    }

    fn row<'a>(
        &self,
        f: &mut fmt::Formatter<'_>,
        name: &str,
        scored: impl Iterator<Item = &'a Scored> + Clone,
    ) -> fmt::Result {
        let harmful = share(scored.clone().filter(|it| it.witness.is_some()));
        let all = if self.includes_others { share(scored) } else { "not run".into() };
        writeln!(f, "{name:<16}{harmful:>22}{all:>24}")
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<16}{:>22}{:>24}", "killed", "known to be harmful", "all mutants")?;
        let unread = self.half(Half::Unread);
        for name in CRATES.map(|it| it.name) {
            self.row(f, name, unread.clone().filter(|it| it.mutant.crate_name == name))?;
        }
        self.row(f, "the unread half", unread.clone())?;
        self.row(f, "the study half", self.half(Half::Study))?;

        let mut fates = BTreeMap::<_, usize>::new();
        for scored in unread.filter(|it| it.witness.is_some()) {
            let fate = match scored.fate {
                Fate::Killed { by, .. } => format!("killed: {by:?}"),
                Fate::NotInfecting => "survived: changed no value".into(),
                Fate::Unnoticed(_) => "survived: went unnoticed".into(),
                Fate::Capped(_) => "survived: reached the cap".into(),
                Fate::Stalled => "survived: kept the interpreter from ending".into(),
            };
            *fates.entry(fate).or_default() += 1;
        }
        writeln!(f, "\nthe harmful of the unread half")?;
        fates.iter().try_for_each(|(fate, count)| writeln!(f, "{count:>6} {fate}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutant::Id;
    use crate::protocol::Kill;

    const KILLED: Fate = Fate::Killed { by: Kill::Crash, program: 0 };

    fn scored(half: Half, change: &str, is_harmful: bool, fate: Fate) -> Scored {
        let mutant = |index| Mutant {
            id: Id(0),
            slot: 0,
            crate_name: "jit".into(),
            file: "engine/jit/src/lib.rs".into(),
            line: 1,
            function: format!("f{index}"),
            change: change.into(),
        };
        let mutant = (0..99).map(mutant).find(|it| it.half() == half).unwrap();
        Scored { mutant, witness: is_harmful.then(|| "a test".into()), fate }
    }

    #[test]
    fn the_unread_half_is_counted_and_never_listed() {
        let scored = vec![
            scored(Half::Unread, "secret", true, KILLED),
            scored(Half::Unread, "secret", true, Fate::Stalled),
            scored(Half::Unread, "secret", false, KILLED),
            scored(Half::Study, "missed", true, Fate::NotInfecting),
            scored(Half::Study, "found", true, KILLED),
            scored(Half::Study, "harmless", false, Fate::Capped(9)),
        ];
        let score = Score { scored, includes_others: true };
        let (table, survivors) = (score.to_string(), score.survivors());
        let row = table.lines().find(|line| line.starts_with("jit")).unwrap();
        let row = Vec::from_iter(row.split_whitespace()).join(" ");
        assert_eq!(row, "jit 1 of 2 (50.0%) 2 of 3 (66.7%)");
        assert!(survivors.lines().count() == 1 && survivors.contains("missed"), "{survivors}");
        assert!(!table.contains("secret"));
    }
}
