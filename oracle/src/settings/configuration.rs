//! The engine flags that decide how a program runs. The command line, the workers and a finding's
//! header all use this one definition.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use birdstrike_engine::{BackEnd, CompiledPart, DeoptPoint, Options, Phase, Tier};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, FromArgMatches};
use serde::{Deserialize, Serialize};

use super::flag_value::FlagValue;

/// Declares each flag once: its field, how it is parsed and printed, and the option that it sets.
///
/// A row is `field: Type => option;`. It may add `= |it| value` if the option is not just a copy.
macro_rules! flags {
    ($($heading:literal {$(
        $(#[$($attribute:tt)*])* $field:ident: $type:ident $(<$item:ident $(<$inner:ident>)? >)?
        $(=> $option:ident $(= |$it:ident| $value:expr)?)?;
    )*})*) => {
        /// One way of running Birdstrike's engine. It prints and parses as the flags of `birdstrike run`.
        #[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct Configuration {
            $($(
                $(#[$($attribute)*])*
                #[arg(long, help_heading = $heading)]
                pub $field: $type $(<$item $(<$inner>)?>)?,
            )*)*
        }

        impl Default for Configuration {
            fn default() -> Self {
                Configuration { $($($field: FlagValue::ABSENT,)*)* }
            }
        }

        impl Configuration {
            /// The engine's default options, changed by these flags.
            pub fn options(&self) -> Options {
                let mut options = Options::default();
                $($($(options.$option = {
                    let value = self.$field.clone();
                    $(let value = { let $it = value; $value };)?
                    value
                };)?)*)*
                options
            }
        }

        impl fmt::Display for Configuration {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let flags = [$($((stringify!($field), self.$field.after_name()),)*)*];
                let spelled = flags.into_iter().filter_map(|(field, value)| {
                    Some(format!("--{}{}", field.replace('_', "-"), value?))
                });
                f.write_str(&Vec::from_iter(spelled).join(" "))
            }
        }
    };
}

