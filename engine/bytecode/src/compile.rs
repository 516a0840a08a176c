//! The entry points, and the pipeline behind them.

use std::borrow::Cow;
use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_ast_visit::VisitMut;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{SemanticBuilder, Stats};
use oxc_span::{GetSpan, LabeledSpan, SourceType, Span};

use crate::CompileErrorKind::{Syntax, TooLarge};
use crate::call_targets::{self, MAX_CALL_TARGETS, Unmask};
use crate::scope::{self, Goal, Interface};
use crate::{
    CompileError, FunctionCode, Module, OuterScope, Script, Source, generate, stack, survey,
};

/// Compiling an `eval` takes time for each, and an `eval` that calls `eval` adds one.
const MAX_SCOPES_AROUND_EVAL: usize = 1000;
const NOT_ASSIGNABLE: &str = "Cannot assign to this expression";
/// How oxc's errors start for what only the code around a direct `eval` can allow. Scope analysis
/// checks those uses instead.
const ERRORS_OF_CONTEXT: [&str; 5] = [
    "Unexpected new.target",
    "Private identifier '#",
    "Private field '#",
    "Super calls are not permitted",
    "'super' can only be referenced",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompileOptions {
    /// Accepts `%Name(...)` calls.
    pub allow_natives: bool,
    /// Takes `0..$$Name(...)` for `%Name(...)`.
    pub portable_natives: bool,
}

pub fn compile_script(source: Rc<Source>, options: CompileOptions) -> Result<Script, CompileError> {
    let (code, interface) = Compiler::new(&source, options, Goal::Script).compile()?;
    Ok(Script { code, declarations: interface.globals })
}

pub fn compile_module(source: Rc<Source>, options: CompileOptions) -> Result<Module, CompileError> {
    let (code, interface) = Compiler::new(&source, options, Goal::Module).compile()?;
    Ok(Module { code, linkage: interface.module })
}

/// Compiles the argument of an `eval`, which is direct if it has a scope to see. Unlike a script,
/// it keeps its `let` and `const` to itself, and in strict code its other declarations too.
pub fn compile_eval(
    source: Rc<Source>,
    outer: Option<&Rc<OuterScope>>,
    options: CompileOptions,
) -> Result<Script, CompileError> {
    if outer.is_some_and(|outer| outer.outwards().count() > MAX_SCOPES_AROUND_EVAL) {
        let message =
            format!("a direct eval is nested in more than {MAX_SCOPES_AROUND_EVAL} scopes");
        return Err(TooLarge.at(&source, 0, message));
    }
    let (code, interface) = Compiler::new(&source, options, Goal::Eval(outer)).compile()?;
    Ok(Script { code, declarations: interface.globals })
}

/// Compiles the function of `new Function` and its kin, whose `keywords` are such as
/// `async function*`. Its closure needs no context.
pub fn compile_dynamic_function(
    [keywords, parameters, body]: [&str; 3],
    make_source: impl FnOnce(String) -> Source,
    options: CompileOptions,
) -> Result<Rc<FunctionCode>, CompileError> {
    let head = format!("{keywords} anonymous({parameters}\n) ");
    let source = Rc::new(make_source(format!("{head}{{\n{body}\n}}")));
    let compiler = Compiler::new(&source, options, Goal::Script);
    let program = compiler.parse()?;

    // Both parts are valid on their own just if the parser found the body where we put it.
    let expected = Span::new(head.len() as u32, source.text.len() as u32);
    let is_whole = matches!(
        program.body.as_slice(),
        [Statement::FunctionDeclaration(function)]
            if function.body.as_ref().is_some_and(|body| body.span == expected)
    );
    if !is_whole {
        let message = "The parameters and the body of a function must each be valid on their own";
        return Err(Syntax.at(&source, expected.start, message));
    }
    Ok(compiler.translate(&program)?.0.functions[0].clone())
}

struct Compiler<'s> {
    allocator: Allocator,
    source: &'s Rc<Source>,
    options: CompileOptions,
    goal: Goal<'s>,
}

