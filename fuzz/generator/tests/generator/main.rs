mod mutants;
mod programs;
