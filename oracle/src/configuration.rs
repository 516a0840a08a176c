//! The engine flags that decide how a program runs. The command line, the workers and a finding's
//! header all use this one definition.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use birdstrike_engine::{DeoptPoint, Options, Tier};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, FromArgMatches};
use serde::{Deserialize, Serialize};

/// One way of running Birdstrike's engine. It prints and parses as the flags of `birdstrike run`.
#[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Configuration {
    /// The fastest tier that may run
    #[arg(long, value_name = "TIER", default_value = "optimizing", help_heading = "Tiers")]
    #[arg(value_parser = tier_parser())]
    #[serde(with = "SerializedTier")]
    pub max_tier: Tier,
    /// Tier up after about two calls or iterations
    #[arg(long, help_heading = "Tiers")]
    pub eager: bool,
    /// Leave a function in a lower tier once it has lost its optimized code N times
    #[arg(long, value_name = "N", help_heading = "Tiers")]
    pub max_opt_count: Option<u32>,
    /// Switch off a phase or a rewrite; may be repeated
    #[arg(long, value_name = "PHASE_OR_RULE", value_delimiter = ',', help_heading = "Tiers")]
    pub disable: Vec<String>,
    /// Apply only the first N optional rewrites
    #[arg(long, value_name = "N", help_heading = "Tiers")]
    pub opt_fuel: Option<u64>,
    /// Switch off Cranelift's own optimizer, and use its single-pass register allocator
    #[arg(long, help_heading = "Tiers")]
    pub no_cranelift_optimizer: bool,

    /// Force a deopt at every N-th deopt site that optimized code reaches
    #[arg(long, value_name = "N", help_heading = "Stress")]
    pub deopt_every_n_times: Option<NonZeroU32>,
    /// Force one deopt, at STEP:OFFSET
    #[arg(long, value_name = "POINT", help_heading = "Stress")]
    #[serde(with = "serialized_point")]
    pub deopt_at: Option<DeoptPoint>,
    /// Collect garbage at every N-th step, and poison what is freed
    #[arg(long, value_name = "N", help_heading = "Stress")]
    pub stress_gc: Option<NonZeroU32>,

    /// Verify the IR after each phase
    #[arg(long, help_heading = "Self-checks")]
    pub turbo_verify: bool,
    /// Test each inferred type at run time
    #[arg(long, help_heading = "Self-checks")]
    pub assert_types: bool,
    /// Compare the frames that deopts would rebuild with the interpreter's
    #[arg(long, help_heading = "Self-checks")]
    pub verify_frames: bool,
}

impl Default for Configuration {
    fn default() -> Self {
        Configuration {
            max_tier: Tier::Optimizing,
            eager: false,
            max_opt_count: None,
            disable: Vec::new(),
            opt_fuel: None,
            no_cranelift_optimizer: false,
            deopt_every_n_times: None,
            deopt_at: None,
            stress_gc: None,
            turbo_verify: false,
            assert_types: false,
            verify_frames: false,
        }
    }
}

impl Configuration {
    /// The reference for all other configurations.
    pub fn interpreter() -> Self {
        Configuration { max_tier: Tier::Interpreter, ..Configuration::default() }
    }

    /// Reaches `max_tier` as soon as possible, with no stress.
    pub fn eager(max_tier: Tier) -> Self {
        Configuration { max_tier, eager: true, ..Configuration::default() }
    }

    pub fn forces_deopts(&self) -> bool {
        self.deopt_every_n_times.is_some() || self.deopt_at.is_some()
    }

    pub(crate) fn is_stressed(&self) -> bool {
        self.forces_deopts() || !self.disable.is_empty() || self.assert_types || self.verify_frames
    }

