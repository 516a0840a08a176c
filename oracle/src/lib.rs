//! Runs one JavaScript program in many ways, compares the runs and gives a verdict.
