//! The ways to write a program so that it needs no harness.

use std::collections::BTreeSet;
use std::sync::Arc;

use oxc_ast::AstKind;
use oxc_span::GetSpan;

use crate::outside::steering::{self, Callee, LAST_ROUND, PASSES_PER_DEOPT, Site};
use crate::outside::{as_global_script, without_hashbang};
use crate::settings::{Profile, Setup};
use crate::syntax::{Edits, after_directives, with_tree};

/// Single places at which to optimize are tried from the last one back, and only so many.
const MAX_SINGLE_SITES: usize = 4;
/// The first of the harness's rounds that are tried alone.
const MAX_SINGLE_ROUNDS: usize = 4;

/// How the program gets its `print`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Printing {
    OfTheShell,
    /// It shows most values as `print` does, but not -0 or an object.
    ConsoleLog,
    Defined,
}

const PRINT: &str = "function print() {
  for (var line = \"\", i = 0; i < arguments.length; i++) line = line.concat(i ? \" \" : \"\", arguments[i]);
  console.log(line);
}";

#[derive(Clone)]
pub(super) struct Form {
    profile: Arc<Profile>,
    prelude: String,
    source: String,
    printing: Printing,
    /// It hands its text to the profile's `script`.
    is_global: bool,
    /// Statements, each with its place.
    natives: Vec<(Site, String)>,
    /// Edits that come with the setup, each with its offset.
    deopts: Vec<(u32, String)>,
}

impl Form {
    pub fn new(
        profile: &Arc<Profile>,
        prelude: Option<&str>,
        source: &str,
        printing: Printing,
        is_global: bool,
    ) -> Form {
        let [prelude, source] =
            [prelude.unwrap_or_default(), source].map(|it| without_hashbang(it.trim()));
        let (natives, deopts) = Default::default();
        Form { profile: profile.clone(), prelude, source, printing, is_global, natives, deopts }
    }

    pub fn natives(&self) -> usize {
        self.natives.len() + self.deopts.len()
    }

    pub fn without_native(&self, index: usize) -> Form {
        let mut form = self.clone();
        match index.checked_sub(self.natives.len()) {
            Some(index) => drop(form.deopts.remove(index)),
            None => drop(form.natives.remove(index)),
        }
        form
    }

    /// The forms that may do what the harness did under `setup`, the plainest first.
    pub fn steered(&self, setup: &Setup) -> Vec<Form> {
        let found = with_tree(&self.source, |tree| {
            let watched = steering::watched(tree.program);
            let names = Vec::from_iter(watched.iter().map(|it| it.0.to_owned()));
            let middles = watched.iter().filter_map(|it| steering::middle(it.1));
            (names, steering::sites(tree), Vec::from_iter(middles))
        });
        let (names, sites, middles) = found.unwrap_or_default();
        let deoptimize = self.profile.deoptimize.as_ref().filter(|_| setup.deoptimizes);
        let deopts = deoptimize.into_iter().flat_map(|it| {
            middles
                .iter()
                .map(move |&at| (at, format!("if (++passes % {PASSES_PER_DEOPT} === 0) {it};")))
        });
        let unsteered = Form { deopts: deopts.collect(), ..self.clone() };
        let mut forms = vec![unsteered.clone()];
        let Some(optimize) = self.profile.optimize.as_ref().filter(|_| !sites.is_empty()) else {
            return forms;
        };

        let name_at = |site: &Site| match &site.callee {
            Callee::Watched(index) => names[*index].clone(),
            Callee::Parameter(name) => name.clone(),
        };
        // In `condition`, `COUNT` stands for the number of this call.
        let with = |chosen: &[&Site], condition: &str| {
            let mut natives = Vec::new();
            for (index, site) in sites.iter().enumerate() {
                let name = name_at(site);
                let spell = |statement: &str| steering::substituted(statement, "f", &name) + ";";
                let is_first = sites[..index].iter().all(|it| it.callee != site.callee);
                let is_chosen = chosen.contains(&site);
                let prepare = self.profile.prepare.iter().filter(|_| is_first || is_chosen);
                natives.extend(prepare.map(|it| (site.clone(), spell(it))));
                let condition = condition.replace("COUNT", &format!("++{name}Calls"));
                natives.extend(is_chosen.then(|| (site.clone(), condition + &spell(optimize))));
            }
            Form { natives, ..unsteered.clone() }
        };
        let all = Vec::from_iter(&sites);
        forms.extend(sites.iter().rev().take(MAX_SINGLE_SITES).map(|site| with(&[site], "")));
        forms.extend((sites.len() > 2).then(|| with(&all[2..], "")));
        forms.extend((sites.len() > 1).then(|| with(&all, "")));
        let moments = Vec::from_iter((2..=LAST_ROUND).map(|round| round * (round + 1) / 2));
        let single = moments.iter().take(MAX_SINGLE_ROUNDS);
        forms.extend(single.map(|moment| with(&all, &format!("if (COUNT === {moment}) "))));
        forms.push(with(&all, &format!("if ({moments:?}.indexOf(COUNT) >= 0) ")));
        forms
    }

