//! Runs two scripts in one engine, under a budget, and looks at what the JIT did.

use birdstrike_engine::{Engine, Error, Host, Options};

struct Terminal;

impl Host for Terminal {
    fn print(&mut self, text: &str) {
        println!("{text}");
    }
}

fn main() -> Result<(), Error> {
    let mut options = Options::default();
    options.max_steps = Some(10_000_000);
    let mut engine = Engine::new(options, Terminal);
    engine.run("library.js", "function square(x) { return x * x; }")?;
    engine.run("main.js", "let s = 0; for (let i = 0; i < 1e6; i++) s += square(i); print(s);")?;
    println!("{} optimized compilations", engine.events().optimized_compilations);
    Ok(())
}
