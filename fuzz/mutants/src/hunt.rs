//! Which runs a mutant gets, and when to stop.

use anyhow::Result;

use crate::protocol::{Kill, Outcome};

/// A mutant that keeps the interpreter from ending so often is given up, since each time costs a
/// whole time limit.
const MAX_STALLS: usize = 3;

/// One run of one program. Run 0 is the interpreter's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunIndex {
    pub program: u32,
    pub run: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Killed {
        by: Kill,
        program: u32,
    },
    /// It changed no value in any run.
    NotInfecting,
    /// It changed values in so many runs, and all of them were tried.
    Unnoticed(usize),
    /// It changed values in so many runs, which is more than the cap.
    Capped(usize),
    Stalled,
}

impl Fate {
    pub fn is_killed(self) -> bool {
        matches!(self, Fate::Killed { .. })
    }
}

/// Tries the runs that a mutant infects, which are sorted, up to the first kill.
///
/// The interpreter's runs are cheap, so up to `cap` of them come first. Then come whole programs,
/// until `cap` more runs are made. `seed` shuffles the programs, since a suite's neighbours are alike.
pub fn hunt(
    infected: &[RunIndex],
    cap: usize,
    seed: u64,
    mut try_run: impl FnMut(RunIndex) -> Result<Outcome>,
) -> Result<Fate> {
    let mut programs = Vec::from_iter(infected.chunk_by(|a, b| a.program == b.program));
    programs.sort_by_key(|runs| scramble(seed ^ u64::from(runs[0].program)));
    let interpreted = programs.iter().map(|runs| &runs[..1]).filter(|runs| runs[0].run == 0);
    let compiled = programs.iter().copied().filter(|runs| runs.iter().any(|it| it.run > 0));

    let (mut stalled, mut is_capped) = (Vec::new(), false);
    for pass in [Vec::from_iter(interpreted), Vec::from_iter(compiled)] {
        let mut made = 0;
        for runs in pass {
            if made >= cap {
                is_capped = true;
                break;
            }
            for &run in runs {
                if stalled.contains(&run.program) {
                    break;
                }
                made += 1;
                match try_run(run)? {
                    Outcome::Killed(by) => return Ok(Fate::Killed { by, program: run.program }),
                    Outcome::Stalled => stalled.push(run.program),
                    Outcome::Survived => {}
                }
            }
            if stalled.len() >= MAX_STALLS {
                return Ok(Fate::Stalled);
            }
        }
    }
    Ok(match infected.len() {
        0 => Fate::NotInfecting,
        _ if !stalled.is_empty() => Fate::Stalled,
        count if is_capped => Fate::Capped(count),
        count => Fate::Unnoticed(count),
    })
}

fn scramble(value: u64) -> u64 {
    let mix = |value: u64| (value ^ (value >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hunts a mutant that infects these `runs` of each of so many programs.
    fn hunt_in(
        programs: u32,
        runs: &[u8],
        cap: usize,
        outcome: impl Fn(RunIndex) -> Outcome,
    ) -> (Fate, Vec<RunIndex>) {
        let of = |program| runs.iter().map(move |&run| RunIndex { program, run });
        let (infected, mut tried) = (Vec::from_iter((0..programs).flat_map(of)), Vec::new());
        let fate = hunt(&infected, cap, 7, |run| {
            tried.push(run);
            Ok(outcome(run))
        });
        (fate.unwrap(), tried)
    }

    #[test]
    fn it_stops_at_the_first_kill() {
        let fatal = RunIndex { program: 4, run: 2 };
        let outcome =
            |run| if run == fatal { Outcome::Killed(Kill::Crash) } else { Outcome::Survived };
        let (fate, tried) = hunt_in(9, &[2, 3], 100, outcome);
        assert_eq!(fate, Fate::Killed { by: Kill::Crash, program: 4 });
        assert_eq!(tried.last(), Some(&fatal));
    }

    #[test]
    fn a_tier_runs_right_after_its_infected_interpreter() {
        let (fate, tried) = hunt_in(50, &[0, 3], 4, |_| Outcome::Survived);
        assert_eq!(fate, Fate::Capped(100));
        assert_eq!(Vec::from_iter(tried.iter().map(|it| it.run)), [0, 0, 0, 0, 0, 3, 0, 3]);
        assert!(tried[4..].chunks(2).all(|pair| pair[0].program == pair[1].program));
    }

    #[test]
    fn a_survivor_says_why() {
        assert_eq!(hunt_in(0, &[1], 9, |_| Outcome::Survived).0, Fate::NotInfecting);
        assert_eq!(hunt_in(9, &[1], 9, |_| Outcome::Survived).0, Fate::Unnoticed(9));
        let (fate, tried) = hunt_in(9, &[0, 1], 9, |_| Outcome::Stalled);
        assert_eq!((fate, tried.len()), (Fate::Stalled, MAX_STALLS));
    }
}
