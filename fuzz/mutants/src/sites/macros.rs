//! The macros whose contents are mutated. syn leaves them as tokens.

use std::ops::Range;

use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Expr, Ident, Pat, PatOr, Token};

/// The arguments of `matches!`.
pub struct Matches {
    pub value: Expr,
    pub pattern: Pat,
    pub guard: Option<Expr>,
}

impl Parse for Matches {
    fn parse(input: ParseStream) -> syn::Result<Matches> {
        let value = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Matches { value, pattern, guard })
    }
}

/// One case of an `A | B`, at any depth of a pattern.
pub struct Alternative {
    pub case: Range<usize>,
    /// The other cases of its own list and of the lists around it. Without them, the pattern matches
    /// only by way of this case.
    pub others: Vec<Range<usize>>,
}

impl Matches {
    pub fn alternatives(&self) -> Vec<Alternative> {
        #[derive(Default)]
        struct Collector {
            found: Vec<Alternative>,
            others: Vec<Range<usize>>,
        }
        impl Visit<'_> for Collector {
            fn visit_pat_or(&mut self, or: &PatOr) {
                let all = or.span().byte_range();
                for pattern in &or.cases {
                    let case = pattern.span().byte_range();
                    self.others.extend([all.start..case.start, case.end..all.end]);
                    self.found.push(Alternative { case, others: self.others.clone() });
                    self.visit_pat(pattern);
                    self.others.truncate(self.others.len() - 2);
                }
            }
        }
        let mut collector = Collector::default();
        collector.visit_pat(&self.pattern);
        collector.found
    }
}

/// The optimizer's `operators!`: each operator's name, and the expression for its row.
pub struct OperatorTable(pub Vec<(Ident, Expr)>);

impl Parse for OperatorTable {
    fn parse(input: ParseStream) -> syn::Result<OperatorTable> {
        Attribute::parse_outer(input)?;
        input.parse::<Token![enum]>()?;
        input.parse::<Ident>()?;
        input.parse::<Token![as]>()?;
        let prefix = input.parse::<syn::LitStr>()?.value();
        if input.parse::<Option<Token![,]>>()?.is_some() {
            input.parse::<Ident>()?;
        }
        input.parse::<Token![;]>()?;
        let mut rows = Vec::new();
        while !input.is_empty() {
            Attribute::parse_outer(input)?;
            let name: Ident = input.parse()?;
            let name = Ident::new(&format!("{prefix}{name}"), name.span());
            if input.peek(syn::token::Paren) {
                input.parse::<proc_macro2::Group>()?;
            }
            input.parse::<Token![=>]>()?;
            rows.push((name, input.parse()?));
            input.parse::<Token![;]>()?;
        }
        Ok(OperatorTable(rows))
    }
}

/// The definition of the optimizer's `with_helpers!`: each helper's name, and the expression for its row.
pub struct HelperTable(pub Vec<(Ident, Expr)>);

impl Parse for HelperTable {
    fn parse(input: ParseStream) -> syn::Result<HelperTable> {
        let (rule, table);
        skip_past::<Token![=>]>(input)?;
        syn::braced!(rule in input);
        skip_past::<Token![!]>(&rule)?;
        syn::braced!(table in rule);
        input.parse::<Token![;]>()?;
        let mut rows = Vec::new();
        while !table.is_empty() {
            Attribute::parse_outer(&table)?;
            let (_heat, name): (Ident, Ident) = (table.parse()?, table.parse()?);
            skip_past::<Token![=>]>(&table)?;
            rows.push((name, table.parse()?));
            table.parse::<Token![;]>()?;
        }
        Ok(HelperTable(rows))
    }
}

fn skip_past<T: Parse>(input: ParseStream) -> syn::Result<T> {
    while input.fork().parse::<T>().is_err() {
        input.parse::<proc_macro2::TokenTree>()?;
    }
    input.parse()
}

/// The methods that add a property to a row of the operator table, or to a helper's.
pub const ROW_PROPERTIES: [&str; 9] = [
    "allocating",
    "calling",
    "checking",
    "flattening",
    "ordered",
    "pinned",
    "reading",
    "terminating",
    "writing",
];

/// Whether `row` has exactly two inputs, and does not say whether they commute.
pub fn could_claim_to_commute(row: &Expr) -> bool {
    match row {
        Expr::MethodCall(call) => {
            call.method != "commutative"
                && call.method != "variadic"
                && could_claim_to_commute(&call.receiver)
        }
        Expr::Call(call) => matches!(
            call.args.first(),
            Some(Expr::Reference(it)) if matches!(&*it.expr, Expr::Array(it) if it.elems.len() == 2)
        ),
        _ => false,
    }
}
