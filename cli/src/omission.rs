//! `--without`, which measures what a technique finds by leaving it out.

use birdstrike_campaign::{Campaign, Technique};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Omission {
    ForcedDeopts,
    Widening,
    Churn,
    Guidance,
    Profiles,
    Equivalents,
    SelfChecks,
}

impl Omission {
    pub fn apply_to(self, campaign: &mut Campaign) {
        match self {
            Omission::ForcedDeopts => campaign.settings.without_forced_deopts = true,
            Omission::SelfChecks => campaign.settings.without_self_checks = true,
            Omission::Widening => campaign.without = Some(Technique::Widening),
            Omission::Churn => campaign.without = Some(Technique::Churn),
            Omission::Guidance => campaign.without = Some(Technique::Guidance),
            Omission::Profiles => campaign.without = Some(Technique::Profiles),
            Omission::Equivalents => campaign.without = Some(Technique::Equivalents),
        }
    }
}
