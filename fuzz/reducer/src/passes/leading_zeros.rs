//! Writes `0.5` where the formatter wrote `.5`.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;

use super::Pass;

pub struct LeadingZeros;

impl Pass for LeadingZeros {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let numbers = tree.kinds().filter_map(AstKind::as_numeric_literal);
        let bare = numbers.filter(|number| tree.text(*number).starts_with('.'));
        bare.map(|number| Change::replace(number, format!("0{}", tree.text(number)))).collect()
    }

    fn mostly_succeeds(&self) -> bool {
        true
    }
}
