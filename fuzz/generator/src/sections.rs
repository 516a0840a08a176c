//! A program is a row of sections. Each has topics and globals of its own, and most have a
//! *subject*: a function under test, with the calls that drive it.

use birdstrike_syntax::ast::{Expr, Function, Names, Stmt, array, name, number, path, string};
use birdstrike_syntax::print;

use crate::dialect::Part;
use crate::generator::{Generator, Section};
use crate::grammar::Edge;
use crate::input::Input;
use crate::prelude::{self, guarded, report};
use crate::regexp;
use crate::signatures::{SIGNATURES, Signature};
use crate::swarm::{Swarm, Topic};
use crate::types::Ty;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Script,
    Module,
}

type Build = fn(&mut Generator);

/// A kind of program: its weights without and with [`Recipe::favours_front_end`](crate::generator::Recipe),
/// and how many of each section a hundred such programs have.
type Layout = ([usize; 2], &'static [(usize, Build)]);

/// Jurors err most on the library, and it costs a reduction to show that. So the library has
/// programs of its own, which are quick to run. Their folding section gives each an optimized function.
const LAYOUTS: &[Layout] = &[
    (
        [39, 39],
        &[
            (100, Generator::hot_section),
            (35, Generator::table_section),
            (22, Generator::grid_section),
            (40, Generator::unions_section),
            (100, Generator::hot_section),
            (30, Generator::identities_section),
            (40, Generator::memory_section),
            (20, Generator::builtins_section),
            (15, Generator::script_section),
        ],
    ),
    // These spread the fixed cost of a run over more subjects.
    (
        [10, 10],
        &[
            (300, Generator::hot_section),
            (100, Generator::table_section),
            (50, Generator::grid_section),
            (300, Generator::hot_section),
            (100, Generator::memory_section),
            (80, Generator::builtins_section),
            (40, Generator::script_section),
        ],
    ),
    (
        [27, 27],
        &[
            (220, Generator::guard_section),
            (30, Generator::identities_section),
            (40, Generator::unions_section),
        ],
    ),
    (
        [12, 48],
        &[
            (100, Generator::folding_section),
            (100, Generator::products_section),
            (230, Generator::regexp_section),
            (260, Generator::near_miss_section),
            (50, Generator::global_names_section),
        ],
    ),
    (
        [10, 24],
        &[
            (100, Generator::folding_section),
            (300, Generator::products_section),
            (330, Generator::cold_section),
        ],
    ),
    (
        [14, 14],
        &[
            (100, Generator::folding_section),
            (650, Generator::protocol_section),
            (400, Generator::misuse_section),
        ],
    ),
];

/// Topics whose faults lie in the front end or the runtime, and show without a compilation.
const COLD_TOPICS: &[Topic] = &[
    Topic::Library,
    Topic::Library,
    Topic::Library,
    Topic::Library,
    Topic::Scopes,
    Topic::Scopes,
    Topic::Scopes,
    Topic::Classes,
    Topic::Patterns,
    Topic::Reshaping,
    Topic::Iterators,
    Topic::Exceptions,
    Topic::Generators,
    Topic::Async,
    Topic::Proxies,
    Topic::Values,
];

/// Adds a paragraph to the program's text, after the helpers that it is the first to need.
fn with_section(mut text: String, statements: &[Stmt]) -> String {
    let section = print::statements(statements);
    for (call, helpers) in prelude::OPTIONAL {
        if section.contains(call) && !text.contains(helpers) {
            text = text + "\n" + helpers;
        }
    }
    text + "\n" + &section
}

impl Generator {
    pub fn program(&mut self, goal: Goal) -> String {
        self.is_strict = goal == Goal::Module || self.percent(8);
        let mut text =
            String::from(if self.is_strict { "\"use strict\";\n" } else { "" }) + prelude::TEXT;
        let older = prelude::BEFORE_EDITION.into_iter().filter(|it| !self.has_edition(it.0));
        text.extend(older.map(|it| it.1));
        let mut sections = self.layout();
        if goal == Goal::Module && self.has_edition(2022) && self.has(Part::Async) {
            // They come first, while no other job waits and no builtin has been replaced.
            sections.splice(0..0, [Self::module_graph as Build; 3]);
        }
        for build in sections {
            self.choose.next_slot();
            let mut statements = self.section(build);
            if goal == Goal::Module {
                statements = self.with_exports(statements);
            }
            text = with_section(text, &statements);
        }
        if goal == Goal::Module {
            text += &print::statements(&self.module_ending());
        }
        if self.has_jobs {
            return with_section(text, &[prelude::clock().into()]);
        }
        text + &print::statements(&[report([]).into()])
    }

    fn layout(&mut self) -> Vec<Build> {
        let column = usize::from(self.recipe.favours_front_end);
        let rows = *self.choose.weighted(LAYOUTS, |layout| layout.0[column]);
        let mut sections = Vec::new();
        for &(hundredths, build) in rows.1 {
            let count = hundredths / 100 + usize::from(self.percent(hundredths % 100));
            sections.extend(vec![build; count]);
        }
        sections
    }

    fn section(&mut self, build: Build) -> Vec<Stmt> {
        self.scopes = crate::scopes::Scopes::new();
        (self.section, self.frame, self.cost) = (Section::default(), self.script_frame(), 0);
        self.swarm = Swarm::draw(&mut self.choose, self.recipe.dialect);
        self.restart_local_names();
        let statements = self.collect(|g| {
            build(g);
            g.report_globals();
        });
        std::mem::take(&mut self.world).into_iter().chain(statements).collect()
    }

    fn lead_with(&mut self, topic: Topic) {
        self.swarm = Swarm::led_by(topic, &mut self.choose, self.recipe.dialect);
    }

    fn hot_section(&mut self) {
        let is_numeric = matches!(
            self.swarm.lead,
            Topic::Arithmetic | Topic::Bits | Topic::Math | Topic::Ranges
        );
        // In a small subject, few other checks can fail before the one that is wrong or missing.
        let counts: &[usize] =
            if is_numeric { &[1, 2, 2, 3, 4, 6] } else { &[2, 2, 3, 3, 4, 5, 6] };
        let inputs = self.inputs();
        let subject = self.subject(inputs, |g| {
            if !is_numeric && g.percent(70) {
                g.keep_log();
            }
            for _ in 0..g.pick(counts) {
                g.choose.next_slot();
                let may_throw = [Topic::Library, Topic::Scopes, Topic::BigInts, Topic::Using]
                    .iter()
                    .any(|&it| g.is_on(it));
                if may_throw && g.percent(50) { g.guarded(Self::statement) } else { g.statement() }
            }
        });
        self.drive(&subject);
    }

    /// Subjects of one operation each, on their bare parameters. In a longer subject, the first check
    /// that a new value fails hides whether the later ones are there.
    fn guard_section(&mut self) {
        self.swarm.bounded_rate = 0;
        for _ in 0..5 {
            self.choose.next_slot();
            self.restart_local_names();
            (self.cost, self.section.ticks) = (0, false);
            let inputs = self.inputs();
            let subject = self.subject(inputs, |g| {
                g.depth = 1;
                if g.percent(45) {
                    return g.statement();
                }
                // The accumulators would be constants here.
                g.scopes.innermost().variables.truncate(3);
                (0..3).find_map(|_| g.binding());
            });
            self.drive_guards(&subject);
        }
    }

    /// Few of these statements deopt, so one subject can have many.
    fn memory_section(&mut self) {
        use Topic::*;
        let topic =
            self.pick(&[Objects, Objects, Arrays, TypedArrays, TypedArrays, Closures, Closures]);
        self.lead_with(topic);
        let inputs = self.inputs();
        let subject = self.subject(inputs, |g| {
            g.keep_log();
            for _ in 0..2 {
                g.choose.next_slot();
                if let Some(places) = g.places() {
                    g.several(&[3], |g| g.hazard(&places));
                }
            }
        });
        self.drive(&subject);
    }

    /// A deopt skips the rest of its function, so the rows are spread over several.
    fn table_section(&mut self) {
        let rows = self.pick(&[&[3, 3, 4, 6][..], &[3, 4, 12]]);
        self.swarm = Swarm::numeric(&mut self.choose);
        let types = self.pick(&[[Ty::Int, Ty::Int], [Ty::Int, Ty::Int], [Ty::Int, Ty::Num]]);
        let mut inputs = types.map(|ty| self.input(ty));
        self.relate(&mut inputs);
        let [x, y] = inputs;
        let inputs = [x, y, Input::fixed(vec![number(0); 2])];
        let table = |&rows: &usize| {
            self.restart_local_names();
            self.subject(inputs.clone(), |g| {
                // The accumulators would be constants here.
                g.scopes.innermost().variables.truncate(2);
                for _ in 0..rows {
                    g.choose.next_slot();
                    g.table_row();
                }
            })
        };
        for subject in Vec::from_iter(rows.iter().map(table)) {
            self.drive_table(&subject);
        }
    }

    fn grid_section(&mut self) {
        self.swarm = Swarm::numeric(&mut self.choose);
        let [x, y] = [(); 2].map(|()| self.input(Ty::Int));
        let subject = self.subject([x, y, Input::fixed(vec![number(0); 2])], |g| {
            g.scopes.innermost().variables.truncate(2);
            g.grid();
        });
        self.drive_grid(&subject);
    }

    fn identities_section(&mut self) {
        let ty = self.pick(&[Ty::Num, Ty::Num, Ty::Int, Ty::Any]);
        let (id, mut values) = (self.fresh_name("f"), self.edge_values(ty, 20));
        // What it gets while it warms up decides whether it computes in integers, in doubles or on
        // any values.
        let tame = if ty == Ty::Any { string("3") } else { self.constant(ty, Edge::Tame) };
        values.splice(0..0, [tame.clone(), tame]);
        let operand = if ty == Ty::Int { name("x").op("|", number(0)) } else { name("x") };
        let operations = array((0..24).map(|_| self.identity(&operand)));
        let function = Function::new(&["x"], vec![Stmt::Return(operations)]);
        self.emit(Stmt::Function(Function { name: Some(id.clone()), ..function }));
        self.emit(prelude::each(name(&id), [values, vec![number(0)], vec![number(0)]]));
    }

    /// Operations on constants, which an optimizer works out with code of its own.
    fn folding_section(&mut self) {
        let id = self.fresh_name("f");
        let operations = array((0..30).map(|_| self.constant_operation()));
        let function = Function::new(&[], vec![Stmt::Return(operations)]);
        self.emit(Stmt::Function(Function { name: Some(id.clone()), ..function }));
        self.emit(prelude::each(name(&id), [3, 1, 1].map(|calls| vec![number(0); calls])));
    }

    fn unions_section(&mut self) {
        let id = self.fresh_name("f");
        let operations = array((0..40).map(|_| self.use_of_unions()));
        let function = Function::new(&["x", "y"], vec![Stmt::Return(operations)]);
        self.emit(Stmt::Function(Function { name: Some(id.clone()), ..function }));
        // It is first optimized for one side of each union, and later with all sides seen.
        let sides = [&[1, 1, 1, 0][..], &[1, 1, 1, 0], &[0]];
        self.emit(prelude::each(
            name(&id),
            sides.map(|all| all.iter().map(|&it| number(it)).collect()),
        ));
    }

    /// A function that runs twice. It costs no compilation, so it can be long.
    fn cold_section(&mut self) {
        let topic = self.pick(COLD_TOPICS);
        self.lead_with(topic);
        let inputs = self.inputs();
        let subject = self.subject(inputs, |g| {
            for _ in 0..if topic == Topic::Library { 8 } else { 3 } {
                g.choose.next_slot();
                g.cost = 0;
                g.guarded(|g| g.statements(&[1, 1, 2]));
            }
        });
        self.drive_cold(&subject);
    }

    fn global_names_section(&mut self) {
        if self.has(Part::Eval) {
            self.colliding_globals();
        }
    }

    /// Statements in the script itself, around a loop that gets hot.
    fn script_section(&mut self) {
        self.guarded(|g| {
            g.bind_with("var", number(1), Ty::Int);
            g.bind_with("let", number(0.5), Ty::Num);
            g.statements(&[0, 1]);
            g.hot_loop();
            g.statements(&[0, 1]);
        });
    }

    /// One builtin, on the product of values for its receiver and its parameters.
    fn builtins_section(&mut self) {
        self.lead_with(Topic::Library);
        let Some(signature) = self.signature(|_| true) else { return };
        let mut types = signature.input_types();
        let types = [(); 3].map(|()| types.next().unwrap_or(Ty::Int));
        let inputs = types.map(|ty| self.input(ty));
        let subject = self.subject(inputs, |g| {
            // Others that take the same arguments share the compilation.
            let is_alike = |it: &Signature| it.types().next() == signature.types().next();
            let others = g.several(&[0, 1, 2, 3], |g| g.signature(is_alike));
            for signature in [signature].into_iter().chain(others.into_iter().flatten()) {
                g.choose.next_slot();
                g.guarded(|g| {
                    let mut unused = Vec::from_iter(g.scopes.locals().take(3).cloned());
                    let call = g.builtin_with(signature, &mut |g, ty| match unused
                        .iter()
                        .position(|it| it.ty == ty)
                    {
                        Some(position) => unused.remove(position).read(),
                        None => g.storable(ty),
                    });
                    g.bind(call, signature.result);
                });
            }
            g.scopes.mark_assigned("x");
        });
        self.drive(&subject);
    }

    /// Some builtins, each on a product of values. It costs no compilation.
    fn products_section(&mut self) {
        // The program's own functions and classes are long, and subjects pass them to builtins too.
        let is_long = |ty: Ty| ty.is_callee() || ty == Ty::Instance;
        let is_usual = |it: &&Signature| {
            it.is_in(self.recipe.dialect) && !it.is_rare && !it.types().any(is_long)
        };
        let all = Vec::from_iter(SIGNATURES.iter().filter(is_usual));
        self.lead_with(Topic::Library);
        for turn in 0..6 {
            self.choose.next_slot();
            // By turns, a builtin is as likely as it has operands to combine, and as its weight.
            let weight =
                |it: &Signature| if turn % 2 == 0 { it.types().count().pow(2) } else { it.weight };
            let signature = *self.choose.weighted(&all, |it| weight(it));
            let calls = self.constantly(|g| g.product_of_calls(signature));
            self.emit(guarded(vec![calls.into()]));
        }
    }

    /// Some builtins, each used rightly and wrongly. It comes last, since some of them touch open
    /// behaviour, after which engines are no longer compared.
    fn misuse_section(&mut self) {
        // The inexact ones all do, so they keep to a few programs.
        let is_inexact = self.percent(3);
        let mut all = Vec::from_iter(SIGNATURES.iter().filter(|it| it.is_in(self.recipe.dialect)));
        all.retain(|it| it.is_inexact == (is_inexact && self.has_edition(2015)));
        self.lead_with(Topic::Library);
        for turn in 0..6 {
            self.choose.next_slot();
            // By turns, each builtin is as likely as any other, and as likely as its weight.
            let signature =
                *self.choose.weighted(&all, |it| if turn % 2 == 0 { 1 } else { it.weight });
            let call = self.constantly(|g| {
                g.misuse(signature)
                    .unwrap_or_else(|| report([g.builtin_with(signature, &mut Self::fresh)]))
            });
            self.emit(guarded(vec![call.into()]));
        }
    }

    fn protocol_section(&mut self) {
        self.lead_with(Topic::Objects);
        let (object, steps) = self.constantly(|g| match g.below(20) {
            0..=4 if g.has(Part::Proxies) => g.internal_methods(),
            5..=7 if g.has(Part::Iterators) => g.method_sequence(),
            8..=10 if g.has(Part::Generators) => g.resumptions(),
            11 | 12 if g.has(Part::Generators) => g.delegation(),
            13 if g.has(Part::Async) => g.promise_constructors(),
            14 if g.has(Part::Classes) => g.constructions(),
            15 if g.has_edition(2015) => g.far_elements(),
            16 => g.updates(),
            _ => g.coercions(),
        });
        let step = |step| Function::new(&[], vec![Stmt::Return(step)]);
        let steps = steps.into_iter().map(|it| step(it).into()).collect();
        self.emit(guarded(vec![
            Stmt::declare("var", name("o"), object),
            prelude::in_turn(steps).into(),
        ]));
    }

    fn regexp_section(&mut self) {
        if !self.has(Part::RegExp) {
            return;
        }
        self.lead_with(Topic::RegExps);
        if self.recipe.dialect.has_all_syntax() {
            self.choose.next_slot();
            let patterns = self.several(&[12], |g| string(&regexp::jumble(&mut g.choose)));
            let regexp = name("re").assign(name("RegExp").construct(["x", "y"].map(name)));
            let matches = string(regexp::JUMBLE_SUBJECT).method("match", [regexp]);
            let body = vec![Stmt::Return(array([matches, name("re").dot("source")]))];
            let flags = ["g", self.pick(&["gu", "gv"])].map(string).into();
            let attempt = Function::new(&["x", "y", "re"], body).into();
            self.emit(prelude::each(attempt, [patterns, flags, vec![number(0)]]));
        }
        for _ in 0..5 {
            self.choose.next_slot();
            self.section.texts.clear();
            let mut regexp = self.fresh(Ty::RegExp);
            if let Expr::RegExp { pattern, flags } = &mut regexp
                && self.percent(15)
            {
                // What is left may be an error, or mean something else under the older grammar.
                pattern.remove(self.below(pattern.len()));
                regexp = name("RegExp").construct([string(pattern), string(flags)]);
            }
            let id = name(&self.fresh_name("v"));
            let subjects = array(self.section.texts.iter().cloned().map(Expr::String));
            let mut results =
                vec![subjects.method("map", [path("RegExp.prototype.exec"), id.clone()])];
            if let Some(signature) = self.signature(|it| {
                it.uses_regexp() && (it.parameters.is_some() || it.name == "source")
            }) {
                if let Some(key) = signature.delegate().and_then(|it| self.well_known(it))
                    && !self.recipe.without_churn
                    && self.percent(15)
                {
                    results.push(self.replace_builtin(path("RegExp.prototype"), key));
                }
                let mut value =
                    |g: &mut Self, ty| if Ty::RegExp.fits(ty) { id.clone() } else { g.fresh(ty) };
                results.extend([
                    self.builtin_with(signature, &mut value),
                    id.clone().dot("lastIndex"),
                ]);
            }
            self.emit(guarded(vec![Stmt::declare("var", id, regexp), report(results).into()]));
        }
    }

    fn near_miss_section(&mut self) {
        if !self.recipe.dialect.has_all_syntax() {
            return;
        }
        let attempts = self.several(&[16], |g| {
            g.choose.next_slot();
            g.near_miss_attempt()
        });
        // Each has a line of its own, so that a juror's mistake on one hides nothing about another.
        self.emit(prelude::in_turn(attempts));
    }

    fn with_exports(&mut self, statements: Vec<Stmt>) -> Vec<Stmt> {
        let export = |statement| match statement {
            Stmt::Declare(..) | Stmt::Function(_) | Stmt::Class(_) if self.choose.percent(40) => {
                Stmt::Export(Box::new(statement))
            }
            other => other,
        };
        statements.into_iter().map(export).collect()
    }

    fn module_ending(&mut self) -> Vec<Stmt> {
        self.section(|g| {
            g.lead_with(Topic::Async);
            g.frame.may_await = g.has_edition(2022) && g.has(Part::Async);
            g.guarded(|g| g.statements(&[1, 2, 3]));
            let value = g.literal(Ty::Any);
            g.out.extend([
                Stmt::ExportNames(
                    Names::Renamed(vec![("f0".to_owned(), "first".to_owned())]),
                    None,
                ),
                Stmt::ExportDefault(value),
            ]);
            if g.has_edition(2020) {
                g.emit(report([
                    name("this"),
                    birdstrike_syntax::ast::prefix("typeof", name("import.meta")),
                ]));
            }
        })
    }
}
