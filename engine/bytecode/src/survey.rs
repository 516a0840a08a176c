//! The first look at a syntax tree: how deep it is, and whether the engine can run it.
//!
//! The later passes rely on both answers.

use oxc_ast::AstKind;
use oxc_ast::ast::{AssignmentTarget, BindingPattern, Expression, Program, Statement, TSType};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use crate::CompileErrorKind::{Syntax, TooLarge, Unsupported};
use crate::{CompileError, Native, Source, stack};

/// The limit on nested statements, expressions and patterns. Each term of `a + b + c` and each
/// rung of an `else if` ladder is a level.
const MAX_DEPTH: usize = 50_000;
/// The limit on nested functions, classes, patterns, blocks and loops.
const MAX_BLOCK_DEPTH: usize = 1_000;

pub(crate) struct Survey {
    pub depth: usize,
    pub has_templates: bool,
    /// The first construct or native that the engine lacks. It counts only if there is no early error.
    pub unsupported: Option<CompileError>,
}

pub(crate) fn survey(program: &Program<'_>, source: &Source) -> Result<Survey, CompileError> {
    let found = Survey { depth: 0, has_templates: false, unsupported: None };
    let mut surveyor = Surveyor { source, depth: 0, block_depth: 0, found, error: None };
    surveyor.visit_program(program);
    surveyor.error.map_or(Ok(surveyor.found), Err)
}

/// Marks a case that cannot arise, because the parser or the survey refuses it.
#[track_caller]
pub(crate) fn refused() -> ! {
    unreachable!("an unsupported construct passed the survey")
}

fn unsupported_construct(node: AstKind<'_>) -> Option<&'static str> {
    Some(match node {
        AstKind::Decorator(_) | AstKind::AccessorProperty(_) => "decorators",
        AstKind::ImportExpression(it) if it.phase.is_some() => "import phases",
        AstKind::ImportDeclaration(it) if it.phase.is_some() => "import phases",
        _ => return None,
    })
}

fn is_block(node: AstKind<'_>) -> bool {
    node.is_function_like()
        || node.is_iteration_statement()
        || matches!(
            node,
            AstKind::BlockStatement(_)
                | AstKind::SwitchStatement(_)
                | AstKind::WithStatement(_)
                | AstKind::Class(_)
                | AstKind::ArrayPattern(_)
                | AstKind::ObjectPattern(_)
                | AstKind::ArrayAssignmentTarget(_)
                | AstKind::ObjectAssignmentTarget(_)
        )
}

struct Surveyor<'s> {
    source: &'s Source,
    depth: usize,
    block_depth: usize,
    found: Survey,
    error: Option<CompileError>,
}

impl Surveyor<'_> {
    fn descend(&mut self, node: &impl GetSpan, walk: impl FnOnce(&mut Self)) {
        if self.error.is_some() {
            return;
        }
        let message = if self.depth == MAX_DEPTH {
            format!("statements and expressions are nested more than {MAX_DEPTH} deep")
        } else if self.block_depth > MAX_BLOCK_DEPTH {
            format!(
                "functions, classes, patterns, blocks and loops are nested more than {MAX_BLOCK_DEPTH} deep"
            )
        } else {
            self.depth += 1;
            // The passes take more stack for a block than for another level.
            self.found.depth = self.found.depth.max(self.depth + 2 * self.block_depth);
            stack::for_level(|| walk(self));
            self.depth -= 1;
            return;
        };
        self.error = Some(TooLarge.at(self.source, node.span().start, message));
    }
}

impl<'a> Visit<'a> for Surveyor<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.block_depth += usize::from(is_block(node));
        self.found.has_templates |= matches!(node, AstKind::TaggedTemplateExpression(_));
        if let Some(construct) = unsupported_construct(node) {
            self.found
                .unsupported
                .get_or_insert_with(|| Unsupported.at(self.source, node.span().start, construct));
        }
        if let AstKind::V8IntrinsicExpression(call) = node
            && Native::from_name(&call.name.name).is_none()
        {
            let message = format!("There is no native function %{}", call.name.name);
            self.found
                .unsupported
                .get_or_insert_with(|| Syntax.at(self.source, call.span.start, message));
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.block_depth -= usize::from(is_block(node));
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        self.descend(it, |this| walk::walk_statement(this, it));
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.descend(it, |this| walk::walk_expression(this, it));
    }

    fn visit_ts_type(&mut self, it: &TSType<'a>) {
        let message = "Types are TypeScript, not JavaScript";
        self.error.get_or_insert_with(|| Syntax.at(self.source, it.span().start, message));
    }

    fn visit_binding_pattern(&mut self, it: &BindingPattern<'a>) {
        self.descend(it, |this| walk::walk_binding_pattern(this, it));
    }

    fn visit_assignment_target(&mut self, it: &AssignmentTarget<'a>) {
        self.descend(it, |this| walk::walk_assignment_target(this, it));
    }
}
