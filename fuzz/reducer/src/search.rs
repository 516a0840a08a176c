//! The greedy search over the changes that passes propose.
//!
//! A sweep walks one pass's list. It tries one change; after a success it tries twice as many at
//! once, and after a failure half as many. So a change that must be refused costs one test, and a
//! run of `n` good ones about `2 log n`. A batch is simply the next attempts of this walk if each
//! were to fail, and nothing is learnt from those after the first success. That is why the result
//! does not depend on the batch size.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use birdstrike_syntax::change::{Change, Patch};
use birdstrike_syntax::tree::with_lenient_tree;
use rustc_hash::FxHashSet;

use crate::candidate::{Candidate, Layout};
use crate::passes::{COARSE, FINE, FINISHING, Pass};
use crate::text::{self, TextPass};
use crate::{Environment, ReduceError};

/// Globals that passes introduce.
const STANDARD_NAMES: [&str; 5] = ["undefined", "NaN", "Infinity", "Object", "JSON"];

fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// `count` changes from a pass's list, starting at `index`.
#[derive(Clone, Copy)]
struct Attempt {
    index: usize,
    count: usize,
    /// Whether a larger attempt at this index has just failed.
    is_narrowing: bool,
}

impl Attempt {
    fn after_failure(self) -> Self {
        match self.count {
            1 => Attempt { index: self.index + 1, count: 1, is_narrowing: false },
            count => Attempt { count: count / 2, is_narrowing: true, ..self },
        }
    }

    /// The applied changes leave the list, so the index already names the next one.
    fn after_success(self) -> Self {
        let count = if self.is_narrowing { self.count.div_ceil(2) } else { self.count * 2 };
        Attempt { count, is_narrowing: self.is_narrowing && self.count > 1, ..self }
    }
}

/// Where a sweep gets its changes.
#[derive(Clone, Copy)]
enum Proposer {
    Tree(&'static dyn Pass),
    Text(TextPass),
}

struct PendingTest {
    attempt: Attempt,
    candidate: Candidate,
    /// The fingerprint of the change, if it is a single one.
    change: Option<u64>,
}

pub struct Search<'e> {
    environment: &'e mut dyn Environment,
    best: Candidate,
    layout: Layout,
    /// A candidate with any other undeclared name has lost a declaration that it needs.
    globals: FxHashSet<String>,
    /// The programs whose verdict the search has used.
    tested: FxHashSet<u64>,
    /// Changes that failed on an earlier program. Most would fail again, so they wait until
    /// nothing else helps.
    postponed: FxHashSet<u64>,
}

impl<'e> Search<'e> {
    pub fn start(source: &str, environment: &'e mut dyn Environment) -> Result<Self, ReduceError> {
        let (globals, tested, postponed) = Default::default();
        let (best, layout) = (Candidate::unparsed(source.to_owned()), Layout::AsWritten);
        let mut search = Search { environment, best, layout, globals, tested, postponed };
        if search.adopt(source) { Ok(search) } else { Err(ReduceError::NotInteresting) }
    }

    /// Goes on from this program if it is interesting, and formats it if it stays so.
    fn adopt(&mut self, source: &str) -> bool {
        // The formatter may print what the parser cannot read again, such as `l\u0065t:` as `let:`.
        let formatted = Candidate::new(source, Layout::Formatted)
            .ok()
            .filter(|formatted| with_lenient_tree(&formatted.text, |_| ()).is_ok());
        let as_written = std::iter::once_with(|| {
            Candidate::new(source, Layout::AsWritten)
                .unwrap_or_else(|_| Candidate::unparsed(source.to_owned()))
        });
        let formatted = formatted.into_iter().map(|it| (it, Layout::Formatted));
        for (candidate, layout) in formatted.chain(as_written.map(|it| (it, Layout::AsWritten))) {
            if self.environment.first_interesting(std::slice::from_ref(&candidate.text)).is_some() {
                self.globals = candidate.undeclared.clone();
                self.globals.extend(STANDARD_NAMES.map(String::from));
                self.tested.insert(fingerprint(&candidate.text));
                (self.best, self.layout) = (candidate, layout);
                return true;
            }
        }
        false
    }

    pub fn into_best(self) -> String {
        self.best.text
    }

    pub fn run(&mut self) {
        if !self.best.has_tree() {
            self.cut_text();
            let text = self.best.text.clone();
            if !self.best.has_tree() || self.environment.should_stop() || !self.adopt(&text) {
                return;
            }
            self.environment.improved(&self.best.text);
        }
        loop {
            let before = self.best.size;
            while self.round() {}
            self.postponed.clear();
            if self.best.size == before {
                break;
            }
        }
        self.layout = Layout::AsWritten;
        for pass in FINISHING {
            self.sweep(Proposer::Tree(*pass), false);
        }
    }

