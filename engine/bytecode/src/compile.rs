//! The entry points, and the pipeline behind them.

use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_span::{SourceType, Span};

use crate::CompileErrorKind::{Syntax, TooLarge};
use crate::scope::{self, Goal, Interface};
use crate::{
    CompileError, CompileOptions, FunctionCode, Module, OuterScope, Script, Source, SourceText,
    early, generate, parse, stack, survey,
};

/// Compiling an `eval` takes time for each, and an `eval` that calls `eval` adds one.
const MAX_SCOPES_AROUND_EVAL: usize = 1000;

pub fn compile_script(source: Rc<Source>, options: CompileOptions) -> Result<Script, CompileError> {
    let (code, interface) = Compiler::new(&source, options, Goal::Script).compile()?;
    Ok(Script { code, declarations: interface.globals })
}

/// Lends `inspect` the tree of a script or a module, with natives, and the stack to walk it. Early
/// errors are not looked for.
pub fn with_syntax_tree<T>(
    text: &str,
    is_module: bool,
    inspect: impl FnOnce(&Program<'_>) -> T,
) -> Result<T, CompileError> {
    let source = Rc::new(Source::new("", text));
    let options = CompileOptions { allow_natives: true, ..CompileOptions::default() };
    let compiler =
        Compiler::new(&source, options, if is_module { Goal::Module } else { Goal::Script });
    let mut program = compiler.parse()?;
    program.source_text = &source.text;
    let depth = survey::survey(&program, &source)?.depth;
    Ok(stack::for_tree(depth, || inspect(&program)))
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
    [keywords, parameters, body]: &[SourceText; 3],
    make_source: impl FnOnce(SourceText) -> Source,
    options: CompileOptions,
) -> Result<Rc<FunctionCode>, CompileError> {
    let mut text = SourceText::default();
    text.append(keywords, " anonymous(");
    text.append(parameters, "\n) {\n");
    let body_start = text.byte_length() - "{\n".len();
    text.append(body, "\n}");
    let source = Rc::new(make_source(text));
    let compiler = Compiler::new(&source, options, Goal::Script);
    let program = compiler.parse()?;

    // Both parts are valid on their own just if the parser found the body where we put it.
    let expected = Span::new(body_start as u32, source.text.len() as u32);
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

impl<'s> Compiler<'s> {
    fn new(source: &'s Rc<Source>, options: CompileOptions, goal: Goal<'s>) -> Self {
        Compiler { allocator: Allocator::default(), source, options, goal }
    }

    fn compile(&self) -> Result<(Rc<FunctionCode>, Interface), CompileError> {
        self.translate(&self.parse()?)
    }

    fn parse(&self) -> Result<Program<'_>, CompileError> {
        let is_module = matches!(self.goal, Goal::Module);
        let source_type = if is_module { SourceType::mjs() } else { SourceType::script() };
        parse::parse(&self.allocator, self.source, source_type, self.options)
    }

    fn translate<'a>(
        &'a self,
        program: &'a Program<'a>,
    ) -> Result<(Rc<FunctionCode>, Interface), CompileError> {
        let survey = survey::survey(program, self.source)?;
        stack::for_tree(survey.depth, || {
            early::check(program, self.goal, self.source)?;
            let (scopes, interface) = scope::analyze(program, self.goal, &self.allocator)
                .map_err(|(position, message)| Syntax.at(self.source, position, message))?;
            survey.unsupported.map_or(Ok(()), Err)?;
            Ok((generate::program(program, &scopes, self.source, self.options)?, interface))
        })
    }
}