flags! {
    "Tiers" {
        /// The fastest tier that may run
        #[arg(value_name = "TIER", default_value = "optimizing", value_parser = tier_parser())]
        #[serde(with = "SerializedTier")]
        max_tier: Tier => max_tier;
        /// Go to the fastest tier that may run after about two calls or iterations
        eager: bool => eager;
        /// Leave out the tiers between the interpreter and the fastest that may run
        skip_tiers: bool => skip_tiers;
        /// Compile every function before its first call, in the fastest tier that may run
        always_compile: bool => always_compile;
        /// Compile every function at its second call, from the feedback of its first
        compile_second_call: bool => compile_second_call;
        /// Leave the functions of this name in the interpreter, unless they are inlined; may be repeated
        #[arg(value_name = "NAME", value_delimiter = ',')]
        never_compile: Vec<String> => never_compile;
        /// Leave a function in a lower tier once it has lost its optimized code N times
        #[arg(value_name = "N")]
        max_opt_count: Option<u32> => max_opt_count =
            |it| it.unwrap_or(Options::default().max_opt_count);
        /// Keep a function's optimized code through its first N failed guesses
        #[arg(value_name = "N")]
        keep_code: Option<u32> => keep_code = |it| it.unwrap_or(0);
        /// Switch off a phase or a rewrite; may be repeated
        #[arg(value_name = "PHASE_OR_RULE", value_delimiter = ',')]
        disable: Vec<String> => disabled;
        /// Apply only the first N optional rewrites of the optimizer
        #[arg(value_name = "N")]
        opt_fuel: Option<u64> => opt_fuel;
        /// Count only the rewrites of this phase against --opt-fuel
        #[arg(value_name = "PHASE")]
        #[serde(with = "serialized_name")]
        opt_fuel_phase: Option<Phase> => opt_fuel_phase;
        /// Compile every tier with the `direct` back end, or with `cranelift`
        #[arg(value_name = "NAME")]
        #[serde(with = "serialized_name")]
        back_end: Option<BackEnd> => back_end;
        /// Have the optimizing tier run the middle tier's forward pass in place of its phases on the graph
        turbolev: bool => turbolev;
        /// Switch off Cranelift's own optimizer, and use its single-pass register allocator
        no_cranelift_optimizer: bool => cranelift_optimizer = |it| !it;
        /// Never let optimized code take over a running loop
        no_use_osr: bool => use_osr = |it| !it;
        /// Leave regular expressions to the matcher
        no_regexp_compiler: bool => use_regexp_compiler = |it| !it;
        /// Cache no named access
        no_use_ic: bool => use_ic = |it| !it;
        /// Ignore --max-steps, so that optimized code counts no steps, as outside a comparison
        no_step_count: bool;
    }
    "Stress" {
        /// Force a deopt at every N-th deopt site that optimized code reaches
        #[arg(value_name = "N")]
        deopt_every_n_times: Option<NonZeroU32> => deopt_every_n_times;
        /// Force one deopt, at STEP:OFFSET or STEP:OFFSET:lazy
        #[arg(value_name = "POINT")]
        #[serde(with = "serialized_point")]
        deopt_at: Option<DeoptPoint> => deopt_at;
        /// Force one deopt at each site that optimized code reaches, other than these
        #[arg(value_name = "SITE", num_args = 0.., require_equals = true, value_delimiter = ',')]
        deopt_sweep: Option<Vec<u32> > => deopt_sweep;
        /// Hand the optimizer narrower, wider and false feedback
        #[arg(value_name = "SEED")]
        stress_feedback: Option<u32> => stress_feedback;
        /// Make objects dictionaries, flush and shrink caches, and invalidate code for no reason
        #[arg(value_name = "SEED")]
        stress_shapes: Option<u32> => stress_shapes;
        /// Tier up and enter loops at random early moments, with random inlining budgets
        #[arg(value_name = "SEED")]
        stress_tiering: Option<u32> => stress_tiering;
        /// Verify and collect the whole heap at every N-th step, and poison what is freed
        #[arg(value_name = "N")]
        stress_gc: Option<NonZeroU32> => stress_gc;
        /// Collect the young cells at every N-th step, and poison what is freed
        #[arg(value_name = "N")]
        stress_young_gc: Option<NonZeroU32> => stress_young_gc;
    }
    "Self-checks" {
        /// Check before each collection that no write barrier was left out
        verify_heap: bool => verify_heap;
        /// Verify the IR after each phase
        turbo_verify: bool => turbo_verify;
        /// Test each inferred type at run time
        assert_types: bool => assert_types;
        /// Compare the frames that deopts would rebuild with the interpreter's
        verify_frames: bool => verify_frames;
        /// Run optimized functions by evaluating their IR as this phase left it, with every value checked
        #[arg(value_name = "PHASE")]
        #[serde(with = "serialized_name")]
        evaluate_after: Option<Phase> => evaluate_after;
        /// Have the evaluator of the block IR use the `helpers` or the `deoptimizer` of compiled code
        #[arg(value_name = "PART", requires = "evaluate_after")]
        #[serde(with = "serialized_name")]
        evaluate_with: Option<CompiledPart> => evaluate_with;
        /// Have the evaluator ask again, after each call, for all that the code assumes of the heap
        #[arg(requires = "evaluate_after")]
        verify_assumptions: bool => verify_assumptions;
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

    /// Cranelift would take most of the time of an eager run.
    pub(crate) fn quickly_optimized() -> Self {
        Configuration { back_end: Some(BackEnd::Direct), ..Configuration::eager(Tier::Optimizing) }
    }

    /// Whether Cranelift compiles for the fastest tier that may run.
    #[cfg(feature = "jury")]
    pub(crate) fn uses_cranelift(&self) -> bool {
        let usual =
            if self.max_tier == Tier::Optimizing { BackEnd::Cranelift } else { BackEnd::Direct };
        self.back_end.unwrap_or(usual) == BackEnd::Cranelift
    }

    /// Every call after a deopt tries the same code again, so one compilation meets many surprises.
    pub(crate) fn with_code_kept(self) -> Self {
        Configuration { keep_code: Some(16), ..self }
    }

    /// The same, in the evaluator with only its own parts. The verifier would bring in the scheduler.
    #[cfg(feature = "jury")]
    pub(crate) fn evaluated_after(&self, phase: Phase) -> Self {
        let (evaluate_after, evaluate_with) = (Some(phase), None);
        Configuration { evaluate_after, evaluate_with, turbo_verify: false, ..self.clone() }
    }

    pub(crate) fn forces_collections(&self) -> bool {
        self.stress_gc.or(self.stress_young_gc).is_some()
    }

    pub fn forces_deopts(&self) -> bool {
        self.deopt_every_n_times.is_some() || self.deopt_at.is_some() || self.deopt_sweep.is_some()
    }

    pub(crate) fn is_stressed(&self) -> bool {
        let never_compile = self.never_compile.clone();
        let plain = Configuration { never_compile, ..Configuration::eager(self.max_tier) };
        let Configuration { eager, keep_code, back_end, turbolev, no_cranelift_optimizer, .. } =
            *self;
        *self
            != Configuration {
                eager,
                keep_code,
                back_end,
                turbolev,
                no_cranelift_optimizer,
                ..plain
            }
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
        Tier::Middle => "middle",
        Tier::Optimizing => "optimizing",
    }
}

fn tier_parser() -> impl TypedValueParser<Value = Tier> {
    const TIERS: [Tier; 4] = [Tier::Interpreter, Tier::Baseline, Tier::Middle, Tier::Optimizing];
    PossibleValuesParser::new(TIERS.map(tier_name))
        .try_map(|name| TIERS.into_iter().find(|&tier| tier_name(tier) == name).ok_or("no tier"))
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Tier")]
enum SerializedTier {
    Interpreter,
    Baseline,
    Middle,
    Optimizing,
}

mod serialized_name {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(
        named: &Option<impl Display>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        named.as_ref().map(ToString::to_string).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        let name = Option::<String>::deserialize(from)?;
        name.map(|name| name.parse().map_err(D::Error::custom)).transpose()
    }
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
        let flags = "--max-tier baseline --eager --skip-tiers --always-compile --compile-second-call \
                     --never-compile f,g \
                     --max-opt-count 2 --keep-code 4 --disable a,b --opt-fuel 9 \
                     --opt-fuel-phase typer --back-end direct --turbolev \
                     --no-cranelift-optimizer --no-use-osr --no-regexp-compiler --no-use-ic --no-step-count \
                     --deopt-every-n-times 3 --deopt-at 120:7:lazy --deopt-sweep=4,8 \
                     --stress-feedback 1 --stress-shapes 2 --stress-tiering 3 \
                     --stress-gc 5 --stress-young-gc 2 --verify-heap \
                     --turbo-verify --assert-types --evaluate-after dead-code \
                     --evaluate-with helpers --verify-assumptions";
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
