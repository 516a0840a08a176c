//! Swarm testing: each program leaves some features out and stresses others, since features
//! crowd each other out and some hide the faults of others.

use crate::choices::Choices;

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
}

const FEATURE_COUNT: usize = Feature::Churn as usize + 1;

/// What a campaign asks of every program that it has generated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    /// No argument, field, global or element gets a value of a new type on purpose.
    pub without_widening: bool,
    /// Nothing changes a shape, prototype, callee or constant on purpose.
    pub without_churn: bool,
}

pub struct Features {
    pub recipe: Recipe,
    emphasis: [usize; FEATURE_COUNT],
    /// The percentage of literals in function bodies that are boundary values.
    pub boundary_rate: usize,
}

impl Features {
    pub fn draw(choices: &mut Choices, recipe: Recipe) -> Self {
        let mut emphasis = [(); FEATURE_COUNT].map(|()| choices.pick(&[0, 0, 0, 1, 1, 1, 2, 4]));
        emphasis[Feature::Core as usize] = 1;
        emphasis[Feature::Widening as usize] *= usize::from(!recipe.without_widening);
        emphasis[Feature::Churn as usize] *= usize::from(!recipe.without_churn);
        Features { recipe, emphasis, boundary_rate: choices.pick(&[5, 15, 25, 45]) }
    }

    pub fn leave_out(&mut self, feature: Feature) {
        self.emphasis[feature as usize] = 0;
    }

    /// The factor on the weights of this feature's fragments: 0 if it is left out.
    pub fn emphasis(&self, feature: Feature) -> usize {
        self.emphasis[feature as usize]
    }
}
