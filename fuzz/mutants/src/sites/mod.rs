//! Finds every possible mutant of one file.

mod macros;
#[cfg(test)]
mod tests;

use std::ops::Range;

use macros::{HelperTable, Matches, OperatorTable, ROW_PROPERTIES, could_claim_to_commute};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, BinOp, Expr, ExprBinary, ExprMethodCall, Lit, Stmt, UnOp};

use crate::edit::{Edit, SLOT};
use crate::mutant::stable_hash;

/// The methods whose closure gives a condition.
const PREDICATES: [&str; 10] = [
    "all",
    "any",
    "filter",
    "find",
    "is_none_or",
    "is_ok_and",
    "is_some_and",
    "position",
    "retain",
    "take_while",
];

/// A possible mutant.
pub struct Site {
    pub function: String,
    pub line: usize,
    /// Quotes the code, whatever its layout.
    pub change: String,
    /// It is in a list of cases or of properties, where one wrong entry is a likely mistake.
    pub is_in_table: bool,
    pub edit: Edit,
}

/// An outer site comes before those inside it.
pub fn find(source: &str) -> syn::Result<Vec<Site>> {
    let mut finder = Finder {
        source,
        sites: Vec::new(),
        owner: None,
        function: String::new(),
        is_const: false,
        error: None,
    };
    finder.visit_file(&syn::parse_str(source)?);
    finder.error.map_or(Ok(finder.sites), Err)
}

struct Finder<'a> {
    source: &'a str,
    sites: Vec<Site>,
    /// The type of the enclosing `impl`.
    owner: Option<String>,
    function: String,
    is_const: bool,
    error: Option<syn::Error>,
}

fn range(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

fn on_one_line(code: &str) -> String {
    let lines = code.lines().map(str::trim).filter(|it| !it.starts_with("//"));
    Vec::from_iter(lines).join(" ").replace(" .", ".").replace("( ", "(").replace(", )", ")")
}

/// Tests, and code for other platforms.
fn is_conditional(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|it| it.path().is_ident("cfg"))
}

fn without_parentheses(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => without_parentheses(&inner.expr),
        _ => expr,
    }
}

fn is_logical(binary: &ExprBinary) -> bool {
    matches!(binary.op, BinOp::And(_) | BinOp::Or(_))
}

/// Whether `condition` holds only while a planted fault is switched on.
fn needs_planted_fault(condition: &Expr) -> bool {
    match without_parentheses(condition) {
        Expr::Binary(ExprBinary { op: BinOp::And(_), left, right, .. }) => {
            needs_planted_fault(left) || needs_planted_fault(right)
        }
        Expr::MethodCall(call) => call.method == "planted",
        Expr::Call(call) => matches!(&*call.func, Expr::Path(it) if it.path.is_ident("planted")),
        _ => false,
    }
}

/// Whether a statement is there for its effect, and the code after it can do without it.
fn can_be_left_out(expr: &Expr) -> bool {
    use BinOp::*;
    match expr {
        Expr::Call(_) | Expr::MethodCall(_) | Expr::Assign(_) | Expr::Try(_) => true,
        Expr::Binary(binary) => matches!(
            binary.op,
            AddAssign(_)
                | SubAssign(_)
                | MulAssign(_)
                | DivAssign(_)
                | RemAssign(_)
                | BitAndAssign(_)
                | BitOrAssign(_)
                | BitXorAssign(_)
                | ShlAssign(_)
                | ShrAssign(_)
        ),
        _ => false,
    }
}