    pub fn text(&self) -> String {
        let text = self.script();
        let template = text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${");
        let as_global = as_global_script(&self.profile, &format!("`\n{template}`"));
        as_global.filter(|_| self.is_global).unwrap_or(text)
    }

    /// A script that has the scope which the shell gives [`Form::text`].
    pub fn in_its_scope(&self) -> String {
        match self.profile.script.is_some() && !self.is_global {
            true => format!("(function () {{\n{}}}).call({{}});", self.script()),
            false => self.script(),
        }
    }

    fn script(&self) -> String {
        let mut edits = Edits::default();
        for group in self.natives.chunk_by(|a, b| a.0.statement == b.0.statement) {
            let gap = self.gap_before(group[0].0.statement.start);
            group[0].0.precede(
                &String::from_iter(group.iter().map(|it| it.1.clone() + &gap)),
                &mut edits,
            );
        }
        self.deopts
            .iter()
            .for_each(|(at, code)| edits.insert(*at, code.clone() + &self.gap_before(*at)));
        let mut text = edits.apply(&self.source);

        let added = self.natives.iter().map(|it| &it.1).chain(self.deopts.iter().map(|it| &it.1));
        let counters = added.filter_map(|code| code.split_once("++")?.1.split([' ', ')']).next());
        let counters = BTreeSet::from_iter(counters).into_iter();
        let mut opening = Vec::from_iter(counters.map(|counter| format!("var {counter} = 0;")));
        opening.extend((self.printing == Printing::Defined).then(|| PRINT.to_owned()));
        opening.extend((!self.prelude.is_empty()).then(|| self.prelude.clone() + "\n;"));
        if !opening.is_empty() {
            let opening = opening.join("\n");
            text = after_directives(&text, &opening).replacen(
                &format!("{opening}\n;"),
                &format!("{opening}\n"),
                1,
            );
        }
        if self.printing == Printing::ConsoleLog {
            text = with_console_log(&text);
        }
        text.trim().to_owned() + "\n"
    }

    /// What keeps a statement at its place when another is put before it.
    fn gap_before(&self, offset: u32) -> String {
        let line = self.source[..offset as usize].rsplit('\n').next().unwrap_or_default();
        if line.trim().is_empty() { format!("\n{line}") } else { " ".to_owned() }
    }
}

fn with_console_log(text: &str) -> String {
    let mut edits = Edits::default();
    with_tree(text, |tree| {
        for node in tree.nodes() {
            if matches!(node.kind, AstKind::IdentifierReference(it) if it.name == "print") {
                edits.replace(node.kind.span(), "console.log");
            }
        }
    });
    edits.apply(text)
}
