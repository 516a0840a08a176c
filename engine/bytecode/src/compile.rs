//! The entry points, and the pipeline behind them.

use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_span::{SourceType, Span};

use crate::CompileErrorKind::{Syntax, TooLarge};
use crate::generate::deferred::{Analyzed, AnalyzedCell, Input, Tree};
use crate::scope::{self, Goal, Interface};
use crate::{
    CompileError, CompileOptions, FunctionCode, Module, OuterScope, Script, Source, SourceText,
    early, parse, stack, survey,
};

/// Compiling an `eval` takes time for each, and an `eval` that calls `eval` adds one.
const MAX_SCOPES_AROUND_EVAL: usize = 1000;

pub fn compile_script(source: Rc<Source>, options: CompileOptions) -> Result<Script, CompileError> {
    compile(source, options, Goal::Script, |_| Ok(())).map(Compiled::into_script)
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
    let (allocator, goal) =
        (Allocator::default(), if is_module { Goal::Module } else { Goal::Script });
    let mut program = parse::parse(&allocator, &source, source_type(goal), options)?;
    program.source_text = &source.text;
    let depth = survey::survey(&program, &source)?.depth;
    Ok(stack::for_tree(depth, || inspect(&program)))
}

pub fn compile_module(source: Rc<Source>, options: CompileOptions) -> Result<Module, CompileError> {
    let Compiled { code, interface, .. } = compile(source, options, Goal::Module, |_| Ok(()))?;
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
    compile(source, options, Goal::Eval(outer), |_| Ok(())).map(Compiled::into_script)
}

/// Compiles the function of `new Function` and its kin, whose `keywords` are such as
/// `async function*`. Its closure needs no context.
pub fn compile_dynamic_function(
    [keywords, parameters, body]: &[SourceText; 3],
    make_source: impl FnOnce(SourceText) -> Source,
    options: CompileOptions,
) -> Result<Script, CompileError> {
    let mut text = SourceText::default();
    text.append(keywords, " anonymous(");
    text.append(parameters, "\n) {\n");
    let body_start = text.byte_length() - "{\n".len();
    text.append(body, "\n}");
    let source = Rc::new(make_source(text));
    // Both parts are valid on their own just if the parser found the body where we put it.
    let expected = Span::new(body_start as u32, source.text.len() as u32);
    let check = |program: &Program<'_>| match program.body.as_slice() {
        [Statement::FunctionDeclaration(function)]
            if function.body.as_ref().is_some_and(|body| body.span == expected) =>
        {
            Ok(())
        }
        _ => {
            let message =
                "The parameters and the body of a function must each be valid on their own";
            Err(Syntax.at(&source, expected.start, message))
        }
    };
    let Compiled { code, has_templates, .. } =
        compile(source.clone(), options, Goal::Script, check)?;
    Ok(Script { code: code.functions[0].clone(), declarations: Vec::new(), has_templates })
}

struct Compiled {
    code: Rc<FunctionCode>,
    interface: Interface,
    has_templates: bool,
}

impl Compiled {
    fn into_script(self) -> Script {
        let Compiled { code, interface, has_templates } = self;
        Script { code, declarations: interface.globals, has_templates }
    }
}

fn source_type(goal: Goal<'_>) -> SourceType {
    if matches!(goal, Goal::Module) { SourceType::mjs() } else { SourceType::script() }
}

/// `check` sees the tree before any pass does.
fn compile(
    source: Rc<Source>,
    options: CompileOptions,
    goal: Goal<'_>,
    check: impl FnOnce(&Program<'_>) -> Result<(), CompileError>,
) -> Result<Compiled, CompileError> {
    let outer = if let Goal::Eval(outer) = goal { outer.cloned() } else { None };
    let (bytes, mut interface, mut has_templates) =
        (source.text.len(), Interface::default(), false);
    let input = Input { allocator: Allocator::default(), source, options, outer };
    let analyzed = AnalyzedCell::try_new(input, |Input { allocator, source, outer, .. }| {
        let goal = match goal {
            Goal::Script => Goal::Script,
            Goal::Module => Goal::Module,
            Goal::Eval(_) => Goal::Eval(outer.as_ref()),
        };
        let program = parse::parse(allocator, source, source_type(goal), options)?;
        check(&program)?;
        let survey = survey::survey(&program, source)?;
        let scopes;
        (scopes, interface) = stack::for_tree(survey.depth, || {
            early::check(&program, goal, source)?;
            scope::analyze(&program, goal, allocator)
                .map_err(|(position, message)| Syntax.at(source, position, message))
        })?;
        has_templates = survey.has_templates;
        survey.unsupported.map_or(Ok(Analyzed { program, scopes, depth: survey.depth }), Err)
    })?;
    let code =
        Tree::of(analyzed).generate(bytes, |generator, program| generator.program(program))?;
    Ok(Compiled { code, interface, has_templates })
}
