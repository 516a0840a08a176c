//! A parsed script, and the questions that the reducer and the mutator ask about it.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, CallExpression, Expression, ForStatementInit, FormalParameters, FunctionBody,
    Statement,
};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{AstNode, NodeId, Semantic, SemanticBuilder, SymbolId};
use oxc_span::{GetSpan, SourceType, Span};
use oxc_syntax::operator::UnaryOperator;

pub const MAX_TOKENS: usize = 1_000_000;
/// oxc recurses with no guard, at worst once for each token. Untouched stack costs no memory.
const STACK_PER_TOKEN: usize = 4096;
const BASE_STACK: usize = 256 * 1024;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("syntax error: {0}")]
    Syntax(String),
    #[error("the program is too large to parse: it has over {MAX_TOKENS} tokens")]
    TooLarge,
}

pub struct Tree<'a> {
    pub source: &'a str,
    pub semantic: Semantic<'a>,
    /// The messages of the errors that the parser went on after.
    pub parser_errors: Vec<String>,
}

/// A function with a name that is declared as it, or initialized with it.
pub struct NamedFunction<'a> {
    pub symbol: SymbolId,
    pub parameters: &'a FormalParameters<'a>,
    pub body: Option<&'a FunctionBody<'a>>,
    /// What it returns, if it does nothing else.
    pub result: Option<&'a Expression<'a>>,
}

/// An upper bound on the tokens: a run of letters, and any other visible byte, count as one.
fn count_tokens(source: &str) -> usize {
    let words =
        source.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic());
    words.filter(|word| !word[0].is_ascii_whitespace()).count()
}

/// What must hold for a program to get a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    NoError,
    ParserReachesEnd,
}

/// Parses a script, or a module if it has a module's syntax, and lends the tree to `inspect`.
/// Refuses a program in which oxc finds any error.
pub fn with_tree<T>(source: &str, inspect: impl FnOnce(&Tree) -> T) -> Result<T, ParseError> {
    parse(source, Demand::NoError, inspect)
}

/// Like [`with_tree`], for any program of which oxc can build a tree. Its errors are not always the
/// standard's, and the engine that a program is meant for may have other rules still.
pub fn with_lenient_tree<T>(
    source: &str,
    inspect: impl FnOnce(&Tree) -> T,
) -> Result<T, ParseError> {
    parse(source, Demand::ParserReachesEnd, inspect)
}

fn parse<T>(
    source: &str,
    demand: Demand,
    inspect: impl FnOnce(&Tree) -> T,
) -> Result<T, ParseError> {
    let tokens = count_tokens(source);
    if tokens > MAX_TOKENS {
        return Err(ParseError::TooLarge);
    }
    let stack = BASE_STACK + tokens * STACK_PER_TOKEN;
    stacker::maybe_grow(stack, stack, || {
        let allocator = Allocator::default();
        let options = ParseOptions {
            preserve_parens: false,
            allow_v8_intrinsics: true,
            ..ParseOptions::default()
        };
        let parsed = Parser::new(&allocator, source, SourceType::unambiguous())
            .with_options(options)
            .parse();
        if let Some(error) = parsed.diagnostics.first()
            && (demand == Demand::NoError || parsed.panicked)
        {
            return Err(ParseError::Syntax(error.to_string()));
        }
        let analyzed = SemanticBuilder::new()
            .with_build_nodes(true)
            .with_check_syntax_error(demand == Demand::NoError)
            .build(&parsed.program);
        if let Some(error) = analyzed.diagnostics.first().filter(|_| demand == Demand::NoError) {
            return Err(ParseError::Syntax(error.to_string()));
        }
        let parser_errors = parsed.diagnostics.iter().map(ToString::to_string).collect();
        Ok(inspect(&Tree { source, semantic: analyzed.semantic, parser_errors }))
    })
}

impl<'a> Tree<'a> {
    pub fn text(&self, node: &impl GetSpan) -> &'a str {
        node.span().source_text(self.source)
    }

    /// All nodes, each before its children.
    pub fn kinds(&self) -> impl Iterator<Item = AstKind<'a>> + '_ {
        self.semantic.nodes().iter().map(AstNode::kind)
    }

    pub fn parent(&self, node: NodeId) -> AstKind<'a> {
        self.semantic.nodes().parent_kind(node)
    }

    /// Each statement list, with the number of lists around it.
    pub fn statement_lists(&self) -> Vec<(usize, &'a [Statement<'a>])> {
        let mut lists = Vec::new();
        let mut open: Vec<Span> = Vec::new();
        for kind in self.kinds() {
            let statements: &[Statement] = match kind {
                AstKind::Program(program) => &program.body,
                AstKind::FunctionBody(body) => &body.statements,
                AstKind::BlockStatement(block) => &block.body,
                AstKind::StaticBlock(block) => &block.body,
                AstKind::SwitchCase(case) => &case.consequent,
                _ => continue,
            };
            while open.pop_if(|outer| !outer.contains_inclusive(kind.span())).is_some() {}
            lists.push((open.len(), statements));
            open.push(kind.span());
        }
        lists
    }

    /// Every expression that is used only for its value, from the end of the program to its start,
    /// and each before its operands. Any other expression can take its place.
    pub fn values(&self) -> Vec<&'a Expression<'a>> {
        let mut values: Vec<_> = self.kinds().flat_map(operands).collect();
        values.sort_by_key(|value| (std::cmp::Reverse(value.span().end), value.span().start));
        values
    }

    /// The identifiers that refer to a symbol.
    pub fn references(&self, symbol: SymbolId) -> impl Iterator<Item = &AstNode<'a>> {
        self.semantic
            .symbol_references(symbol)
            .map(|reference| self.semantic.nodes().get_node(reference.node_id()))
    }

    /// The calls that name this symbol as their callee.
    pub fn calls(&self, symbol: SymbolId) -> Vec<&'a CallExpression<'a>> {
        let call = |node: &AstNode| match self.parent(node.id()) {
            AstKind::CallExpression(call) if call.callee.span() == node.span() => Some(call),
            _ => None,
        };
        self.references(symbol).filter_map(call).collect()
    }

    pub fn named_functions(&self) -> Vec<NamedFunction<'a>> {
        let named = |node: &AstNode<'a>| {
            let (id, parameters, body, result) = match node.kind() {
                AstKind::Function(function) => {
                    (function.id.as_ref(), &*function.params, function.body.as_deref(), None)
                }
                AstKind::ArrowFunctionExpression(arrow) => {
                    (None, &*arrow.params, arrow.get_function_body(), arrow.get_expression())
                }
                _ => return None,
            };
            let id = match self.parent(node.id()) {
                AstKind::VariableDeclarator(declarator) => declarator.id.get_binding_identifier(),
                _ => id,
            };
            Some(NamedFunction {
                symbol: id?.symbol_id(),
                parameters,
                body,
                result: result.or_else(|| sole_result(body?)),
            })
        };
        self.semantic.nodes().iter().filter_map(named).collect()
    }
}

