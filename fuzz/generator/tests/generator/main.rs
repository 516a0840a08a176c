mod dialects;
mod mutants;
mod programs;