/// A syntax error's place and message.
type Complaint = (Span, Cow<'static, str>);

impl<'s> Compiler<'s> {
    fn new(source: &'s Rc<Source>, options: CompileOptions, goal: Goal<'s>) -> Self {
        Compiler { allocator: Allocator::default(), source, options, goal }
    }

    fn compile(&self) -> Result<(Rc<FunctionCode>, Interface), CompileError> {
        self.translate(&self.parse()?)
    }

    fn parse(&self) -> Result<Program<'_>, CompileError> {
        let mut program = stack::for_parser(self.source, || self.parse_with_call_targets())?
            .map_err(|complaint| self.error(complaint))?;
        if let Goal::Eval(Some(outer)) = self.goal
            && outer.is_strict()
            && let Ok(mut strict) = self.parse_text("'use strict'")
        {
            // Its empty span tells it from a directive of the source.
            let mut directive = strict.directives.remove(0);
            (directive.span, directive.expression.span) = (Span::empty(0), Span::empty(0));
            program.directives.insert(0, directive);
        }
        Ok(program)
    }

    fn parse_with_call_targets(&self) -> Result<Program<'_>, Complaint> {
        let (mut text, mut targets) = (self.source.text.as_str(), Vec::new());
        let mut program = loop {
            match self.parse_text(text) {
                Ok(program) => break program,
                Err((span, message)) => {
                    let may_be_call = message == NOT_ASSIGNABLE && targets.len() < MAX_CALL_TARGETS;
                    let target = may_be_call.then(|| {
                        let alone = self.allocator.alloc_str(&call_targets::isolate(text, span));
                        let mut program = self.parse_text(alone).ok()?;
                        call_targets::take_target(&self.allocator, &mut program, span)
                    });
                    targets.push(target.flatten().ok_or((span, message))?);
                    self.source.call_assignment.get_or_init(|| span.start);
                    let mut masked = text.to_owned();
                    let range = span.start as usize..span.end as usize;
                    masked.replace_range(range.clone(), &"$".repeat(range.len()));
                    text = self.allocator.alloc_str(&masked);
                }
            }
        };
        let mut unmask = Unmask(targets);
        if !unmask.0.is_empty() {
            unmask.visit_program(&mut program);
        }
        unmask.0.first().map_or(Ok(program), |target| Err((target.span(), NOT_ASSIGNABLE.into())))
    }

    fn parse_text<'a>(&'a self, text: &'a str) -> Result<Program<'a>, Complaint> {
        let is_module = matches!(self.goal, Goal::Module);
        let source_type = if is_module { SourceType::mjs() } else { SourceType::script() };
        let options = ParseOptions {
            parse_regular_expression: true,
            allow_v8_intrinsics: self.options.allow_natives,
            ..ParseOptions::default()
        };
        let parsed = Parser::new(&self.allocator, text, source_type).with_options(options).parse();
        let complaint =
            parsed.diagnostics.errors().find_map(|it| self.heed(&it.message, &it.labels));
        complaint.map_or(Ok(parsed.program), Err)
    }

    fn translate<'a>(
        &'a self,
        program: &'a Program<'a>,
    ) -> Result<(Rc<FunctionCode>, Interface), CompileError> {
        let survey = survey::survey(program, self.source)?;
        stack::for_tree(survey.depth, || {
            // Without an estimate of what it will find, oxc walks the tree once more to count.
            let size = program.span.end;
            let estimate = Stats::new(0, size / 256, size / 128, size / 32);
            let checked = SemanticBuilder::new_compiler().with_stats(estimate).build(program);
            checked
                .diagnostics
                .errors()
                .find_map(|it| self.heed(&it.message, &it.labels))
                .map(|complaint| self.error(complaint))
                .or(survey.unsupported)
                .map_or(Ok(()), Err)?;
            let (scopes, interface) = scope::analyze(program, self.goal, &self.allocator)
                .map_err(|(position, message)| Syntax.at(self.source, position, message))?;
            Ok((generate::program(program, &scopes, self.source, self.options)?, interface))
        })
    }

    /// One of oxc's errors, unless it does not apply.
    fn heed(&self, message: &str, labels: &[LabeledSpan]) -> Option<Complaint> {
        let is_direct_eval = matches!(self.goal, Goal::Eval(Some(_)));
        if is_direct_eval && ERRORS_OF_CONTEXT.iter().any(|start| message.starts_with(start)) {
            return None;
        }
        // Earlier labels give background, such as the first of two declarations.
        let label = labels.iter().max_by_key(|label| (label.primary(), label.offset()));
        let span = label.map_or(Span::empty(0), |it| Span::sized(it.offset(), it.len()));
        Some((span, message.to_owned().into()))
    }

    fn error(&self, (span, message): Complaint) -> CompileError {
        Syntax.at(self.source, span.start, message)
    }
}
