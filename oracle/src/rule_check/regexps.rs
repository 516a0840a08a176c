//! The small functions of regular expressions: each atom under each quantifier, beside each other atom.

use super::arithmetic::pairs;
use super::case::{Calls, Case};

/// Among the sets, some have none, some and all of the characters beyond Latin-1.
const ATOMS: [&str; 8] = ["a", "ab", "[a-c]", "[ac]", "[^b]", "[b-\\u20ac]", "\\u20ac", "."];
const QUANTIFIERS: [&str; 7] = ["", "?", "*", "+", "{2,3}", "*?", "{1,2}?"];
/// Ways to join a quantified atom `@a` and a plain one `@b`.
const FORMS: [&str; 7] = [
    "@a@b",
    "(@a|@b)c",
    "(?:(@a)|@b)*$",
    "(?=(@a))@b\\1",
    "(?!@a@b)\\b",
    "(?<=@a)@b",
    "^(@a@b){2}",
];
/// With the units just outside each range.
const TEXTS: [&str; 16] = [
    "",
    "`",
    "abc",
    "aaab",
    "ababc",
    "d cb",
    "acacA",
    "bb\\nac",
    "a\\xff",
    "\\u0100c",
    "\\u20ac\\u20acc",
    "`a\\u20ad",
    "abab\\u20ab",
    "dcc\\uffff",
    "\\ud83d\\udc26ac",
    "a\\udc26\\ud83d",
];

pub(super) fn two_atoms() -> Vec<Case> {
    let calls: Calls = TEXTS.iter().map(|text| format!("\"{text}\"")).collect();
    let (warm_up, mut cases) = (calls[..1].into(), Vec::new());
    for (form, flags) in pairs(&FORMS, &["d", "diu"]) {
        for ((first, second), quantifier) in
            pairs(&Vec::from_iter(pairs(&ATOMS, &ATOMS)), &QUANTIFIERS)
        {
            let pattern =
                form.replace("@a", &format!("(?:{first}){quantifier}")).replace("@b", second);
            let body = format!("return String(/{pattern}/{flags}.exec(x)?.indices);");
            cases.push(Case::new(body, &warm_up, &calls));
        }
    }
    cases
}
