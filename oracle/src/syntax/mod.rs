//! What the oracle needs to know of a program's text, and the ways in which it changes that.

pub(crate) mod counters;
mod edits;
#[cfg(feature = "jury")]
pub(crate) mod features;
pub(crate) mod names;
pub(crate) mod natives;
pub(crate) mod sites;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

pub(crate) use edits::Edits;

/// oxc recurses with no guard, at worst once for each token. Untouched stack costs no memory.
const STACK_PER_TOKEN: usize = 4096;
const BASE_STACK: usize = 256 << 10;
const MAX_TOKENS: usize = 1_000_000;

/// As much of a script or a module as parses. The engines report its errors.
pub(crate) struct Tree<'a> {
    pub program: &'a Program<'a>,
    /// Whether all of it has parsed.
    pub is_whole: bool,
    /// Each node before its children, with the index of its parent.
    nodes: Vec<(AstKind<'a>, Option<usize>)>,
}

/// A node of a [`Tree`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'t, 'a> {
    pub kind: AstKind<'a>,
    parent: Option<usize>,
    tree: &'t Tree<'a>,
}

impl<'a> Tree<'a> {
    /// Each node before its children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_, 'a>> {
        self.nodes.iter().map(|&(kind, parent)| Node { kind, parent, tree: self })
    }

    pub fn is_empty(&self) -> bool {
        let mut statements = self.program.body.iter();
        self.is_whole
            && statements.all(|it| matches!(it, oxc_ast::ast::Statement::EmptyStatement(_)))
    }
}

impl<'t, 'a> Node<'t, 'a> {
    pub fn parent(self) -> Option<Node<'t, 'a>> {
        let (kind, parent) = self.tree.nodes[self.parent?];
        Some(Node { kind, parent, tree: self.tree })
    }

    /// From its parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t, 'a>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }
}

/// Lends `inspect` the tree of `source`. `None` if that is too large to parse safely.
pub(crate) fn with_tree<T>(source: &str, inspect: impl FnOnce(&Tree<'_>) -> T) -> Option<T> {
    with_stack_for(source, || {
        let allocator = Allocator::default();
        let options = ParseOptions { allow_v8_intrinsics: true, ..ParseOptions::default() };
        let parse = |goal| Parser::new(&allocator, source, goal).with_options(options).parse();
        let script = parse(SourceType::script());
        let module = (!script.diagnostics.is_empty()).then(|| parse(SourceType::mjs()));
        let parsed = module.filter(|module| module.diagnostics.is_empty()).unwrap_or(script);
        let program = allocator.alloc(parsed.program);
        let mut collector = Collector::default();
        collector.visit_program(program);
        inspect(&Tree { program, is_whole: !parsed.panicked, nodes: collector.nodes })
    })
}

fn with_stack_for<T>(source: &str, parse: impl FnOnce() -> T) -> Option<T> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric();
    let words = source.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    let tokens = words.filter(|word| !word[0].is_ascii_whitespace()).count();
    let stack = BASE_STACK + tokens * STACK_PER_TOKEN;
    (tokens <= MAX_TOKENS).then(|| stacker::maybe_grow(stack, stack, parse))
}

#[derive(Default)]
struct Collector<'a> {
    nodes: Vec<(AstKind<'a>, Option<usize>)>,
    innermost: Option<usize>,
}

impl<'a> Visit<'a> for Collector<'a> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        self.nodes.push((kind, self.innermost));
        self.innermost = Some(self.nodes.len() - 1);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.innermost = self.innermost.and_then(|node| self.nodes[node].1);
    }
}

/// What a text that an engine has refused would need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingMode {
    Module,
    Natives,
}

/// Why an engine has refused `source`, if it is right as something else.
pub fn missing_mode(source: &str, is_module: bool) -> Option<MissingMode> {
    with_tree(source, |tree| {
        let is_of_a_module = |node: Node<'_, '_>| match node.kind {
            AstKind::ImportMeta(_) => true,
            kind => kind.is_module_declaration(),
        };
        if !is_module && (tree.program.source_type.is_module() || tree.nodes().any(is_of_a_module))
        {
            Some(MissingMode::Module)
        } else if tree.nodes().any(|node| matches!(node.kind, AstKind::V8IntrinsicExpression(_))) {
            Some(MissingMode::Natives)
        } else {
            None
        }
    })?
}

/// Whether `text` parses as JavaScript, and has a statement.
pub fn is_program(text: &str) -> bool {
    with_tree(text, |tree| tree.is_whole && !tree.is_empty()) == Some(true)
}