    pub fn run_once(&mut self, pass: &'static dyn Pass) {
        self.sweep(Proposer::Tree(pass), false);
    }

    /// Cuts until the program has a tree, or nothing more can go.
    fn cut_text(&mut self) {
        loop {
            let before = self.best.size;
            for &pass in text::PASSES {
                self.sweep(Proposer::Text(pass), false);
            }
            if self.best.size == before {
                break;
            }
        }
    }

    /// Runs the passes in order, but starts again once they have cut a good part of the program,
    /// since the earlier passes remove more with each test. Returns whether anything changed.
    fn round(&mut self) -> bool {
        let before = self.best.size;
        for pass in COARSE {
            self.sweep(Proposer::Tree(*pass), false);
        }
        for pass in FINE {
            if self.best.size.weight * 4 < before.weight * 3 {
                break;
            }
            self.sweep(Proposer::Tree(*pass), true);
        }
        self.best.size < before
    }

    fn propose(&mut self, proposer: Proposer) -> Vec<Change> {
        let pass = match proposer {
            _ if self.environment.should_stop() => return Vec::new(),
            Proposer::Text(_) if self.best.has_tree() => return Vec::new(),
            Proposer::Text(pass) => return pass(&self.best.text),
            Proposer::Tree(pass) => pass,
        };
        let probe = with_lenient_tree(&self.best.text, |tree| pass.probe(tree)).ok().flatten();
        let output =
            probe.and_then(|probe| self.environment.run_reference(&probe)).unwrap_or_default();
        with_lenient_tree(&self.best.text, |tree| pass.changes(tree, &output)).unwrap_or_default()
    }

    fn sweep(&mut self, proposer: Proposer, postpones: bool) {
        let mut changes = self.propose(proposer);
        let count = match proposer {
            Proposer::Tree(pass) if pass.mostly_succeeds() => changes.len().max(1),
            _ => 1,
        };
        let mut next = Attempt { index: 0, count, is_narrowing: false };
        while next.index < changes.len() && !self.environment.should_stop() {
            let mut batch = self.next_batch(&changes, &mut next, postpones);
            let texts: Vec<_> = batch.iter().map(|test| test.candidate.text.clone()).collect();
            let success =
                if texts.is_empty() { None } else { self.environment.first_interesting(&texts) };
            for failed in batch.drain(..success.unwrap_or(texts.len())) {
                self.tested.insert(fingerprint(&failed.candidate.text));
                self.postponed.extend(failed.change.filter(|_| postpones));
            }
            if let Some(test) = batch.into_iter().next() {
                self.best = test.candidate;
                self.tested.insert(fingerprint(&self.best.text));
                self.environment.improved(&self.best.text);
                changes = self.propose(proposer);
                next = test.attempt.after_success();
            }
        }
    }

    /// The text as a candidate, unless it is surely broken.
    fn candidate(&self, text: String) -> Option<Candidate> {
        let parsed = Candidate::new(&text, self.layout);
        if !self.best.has_tree() {
            return Some(parsed.unwrap_or_else(|_| Candidate::unparsed(text)));
        }
        parsed.ok().filter(|candidate| {
            candidate.undeclared.is_subset(&self.globals)
                && candidate.parser_errors.is_subset(&self.best.parser_errors)
        })
    }

    /// The next attempts that are worth a test, supposing that each of them fails.
    fn next_batch(
        &self,
        changes: &[Change],
        next: &mut Attempt,
        postpones: bool,
    ) -> Vec<PendingTest> {
        let mut batch: Vec<PendingTest> = Vec::new();
        while next.index < changes.len()
            && batch.len() < self.environment.batch_size().max(1)
            && !self.environment.should_stop()
        {
            let attempt = *next;
            *next = attempt.after_failure();
            let key = |change: &Change| fingerprint(change.texts(&self.best.text));
            let is_postponed = |change: &Change| {
                postpones && {
                    let key = key(change);
                    self.postponed.contains(&key)
                        || batch.iter().any(|test| test.change == Some(key))
                }
            };
            if is_postponed(&changes[attempt.index]) {
                continue;
            }
            let mut patch = Patch::default();
            let fresh = changes[attempt.index..].iter().filter(|change| !is_postponed(change));
            let added: Vec<_> =
                fresh.filter(|change| patch.add(change)).take(attempt.count).collect();
            let change = (added.len() == 1).then(|| key(added[0]));
            if let Some(candidate) = self.candidate(patch.apply(&self.best.text))
                && candidate.size < self.best.size
                && !self.tested.contains(&fingerprint(&candidate.text))
                && batch.iter().all(|test| test.candidate.text != candidate.text)
            {
                batch.push(PendingTest { attempt, candidate, change });
            }
        }
        batch
    }
}
