//! Running a case once.

use std::cell::RefCell;
use std::rc::Rc;

use birdstrike_engine::compilation::{Compilation, RegExpCompilation};
use birdstrike_engine::{Engine, Error, Events, Host, Options};

use crate::case::{Case, Shown};

pub struct Run {
    pub printed: Vec<String>,
    pub ending: Result<(), Error>,
    pub globals: Vec<(String, u64)>,
    pub events: Events,
    /// Those that the case is about, if the options record them.
    pub compilations: Vec<Compilation>,
    pub regexps: Vec<RegExpCompilation>,
}

struct Printer(Rc<RefCell<Vec<String>>>);

impl Host for Printer {
    fn print(&mut self, text: &str) {
        self.0.borrow_mut().push(text.to_owned());
    }
}

impl Run {
    /// Runs with the verifier on, under the case's options as `adjust` changes them.
    pub fn new(case: &Case, adjust: impl FnOnce(&mut Options)) -> Run {
        let mut options = case.options.clone();
        options.turbo_verify = true;
        options.fixed_clock = true;
        adjust(&mut options);
        let printed = Rc::new(RefCell::new(Vec::new()));
        let mut engine = Engine::new(options, Printer(printed.clone()));
        let ending = engine.run(&case.name, &case.source);
        let mut compilations = engine.take_compilations();
        compilations.retain(|compilation| compilation.function == case.function);
        if case.shown != Shown::All {
            compilations.retain(|it| it.loop_line.is_some() == (case.shown == Shown::FirstForLoop));
            compilations.truncate(1);
        }
        let (events, globals) = (engine.events(), engine.digest_globals());
        let regexps = engine.take_regexp_compilations();
        Run { printed: printed.take(), ending, globals, events, compilations, regexps }
    }

    /// How this run's result differs from the reference's, if it does.
    pub fn difference(&self, reference: &Run) -> Option<String> {
        if self.ending != reference.ending {
            Some(format!("it ends with {:?}, not {:?}", self.ending, reference.ending))
        } else if self.printed != reference.printed {
            Some(format!("it prints {:?}, not {:?}", self.printed, reference.printed))
        } else {
            let mut both = self.globals.iter().chain(&reference.globals);
            both.find(|global| {
                !self.globals.contains(global) || !reference.globals.contains(global)
            })
            .map(|(name, _)| format!("the global `{name}` differs"))
        }
    }

    /// The names of the rewrites that fired, each once.
    pub fn fired(&self) -> Vec<&'static str> {
        let fired = self.compilations.iter().flat_map(|compilation| &compilation.rewrites);
        let mut names: Vec<_> = fired.map(|fired| fired.rewrite.name).collect();
        names.extend(self.regexps.iter().flat_map(|it| &it.rewrites).map(|it| it.name));
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn text(&self, view: &str) -> String {
        let section = |(compilation, number): (&Compilation, u32)| {
            let text = compilation.text(view).unwrap_or_default();
            match self.compilations.len() {
                1 => text,
                _ => format!("== compilation {number}: {}\n{text}", compilation.title()),
            }
        };
        let regexps = (self.regexps.iter())
            .map(|it| format!("== {}\n{}", it.title, it.text(view).unwrap_or_default()));
        self.compilations.iter().zip(1..).map(section).chain(regexps).collect()
    }
}
