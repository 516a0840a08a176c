//! One module for each command, with its `Arguments` and its `execute`.

pub mod bisect;
pub mod blame;
pub mod check;
pub mod completions;
pub mod dump;
pub mod faults;
pub mod fuzz;
pub mod generate;
pub mod merge;
pub mod profile;
pub mod reduce;
pub mod report;
pub mod run;
pub mod test262;
pub mod verify_rules;
