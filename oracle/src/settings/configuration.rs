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
    /// Compile every function before its first call, in the fastest tier that may run
    #[arg(long, help_heading = "Tiers")]
    #[serde(default)]
    pub always_compile: bool,
    /// Compile every function at its second call, from the feedback of its first
    #[arg(long, help_heading = "Tiers")]
    #[serde(default)]
    pub compile_second_call: bool,
    /// Leave the functions of this name in the interpreter, unless they are inlined; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Tiers")]
    #[serde(default)]
    pub never_compile: Vec<String>,
    /// Leave a function in a lower tier once it has lost its optimized code N times
    #[arg(long, value_name = "N", help_heading = "Tiers")]
    pub max_opt_count: Option<u32>,
    /// Keep a function's optimized code through its first N failed guesses
    #[arg(long, value_name = "N", help_heading = "Tiers")]
    pub keep_code: Option<u32>,
    /// Switch off a phase or a rewrite; may be repeated
    #[arg(long, value_name = "PHASE_OR_RULE", value_delimiter = ',', help_heading = "Tiers")]
    pub disable: Vec<String>,
    /// Apply only the first N optional rewrites
    #[arg(long, value_name = "N", help_heading = "Tiers")]
    pub opt_fuel: Option<u64>,
    /// Switch off Cranelift's own optimizer, and use its single-pass register allocator
    #[arg(long, help_heading = "Tiers")]
    pub no_cranelift_optimizer: bool,
    /// Never let optimized code take over a running loop
    #[arg(long, help_heading = "Tiers")]
    pub no_use_osr: bool,
    /// Cache no named access
    #[arg(long, help_heading = "Tiers")]
    pub no_use_ic: bool,
    /// Ignore --max-steps, so that optimized code counts no steps, as outside a comparison
    #[arg(long, help_heading = "Tiers")]
    pub no_step_count: bool,

    /// Force a deopt at every N-th deopt site that optimized code reaches
    #[arg(long, value_name = "N", help_heading = "Stress")]
    pub deopt_every_n_times: Option<NonZeroU32>,
    /// Force one deopt, at STEP:OFFSET or STEP:OFFSET:lazy
    #[arg(long, value_name = "POINT", help_heading = "Stress")]
    #[serde(with = "serialized_point")]
    pub deopt_at: Option<DeoptPoint>,
    /// Force one deopt at each site that optimized code reaches, other than these
    #[arg(long, value_name = "SITE", help_heading = "Stress")]
    #[arg(num_args = 0.., require_equals = true, value_delimiter = ',')]
    pub deopt_sweep: Option<Vec<u32>>,
    /// Hand the optimizer narrower, wider and false feedback
    #[arg(long, value_name = "SEED", help_heading = "Stress")]
    pub stress_feedback: Option<u32>,
    /// Make objects dictionaries, flush and shrink caches, and invalidate code for no reason
    #[arg(long, value_name = "SEED", help_heading = "Stress")]
    pub stress_shapes: Option<u32>,
    /// Tier up and enter loops at random early moments, with random inlining budgets
    #[arg(long, value_name = "SEED", help_heading = "Stress")]
    pub stress_tiering: Option<u32>,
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
            always_compile: false,
            compile_second_call: false,
            never_compile: Vec::new(),
            max_opt_count: None,
            keep_code: None,
            disable: Vec::new(),
            opt_fuel: None,
            no_cranelift_optimizer: false,
            no_use_osr: false,
            no_use_ic: false,
            no_step_count: false,
            deopt_every_n_times: None,
            deopt_at: None,
            deopt_sweep: None,
            stress_feedback: None,
            stress_shapes: None,
            stress_tiering: None,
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

    /// Cranelift's quickest settings nearly halve the time of an eager run.
    pub(crate) fn quickly_optimized() -> Self {
        Configuration { no_cranelift_optimizer: true, ..Configuration::eager(Tier::Optimizing) }
    }

    /// Every call after a deopt tries the same code again, so one compilation meets many surprises.
    pub(crate) fn with_code_kept(self) -> Self {
        Configuration { keep_code: Some(16), ..self }
    }

    pub fn forces_deopts(&self) -> bool {
        self.deopt_every_n_times.is_some() || self.deopt_at.is_some() || self.deopt_sweep.is_some()
    }

    pub(crate) fn is_stressed(&self) -> bool {
        let never_compile = self.never_compile.clone();
        let plain = Configuration { never_compile, ..Configuration::eager(self.max_tier) };
        let Configuration { eager, keep_code, no_cranelift_optimizer, .. } = *self;
        *self != Configuration { eager, keep_code, no_cranelift_optimizer, ..plain }
    }

    /// The engine's default options, changed by these flags.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.max_tier = self.max_tier;
        options.eager = self.eager;
        options.always_compile = self.always_compile;
        options.compile_second_call = self.compile_second_call;
        options.never_compile = self.never_compile.clone();
        options.max_opt_count = self.max_opt_count.unwrap_or(options.max_opt_count);
        options.keep_code = self.keep_code.unwrap_or(0);
        options.disabled = self.disable.clone();
        options.opt_fuel = self.opt_fuel;
        options.cranelift_optimizer = !self.no_cranelift_optimizer;
        options.use_osr = !self.no_use_osr;
        options.use_ic = !self.no_use_ic;
        options.deopt_every_n_times = self.deopt_every_n_times;
        options.deopt_at = self.deopt_at;
        options.deopt_sweep = self.deopt_sweep.clone();
        options.stress_feedback = self.stress_feedback;
        options.stress_shapes = self.stress_shapes;
        options.stress_tiering = self.stress_tiering;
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
        let list = |name: &str, items: &[String]| {
            (!items.is_empty()).then(|| format!("{name} {}", items.join(",")))
        };
        let lower_tier = (self.max_tier != Tier::Optimizing).then(|| tier_name(self.max_tier));
        let flags = [
            lower_tier.map(|tier| format!("--max-tier {tier}")),
            switch("--eager", self.eager),
            switch("--always-compile", self.always_compile),
            switch("--compile-second-call", self.compile_second_call),
            list("--never-compile", &self.never_compile),
            self.max_opt_count.map(|n| format!("--max-opt-count {n}")),
            self.keep_code.map(|n| format!("--keep-code {n}")),
            list("--disable", &self.disable),
            self.opt_fuel.map(|n| format!("--opt-fuel {n}")),
            switch("--no-cranelift-optimizer", self.no_cranelift_optimizer),
            switch("--no-use-osr", self.no_use_osr),
            switch("--no-use-ic", self.no_use_ic),
            switch("--no-step-count", self.no_step_count),
            self.deopt_every_n_times.map(|n| format!("--deopt-every-n-times {n}")),
            self.deopt_at.map(|point| format!("--deopt-at {point}")),
            self.deopt_sweep.as_ref().map(|swept| {
                let swept = Vec::from_iter(swept.iter().map(u32::to_string)).join(",");
                format!("--deopt-sweep={swept}").trim_end_matches('=').to_owned()
            }),
            self.stress_feedback.map(|seed| format!("--stress-feedback {seed}")),
            self.stress_shapes.map(|seed| format!("--stress-shapes {seed}")),
            self.stress_tiering.map(|seed| format!("--stress-tiering {seed}")),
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
        point.map(|point| (point.step, point.offset, point.is_lazy)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<DeoptPoint>, D::Error> {
        Ok(Option::deserialize(from)?.map(|(step, offset, is_lazy)| DeoptPoint {
            step,
            offset,
            is_lazy,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_survives_printing_and_the_trip_to_a_worker() {
        let flags = "--max-tier baseline --eager --always-compile --compile-second-call \
                     --never-compile f,g \
                     --max-opt-count 2 --keep-code 4 --disable a,b --opt-fuel 9 \
                     --no-cranelift-optimizer --no-use-osr --no-use-ic --no-step-count \
                     --deopt-every-n-times 3 --deopt-at 120:7:lazy --deopt-sweep=4,8 \
                     --stress-feedback 1 --stress-shapes 2 --stress-tiering 3 \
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
