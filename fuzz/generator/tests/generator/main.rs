mod coverage;
mod dialects;
mod mutants;
mod programs;
mod running;
