//! What the oracle needs to know of a program's text, and the ways in which it changes that.

pub(crate) mod counters;
#[cfg(feature = "jury")]
pub(crate) mod features;
pub(crate) mod names;
pub(crate) mod natives;
pub(crate) mod sites;

use birdstrike_engine::with_syntax_tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{Program, Statement};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

pub(crate) use birdstrike_syntax::edits::Edits;

/// A script or a module as our engine parses it, which is more than oxc does by itself.
pub(crate) struct Tree<'a> {
    pub program: &'a Program<'a>,
    /// Each node before its children, with the index of its parent.
    nodes: Vec<(AstKind<'a>, Option<usize>)>,
}

/// A node of a [`Tree`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'t, 'a> {
    pub kind: AstKind<'a>,
    index: usize,
    tree: &'t Tree<'a>,
}

impl<'a> Tree<'a> {
    /// Each node before its children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_, 'a>> {
        (0..self.nodes.len()).map(|index| self.node(index))
    }

    fn node(&self, index: usize) -> Node<'_, 'a> {
        Node { kind: self.nodes[index].0, index, tree: self }
    }

    pub fn is_empty(&self) -> bool {
        self.program.body.iter().all(|it| matches!(it, Statement::EmptyStatement(_)))
    }
}

impl<'t, 'a> Node<'t, 'a> {
    pub fn parent(self) -> Option<Node<'t, 'a>> {
        Some(self.tree.node(self.tree.nodes[self.index].1?))
    }

    #[cfg(feature = "jury")]
    pub fn descendants(self) -> impl Iterator<Item = Node<'t, 'a>> {
        let later = self.index + 1..self.tree.nodes.len();
        let inside = later.take_while(move |&it| self.tree.nodes[it].1 >= Some(self.index));
        inside.map(|index| self.tree.node(index))
    }

    /// From its parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t, 'a>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }
}

/// Lends `inspect` the tree of `source`. `None` if that parses neither as a script nor as a module.
pub(crate) fn with_tree<T>(source: &str, inspect: impl FnOnce(&Tree<'_>) -> T) -> Option<T> {
    let mut inspect = Some(inspect);
    [false, true].into_iter().find_map(|is_module| {
        let inspected = with_syntax_tree(source, is_module, |program| {
            let mut collector = Collector::default();
            collector.visit_program(program);
            inspect.take().map(|inspect| inspect(&Tree { program, nodes: collector.nodes }))
        });
        inspected.ok().flatten()
    })
}

/// `source` with `code` as its first statements, so that it stays strict if it was.
#[cfg(feature = "jury")]
pub(crate) fn after_directives(source: &str, code: &str) -> String {
    let start = with_tree(source, |tree| tree.program.directives.last().map(|it| it.span.end));
    let (directives, body) = source.split_at(start.flatten().unwrap_or(0) as usize);
    format!("{directives}\n{code}\n;{body}")
}

/// Whether the byte at `offset` lies in a string or a template.
pub(crate) fn is_in_string(source: &str, offset: usize) -> bool {
    let is_in_string = with_tree(source, |tree| {
        let strings = tree.nodes().filter(|node| {
            matches!(node.kind, AstKind::StringLiteral(_) | AstKind::TemplateElement(_))
        });
        strings.map(|node| node.kind.span()).any(|it| (it.start..it.end).contains(&(offset as u32)))
    });
    is_in_string == Some(true)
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
    with_tree(text, |tree| !tree.is_empty()) == Some(true)
}
