//! Replaces expressions by 0 or 1, and literals by simpler ones.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, is_literal};
use oxc_ast::ast::Expression;

use super::{Pass, observed_values};

pub struct Literals;

impl Pass for Literals {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut changes: Vec<_> =
            observed_values::sites(tree).iter().map(|site| Change::replace(site, "(0)")).collect();
        for value in
            tree.values().into_iter().filter(|value| is_literal(value) || value.is_function())
        {
            let mut simpler = vec!["0".to_owned(), "1".to_owned()];
            match value {
                Expression::NumericLiteral(number) if number.value.fract() != 0.0 => {
                    simpler.push("0.5".to_owned())
                }
                Expression::NumericLiteral(number) if (3.0..1e6).contains(&number.value) => {
                    simpler.extend(["2".to_owned(), (number.value as u32 / 2).to_string()]);
                }
                Expression::StringLiteral(string) => {
                    let characters: Vec<_> = string.value.chars().collect();
                    let (front, back) = characters.split_at(characters.len() / 2);
                    simpler.extend(
                        [&[], front, back].map(|half| format!("{:?}", String::from_iter(half))),
                    );
                }
                _ => {}
            }
            changes.extend(
                simpler.iter().map(|literal| Change::replace(value, format!("({literal})"))),
            );
        }
        changes
    }
}