impl Finder<'_> {
    fn quote(&self, range: Range<usize>) -> String {
        on_one_line(&self.source[range])
    }

    /// The whole line says which of a function's many zeros is meant.
    fn quote_line(&self, position: usize) -> String {
        let start = self.source[..position].rfind('\n').map_or(0, |index| index + 1);
        self.source[start..].lines().next().unwrap_or_default().trim().to_owned()
    }

    fn add(&mut self, change: String, edit: Edit) {
        self.add_site(change, edit, false);
    }

    fn add_site(&mut self, change: String, edit: Edit, is_in_table: bool) {
        // To switch a planted fault on would be to choose the mutant ourselves.
        if self.is_const || self.source[edit.range.clone()].contains("planted(") {
            return;
        }
        let line = 1 + self.source[..edit.range.start].matches('\n').count();
        self.sites.push(Site { function: self.function.clone(), line, change, is_in_table, edit });
    }

    fn within(&mut self, name: &syn::Ident, is_const: bool, visit: impl FnOnce(&mut Self)) {
        let function = match &self.owner {
            _ if !self.function.is_empty() => self.function.clone(),
            Some(owner) => format!("{owner}::{name}"),
            None => name.to_string(),
        };
        let outer = std::mem::replace(&mut self.function, function);
        let was_const = std::mem::replace(&mut self.is_const, is_const);
        visit(self);
        (self.function, self.is_const) = (outer, was_const);
    }

    fn force(&mut self, expr: &Expr, value: bool, what: &str) {
        if !matches!(expr, Expr::Let(_) | Expr::Lit(_)) {
            let before = format!("mutant_switch::force({SLOT}, {value}, ");
            let change = format!("{what} `{}` is always {value}", self.quote(range(expr)));
            self.add(change, Edit::around(range(expr), before, ")"));
        }
    }

    /// Visits an expression that decides something. A chain is mutated operand by operand.
    fn condition(&mut self, expr: &Expr, forced_values: &[bool]) {
        if !matches!(without_parentheses(expr), Expr::Binary(it) if is_logical(it)) {
            for &value in forced_values {
                self.force(expr, value, "the condition");
            }
        }
        self.inside(expr);
    }

    fn operand(&mut self, operand: &Expr, is_conjunct: bool) {
        let continues_chain = matches!(
            operand,
            Expr::Binary(it) if is_logical(it) && matches!(it.op, BinOp::And(_)) == is_conjunct
        );
        if !continues_chain {
            let what = if is_conjunct { "the conjunct" } else { "the disjunct" };
            self.force(operand, is_conjunct, what);
        }
        self.inside(operand);
    }

    /// Visits an expression without forcing it as a whole.
    fn inside(&mut self, expr: &Expr) {
        match expr {
            _ if needs_planted_fault(expr) => {}
            Expr::Paren(it) => self.inside(&it.expr),
            Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => self.inside(&it.expr),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn comparison(&mut self, binary: &ExprBinary) {
        let (function, mutated) = match binary.op {
            BinOp::Lt(_) => ("less", "<="),
            BinOp::Le(_) => ("less_or_equal", "<"),
            BinOp::Gt(_) => ("greater", ">="),
            BinOp::Ge(_) => ("greater_or_equal", ">"),
            _ => return,
        };
        let edit = Edit::around(range(binary), format!("mutant_switch::{function}({SLOT}, "), ")");
        let change = format!("`{}` compares with {mutated}", self.quote(range(binary)));
        self.add(change, edit.replacing(range(&binary.op), ","));
    }

    fn row_property(&mut self, call: &ExprMethodCall) {
        let property = self.quote(range(&call.dot_token).start..range(call).end);
        let change = format!("`{}` lacks `{property}`", self.quote(range(call)));
        let before = format!("mutant_switch::apply_unless_on({SLOT}, ");
        let edit = Edit::around(range(call), before, ")");
        self.add_site(change, edit.replacing(range(&call.dot_token), ", |row| row."), true);
    }

    fn matches(&mut self, call: &syn::Macro, matches: &Matches) {
        let (pattern, value) = (range(&matches.pattern), range(&matches.value));
        for alternative in matches.alternatives() {
            let case = self.quote(alternative.case);
            let mut lost = self.source[pattern.clone()].to_owned();
            for other in alternative.others {
                let blank = " ".repeat(other.len());
                lost.replace_range(other.start - pattern.start..other.end - pattern.start, &blank);
            }
            let lost = on_one_line(&lost);
            let opening = call.delimiter.span().open().byte_range().end;
            let edit = Edit::around(range(call), "", "")
                .replacing(range(&call.path), "mutant_switch::matches_except")
                .replacing(opening..opening, format!("@{SLOT} {lost}, "));
            let change = format!("`matches!({}, ..)` lacks `{case}`", self.quote(value.clone()));
            self.add_site(change, edit, true);
        }
        // The value stays as it is, since the lost cases are written where it starts.
        if let Some(guard) = &matches.guard {
            self.condition(guard, &[true]);
        }
    }

    fn table(&mut self, owner: &str, rows: &[(syn::Ident, Expr)]) {
        self.owner = Some(owner.into());
        for (name, row) in rows {
            self.within(name, false, |this| {
                if could_claim_to_commute(row) {
                    let before = format!("mutant_switch::apply_if_on({SLOT}, ");
                    let edit = Edit::around(range(row), before, ", |row| row.commutative(true))");
                    this.add_site("the row claims to commute".into(), edit, true);
                }
                this.visit_expr(row);
            });
        }
        self.owner = None;
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if !is_conditional(&item.attrs) {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let name = self.quote(range(&item.self_ty));
        let outer = self.owner.replace(name.split('<').next().unwrap_or_default().to_owned());
        if !is_conditional(&item.attrs) {
            visit::visit_item_impl(self, item);
        }
        self.owner = outer;
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        if item.ident.as_ref().is_none_or(|name| name != "with_helpers") {
            return self.visit_macro(&item.mac);
        }
        let parsed = item.mac.parse_body().map(|HelperTable(rows)| self.table("Helper", &rows));
        self.error = self.error.take().or(parsed.err());
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        if !is_conditional(&item.attrs) {
            let is_const = item.sig.constness.is_some();
            self.within(&item.sig.ident, is_const, |this| this.visit_block(&item.block));
        }
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        if !is_conditional(&item.attrs) {
            let is_const = item.sig.constness.is_some();
            self.within(&item.sig.ident, is_const, |this| this.visit_block(&item.block));
        }
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        self.within(&item.sig.ident, false, |this| visit::visit_trait_item_fn(this, item));
    }

    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        self.within(&item.ident, true, |this| this.visit_expr(&item.expr));
    }

    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        self.within(&item.ident, true, |this| this.visit_expr(&item.expr));
    }

    // These hold only what is evaluated at compile time.
    fn visit_attribute(&mut self, _: &Attribute) {}
    fn visit_expr_const(&mut self, _: &syn::ExprConst) {}
    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}
    fn visit_generics(&mut self, _: &syn::Generics) {}
    fn visit_impl_item_const(&mut self, _: &syn::ImplItemConst) {}
    fn visit_item_enum(&mut self, _: &syn::ItemEnum) {}
    fn visit_pat(&mut self, _: &syn::Pat) {}
    fn visit_trait_item_const(&mut self, _: &syn::TraitItemConst) {}
    fn visit_type(&mut self, _: &syn::Type) {}

    fn visit_expr_repeat(&mut self, repeat: &syn::ExprRepeat) {
        self.visit_expr(&repeat.expr);
    }

    /// Many builtins are closures in a static table, and run like any function.
    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        let was_const = std::mem::replace(&mut self.is_const, false);
        self.visit_expr(&closure.body);
        self.is_const = was_const;
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let text = &self.source[range(statement)];
        if text.starts_with("#[cfg") {
            return;
        }
        if let Stmt::Expr(expr, Some(_)) = statement
            && can_be_left_out(expr)
        {
            let before = format!("if !mutant_switch::is_on({SLOT}) {{ ");
            let change = format!("`{}` is left out", self.quote(range(expr)));
            self.add(change, Edit::around(range(statement), before, " }"));
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let is_test = match expr {
            Expr::Binary(it) => matches!(it.op, BinOp::Eq(_) | BinOp::Ne(_)),
            Expr::Macro(it) => it.mac.path.is_ident("matches"),
            _ => false,
        };
        self.condition(expr, if is_test { &[true, false] } else { &[] });
    }

    fn visit_expr_if(&mut self, it: &syn::ExprIf) {
        if !needs_planted_fault(&it.cond) {
            self.condition(&it.cond, &[true, false]);
            self.visit_block(&it.then_branch);
        }
        if let Some((_, otherwise)) = &it.else_branch {
            self.visit_expr(otherwise);
        }
    }

    fn visit_expr_while(&mut self, it: &syn::ExprWhile) {
        self.condition(&it.cond, &[false]);
        self.visit_block(&it.body);
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        match &arm.guard {
            Some((_, guard)) if needs_planted_fault(guard) => return,
            Some((_, guard)) => self.condition(guard, &[true, false]),
            None => {}
        }
        self.visit_expr(&arm.body);
    }

    fn visit_expr_binary(&mut self, binary: &ExprBinary) {
        if is_logical(binary) {
            let is_conjunct = matches!(binary.op, BinOp::And(_));
            self.operand(&binary.left, is_conjunct);
            self.operand(&binary.right, is_conjunct);
        } else {
            self.comparison(binary);
            visit::visit_expr_binary(self, binary);
        }
    }

    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        let method = call.method.to_string();
        if ROW_PROPERTIES.contains(&method.as_str()) {
            self.row_property(call);
        }
        match method.as_str() {
            "then" | "then_some" => self.condition(&call.receiver, &[true, false]),
            _ => self.visit_expr(&call.receiver),
        }
        for argument in &call.args {
            match argument {
                Expr::Closure(closure) if PREDICATES.contains(&method.as_str()) => {
                    self.condition(&closure.body, &[true, false]);
                }
                _ => self.visit_expr(argument),
            }
        }
    }

    fn visit_expr_lit(&mut self, literal: &syn::ExprLit) {
        let (text, line) = (self.quote(range(literal)), self.quote_line(range(literal).start));
        let mutated = match &literal.lit {
            Lit::Bool(it) => (!it.value).to_string(),
            Lit::Int(it) => {
                let Ok(value) = it.base10_parse::<u128>() else { return };
                let goes_up = value == 0 || stable_hash(&[&self.function, &line]).is_multiple_of(2);
                format!("{}{}", if goes_up { value + 1 } else { value - 1 }, it.suffix())
            }
            _ => return,
        };
        let before = format!("mutant_switch::replace({SLOT}, {mutated}, ");
        let change = format!("{text} is {mutated} in `{line}`");
        self.add(change, Edit::around(range(literal), before, ")"));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let parsed = if call.path.is_ident("matches") {
            call.parse_body().map(|matches| self.matches(call, &matches))
        } else if call.path.is_ident("operators") {
            call.parse_body().map(|OperatorTable(rows)| self.table("Op", &rows))
        } else {
            Ok(())
        };
        self.error = self.error.take().or(parsed.err());
    }
}
