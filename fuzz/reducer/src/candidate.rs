//! A program that is fit to be tested: parsed, measured and formatted.

use birdstrike_syntax::tree::{ParseError, Tree, with_lenient_tree};
use oxc_ast::AstKind;
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions, IndentChar};
use oxc_syntax::operator::UnaryOperator;
use rustc_hash::FxHashSet;

/// Indenting deeper than this would take quadratic space, and help no reader.
const MAX_INDENTED_DEPTH: usize = 64;

/// How hard a program is to read. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    /// Syntax nodes, weighted so that a literal beats a name and an expression beats a statement.
    pub weight: usize,
    /// `.5` counts as longer than `0.5`, since it reads worse.
    characters: usize,
    /// The sum of all number literals.
    magnitude: u64,
    lines: usize,
}

#[derive(Clone, Copy)]
pub enum Layout {
    Formatted,
    /// For a failure that formatting would lose, and for the last touches to the layout.
    AsWritten,
}

pub struct Candidate {
    pub text: String,
    pub size: Size,
    pub undeclared: FxHashSet<String>,
    pub parser_errors: FxHashSet<String>,
}

impl Candidate {
    pub fn new(source: &str, layout: Layout) -> Result<Self, ParseError> {
        with_lenient_tree(source, |tree| {
            let text = match layout {
                Layout::Formatted => format(tree),
                Layout::AsWritten => source.to_owned(),
            };
            let size = Size {
                weight: tree.kinds().map(weight).sum(),
                characters: visible_bytes(&text) + 2 * bare_fractions(&text),
                magnitude: tree
                    .kinds()
                    .filter_map(AstKind::as_numeric_literal)
                    .map(|number| u64::from(number.value as u32))
                    .sum(),
                lines: text.lines().count(),
            };
            let undeclared = tree
                .semantic
                .scoping()
                .root_unresolved_references()
                .keys()
                .map(|name| name.to_string())
                .collect();
            let parser_errors = tree.parser_errors.iter().cloned().collect();
            Candidate { text, size, undeclared, parser_errors }
        })
    }

    /// A program that is known only as text. It is larger than any that has a tree.
    pub fn unparsed(text: String) -> Self {
        let (characters, lines) = (visible_bytes(&text), text.lines().count());
        let size = Size { weight: usize::MAX, characters, magnitude: 0, lines };
        let (undeclared, parser_errors) = Default::default();
        Candidate { text, size, undeclared, parser_errors }
    }

    pub fn has_tree(&self) -> bool {
        self.size.weight != usize::MAX
    }
}

fn visible_bytes(text: &str) -> usize {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count()
}

fn bare_fractions(text: &str) -> usize {
    text.as_bytes()
        .windows(3)
        .filter(|w| !w[0].is_ascii_digit() && w[1] == b'.' && w[2].is_ascii_digit())
        .count()
}

fn weight(kind: AstKind) -> usize {
    match kind {
        AstKind::UnaryExpression(it)
            if it.operator == UnaryOperator::UnaryNegation && it.argument.is_literal() =>
        {
            0
        }
        AstKind::IdentifierReference(it)
            if matches!(it.name.as_str(), "undefined" | "NaN" | "Infinity") =>
        {
            2
        }
        AstKind::NumericLiteral(_) | AstKind::EmptyStatement(_) => 1,
        AstKind::BooleanLiteral(_) | AstKind::NullLiteral(_) | AstKind::StringLiteral(_) => 2,
        // `using` is no longer than `const`.
        AstKind::VariableDeclaration(it) if it.kind.is_using() => 10,
        AstKind::VariableDeclaration(_) | AstKind::Function(_) => 9,
        AstKind::ArrayPattern(_) | AstKind::ObjectPattern(_) => 9,
        AstKind::ArrayAssignmentTarget(_) | AstKind::ObjectAssignmentTarget(_) => 9,
        _ if kind.is_statement() => 6,
        _ => 4,
    }
}

fn format(tree: &Tree) -> String {
    let is_deep = tree.statement_lists().iter().any(|&(depth, _)| depth > MAX_INDENTED_DEPTH);
    let options = CodegenOptions {
        comments: CommentOptions::disabled(),
        indent_char: IndentChar::Space,
        indent_width: if is_deep { 0 } else { 2 },
        ..CodegenOptions::default()
    };
    Codegen::new().with_options(options).build(tree.semantic.nodes().program()).code
}
