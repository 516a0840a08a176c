//! Swarm testing: each program leaves some features out and stresses others, since features
//! crowd each other out and some hide the faults of others.

use crate::choices::Choices;
use crate::dialect::Dialect;
use crate::themes::THEMES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// In every program.
    Core,
    Bits,
    Doubles,
    Math,
    Ranges,
    Strings,
    Objects,
    Prototypes,
    Allocation,
    Arrays,
    TypedArrays,
    Calls,
    Closures,
    Loops,
    Exceptions,
    /// Getters, `valueOf` and callees that count their calls and run churn in mid-call.
    Hooks,
    Widening,
    Churn,
    // Each of the rest has a theme.
    Classes,
    Patterns,
    Iterators,
    Callbacks,
    Generators,
    Async,
    Proxies,
    Symbols,
    Buffers,
    BigInts,
    Collections,
    RegExps,
    Eval,
    With,
    Using,
}

const FEATURE_COUNT: usize = Feature::Using as usize + 1;
/// The share of programs that have a theme.
const THEMED_PERCENT: usize = 35;

/// What a campaign asks of every program that it has generated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    /// No argument, field, global or element gets a value of a new type on purpose.
    pub without_widening: bool,
    /// Nothing changes a shape, prototype, callee or constant on purpose.
    pub without_churn: bool,
    pub dialect: Dialect,
}

pub struct Features {
    pub recipe: Recipe,
    emphasis: [usize; FEATURE_COUNT],
    /// The percentage of literals in function bodies that are boundary values.
    pub boundary_rate: usize,
}

impl Features {
    pub fn draw(choices: &mut Choices, recipe: Recipe) -> Self {
        let mut emphasis = [0; FEATURE_COUNT];
        emphasis[..Feature::Widening as usize]
            .fill_with(|| choices.pick(&[0, 0, 0, 0, 0, 2, 2, 3, 5]));
        // These two act on what the others build, so they are seldom left out.
        for feature in [Feature::Widening, Feature::Churn] {
            emphasis[feature as usize] = choices.pick(&[0, 1, 1, 1, 2]);
        }
        emphasis[Feature::Core as usize] = 1;
        let is_themed = choices.percent(THEMED_PERCENT);
        for _ in 0..usize::from(is_themed) * choices.pick(&[1, 1, 2]) {
            let theme = choices.weighted(THEMES, |theme| theme.weight).feature;
            let companion = match theme {
                Feature::Classes => Feature::Prototypes,
                Feature::Buffers => Feature::TypedArrays,
                Feature::Patterns | Feature::Iterators | Feature::Callbacks => Feature::Arrays,
                _ => Feature::Hooks,
            };
            for feature in [theme, companion, Feature::Hooks] {
                let emphasis = &mut emphasis[feature as usize];
                *emphasis = (*emphasis).max(2 * usize::from(recipe.dialect.has(theme)));
            }
        }
        emphasis[Feature::TypedArrays as usize] *=
            usize::from(recipe.dialect.has(Feature::TypedArrays));
        emphasis[Feature::Widening as usize] *= usize::from(!recipe.without_widening);
        emphasis[Feature::Churn as usize] *= usize::from(!recipe.without_churn);
        Features { recipe, emphasis, boundary_rate: choices.pick(&[5, 15, 25, 45]) }
    }

    pub fn set(&mut self, feature: Feature, is_on: bool) {
        self.emphasis[feature as usize] = usize::from(is_on);
    }

    /// The factor on the weights of this feature's fragments: 0 if it is left out.
    pub fn emphasis(&self, feature: Feature) -> usize {
        self.emphasis[feature as usize]
    }
}
