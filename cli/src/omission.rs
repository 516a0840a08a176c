//! `--without`, which measures what a technique finds by leaving it out.

use birdstrike_campaign::Technique;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Omission {
    ForcedDeopts,
    Widening,
    Churn,
    Guidance,
    Profiles,
    SelfChecks,
}

impl From<Omission> for Technique {
    fn from(omission: Omission) -> Technique {
        match omission {
            Omission::ForcedDeopts => Technique::ForcedDeopts,
            Omission::Widening => Technique::Widening,
            Omission::Churn => Technique::Churn,
            Omission::Guidance => Technique::Guidance,
            Omission::Profiles => Technique::Profiles,
            Omission::SelfChecks => Technique::SelfChecks,
        }
    }
}