    /// The engine's default options, changed by these flags.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.max_tier = self.max_tier;
        options.eager = self.eager;
        options.max_opt_count = self.max_opt_count.unwrap_or(options.max_opt_count);
        options.disabled = self.disable.clone();
        options.opt_fuel = self.opt_fuel;
        options.cranelift_optimizer = !self.no_cranelift_optimizer;
        options.deopt_every_n_times = self.deopt_every_n_times;
        options.deopt_at = self.deopt_at;
        options.stress_gc = self.stress_gc;
        options.turbo_verify = self.turbo_verify;
        options.assert_types = self.assert_types;
        options.verify_frames = self.verify_frames;
        options
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let switch = |name: &str, on: bool| on.then(|| name.to_owned());
        let lower_tier = (self.max_tier != Tier::Optimizing).then(|| tier_name(self.max_tier));
        let flags = [
            lower_tier.map(|tier| format!("--max-tier {tier}")),
            switch("--eager", self.eager),
            self.max_opt_count.map(|n| format!("--max-opt-count {n}")),
            (!self.disable.is_empty()).then(|| format!("--disable {}", self.disable.join(","))),
            self.opt_fuel.map(|n| format!("--opt-fuel {n}")),
            switch("--no-cranelift-optimizer", self.no_cranelift_optimizer),
            self.deopt_every_n_times.map(|n| format!("--deopt-every-n-times {n}")),
            self.deopt_at.map(|point| format!("--deopt-at {point}")),
            self.stress_gc.map(|n| format!("--stress-gc {n}")),
            switch("--turbo-verify", self.turbo_verify),
            switch("--assert-types", self.assert_types),
            switch("--verify-frames", self.verify_frames),
        ];
        f.write_str(&flags.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

impl FromStr for Configuration {
    type Err = String;

    fn from_str(flags: &str) -> Result<Self, String> {
        parse_flags(flags)
    }
}

/// Parses flags that are separated by white space.
pub(crate) fn parse_flags<T: Args + FromArgMatches>(flags: &str) -> Result<T, String> {
    T::augment_args(clap::Command::new("").no_binary_name(true).disable_help_flag(true))
        .try_get_matches_from(flags.split_whitespace())
        .and_then(|matches| T::from_arg_matches(&matches))
        .map_err(|error| {
            let message = error.to_string();
            message.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
        })
}

pub(crate) fn tier_name(tier: Tier) -> &'static str {
    match tier {
        Tier::Interpreter => "interpreter",
        Tier::Baseline => "baseline",
        Tier::Optimizing => "optimizing",
    }
}

fn tier_parser() -> impl TypedValueParser<Value = Tier> {
    const TIERS: [Tier; 3] = [Tier::Interpreter, Tier::Baseline, Tier::Optimizing];
    PossibleValuesParser::new(TIERS.map(tier_name))
        .try_map(|name| TIERS.into_iter().find(|&tier| tier_name(tier) == name).ok_or("no tier"))
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Tier")]
enum SerializedTier {
    Interpreter,
    Baseline,
    Optimizing,
}

mod serialized_point {
    use birdstrike_engine::DeoptPoint;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(point: &Option<DeoptPoint>, to: S) -> Result<S::Ok, S::Error> {
        point.map(|point| (point.step, point.offset)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<DeoptPoint>, D::Error> {
        Ok(Option::deserialize(from)?.map(|(step, offset)| DeoptPoint { step, offset }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_survives_printing_and_the_trip_to_a_worker() {
        let flags = "--max-tier baseline --eager --max-opt-count 2 --disable a,b --opt-fuel 9 \
                     --no-cranelift-optimizer --deopt-every-n-times 3 --deopt-at 120:7 \
                     --stress-gc 5 --turbo-verify --assert-types";
        let configuration: Configuration = flags.parse().unwrap();
        assert_eq!(configuration.to_string(), flags);
        let json = serde_json::to_string(&configuration).unwrap();
        assert_eq!(serde_json::from_str::<Configuration>(&json).unwrap(), configuration);
    }

    #[test]
    fn no_flags_mean_the_default_options() {
        assert_eq!("".parse::<Configuration>().unwrap().options(), Options::default());
    }
}
