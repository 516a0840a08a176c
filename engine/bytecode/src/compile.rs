//! The entry points, and the pipeline behind them.

use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::{LabeledSpan, SourceType, Span};

use crate::CompileErrorKind::Syntax;
use crate::scope::{self, Goal};
use crate::{CompileError, FunctionCode, Script, Source, generate, stack, survey};

#[derive(Clone, Copy, Debug, Default)]
pub struct CompileOptions {
    /// Accepts `%Name(...)` calls.
    pub allow_natives: bool,
}

pub fn compile_script(source: Rc<Source>, options: CompileOptions) -> Result<Script, CompileError> {
    let allocator = Allocator::default();
    compile(&parse(&allocator, &source, options)?, &source, Goal::Script)
}

/// Compiles the argument of an indirect `eval`. Unlike a script, it keeps its `let` and `const`
/// to itself, and in strict code its other declarations too.
pub fn compile_eval(source: Rc<Source>, options: CompileOptions) -> Result<Script, CompileError> {
    let allocator = Allocator::default();
    compile(&parse(&allocator, &source, options)?, &source, Goal::Eval)
}

/// Compiles the function of `new Function`. Its closure needs no context.
pub fn compile_dynamic_function(
    parameters: &str,
    body: &str,
    options: CompileOptions,
) -> Result<Rc<FunctionCode>, CompileError> {
    let head = format!("function anonymous({parameters}\n) ");
    let source = Rc::new(Source::new("<new Function>", format!("{head}{{\n{body}\n}}")));
    let allocator = Allocator::default();
    let program = parse(&allocator, &source, options)?;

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
    Ok(compile(&program, &source, Goal::Script)?.code.functions[0].clone())
}

fn parse<'a>(
    allocator: &'a Allocator,
    source: &'a Source,
    options: CompileOptions,
) -> Result<Program<'a>, CompileError> {
    let parser =
        Parser::new(allocator, &source.text, SourceType::script()).with_options(ParseOptions {
            parse_regular_expression: true,
            allow_v8_intrinsics: options.allow_natives,
            ..ParseOptions::default()
        });
    let parsed = stack::for_parser(source, || parser.parse())?;
    if let Some(error) = parsed.diagnostics.errors().next() {
        return Err(syntax_error(source, &error.message, &error.labels));
    }
    Ok(parsed.program)
}

fn compile<'a>(
    program: &'a Program<'a>,
    source: &Rc<Source>,
    goal: Goal,
) -> Result<Script, CompileError> {
    let survey = survey::survey(program, source)?;
    stack::for_tree(survey.depth, || {
        let checked = SemanticBuilder::new_compiler().build(program);
        if let Some(error) = checked.diagnostics.errors().next() {
            return Err(syntax_error(source, &error.message, &error.labels));
        }
        if let Some(unsupported) = survey.unsupported {
            return Err(unsupported);
        }
        let (scopes, declarations) = scope::analyze(program, goal);
        Ok(Script { code: generate::script(program, &scopes, source)?, declarations })
    })
}

fn syntax_error(source: &Source, message: &str, labels: &[LabeledSpan]) -> CompileError {
    // Earlier labels give background, such as the first of two declarations.
    let label = labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    Syntax.at(source, label.map_or(0, LabeledSpan::offset), message)
}