/// What a function body returns, if it does nothing else.
pub fn sole_result<'a>(body: &'a FunctionBody<'a>) -> Option<&'a Expression<'a>> {
    match &body.statements[..] {
        [Statement::ReturnStatement(statement)] => statement.argument.as_ref(),
        _ => None,
    }
}

/// What a function expression returns, if it does nothing else.
pub fn returned_by<'a>(function: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    match function {
        Expression::ArrowFunctionExpression(arrow) => {
            arrow.get_expression().or_else(|| sole_result(arrow.get_function_body()?))
        }
        Expression::FunctionExpression(function) => sole_result(function.body.as_ref()?),
        _ => None,
    }
}

pub fn is_literal(value: &Expression) -> bool {
    match value {
        Expression::UnaryExpression(unary) => {
            unary.operator == UnaryOperator::UnaryNegation && unary.argument.is_literal()
        }
        _ => value.is_literal(),
    }
}

/// The children that a node uses only for their value: not callees, assignment targets or the
/// operand of `delete`. Loop tests and updates are left out, as a change there seldom terminates.
pub fn operands<'a>(kind: AstKind<'a>) -> Vec<&'a Expression<'a>> {
    let arguments = |arguments: &'a [Argument<'a>]| {
        arguments.iter().filter_map(Argument::as_expression).collect()
    };
    let mut operands: Vec<&Expression> = match kind {
        AstKind::ExpressionStatement(it) => vec![&it.expression],
        AstKind::VariableDeclarator(it) => it.init.iter().collect(),
        AstKind::ReturnStatement(it) => it.argument.iter().collect(),
        AstKind::ThrowStatement(it) => vec![&it.argument],
        AstKind::ExportDefaultDeclaration(it) => {
            it.declaration.as_expression().into_iter().collect()
        }
        AstKind::IfStatement(it) => vec![&it.test],
        AstKind::SwitchStatement(it) => vec![&it.discriminant],
        AstKind::SwitchCase(it) => it.test.iter().collect(),
        AstKind::WithStatement(it) => vec![&it.object],
        AstKind::ForStatement(it) => {
            it.init.iter().filter_map(ForStatementInit::as_expression).collect()
        }
        AstKind::ForInStatement(it) => vec![&it.right],
        AstKind::ForOfStatement(it) => vec![&it.right],
        AstKind::ArrowFunctionExpression(it) => it.get_expression().into_iter().collect(),
        AstKind::FormalParameter(it) => it.initializer.as_deref().into_iter().collect(),
        AstKind::AssignmentPattern(it) => vec![&it.right],
        AstKind::AssignmentTargetWithDefault(it) => vec![&it.init],
        AstKind::PropertyDefinition(it) => it.value.iter().collect(),
        AstKind::BinaryExpression(it) => vec![&it.left, &it.right],
        AstKind::LogicalExpression(it) => vec![&it.left, &it.right],
        AstKind::ConditionalExpression(it) => vec![&it.consequent, &it.alternate, &it.test],
        AstKind::AssignmentExpression(it) => vec![&it.right],
        AstKind::SequenceExpression(it) => it.expressions.iter().collect(),
        AstKind::UnaryExpression(it) => match it.operator {
            UnaryOperator::Delete => Vec::new(),
            UnaryOperator::Typeof if it.argument.is_identifier_reference() => Vec::new(),
            _ => vec![&it.argument],
        },
        AstKind::AwaitExpression(it) => vec![&it.argument],
        AstKind::YieldExpression(it) => it.argument.iter().collect(),
        AstKind::SpreadElement(it) => vec![&it.argument],
        AstKind::TemplateLiteral(it) => it.expressions.iter().collect(),
        AstKind::ArrayExpression(it) => {
            it.elements.iter().filter_map(|element| element.as_expression()).collect()
        }
        AstKind::ObjectProperty(it) if !it.shorthand && !it.method && !it.kind.is_accessor() => {
            vec![&it.value]
        }
        AstKind::CallExpression(it) => arguments(&it.arguments),
        AstKind::NewExpression(it) => arguments(&it.arguments),
        AstKind::StaticMemberExpression(it) => vec![&it.object],
        AstKind::PrivateFieldExpression(it) => vec![&it.object],
        AstKind::PrivateInExpression(it) => vec![&it.right],
        AstKind::ComputedMemberExpression(it) => vec![&it.object, &it.expression],
        _ => Vec::new(),
    };
    operands.retain(|operand| !operand.is_super());
    operands
}
