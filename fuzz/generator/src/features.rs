//! The names of what an engine lacks: reading them, and finding them by trial.

use crate::dialect::{Dialect, EDITIONS, PARTS, Part};
use crate::signatures::{SIGNATURES, Signature};

impl Dialect {
    /// Each name is that of a part, of a builtin such as `Array.prototype.at`, or an edition such as
    /// `es2015`, which takes all later ones along.
    pub fn lacking(names: &[String]) -> Result<Dialect, String> {
        let mut dialect = Dialect::default();
        for name in names {
            if let Some(part) = Part::named(name) {
                dialect.remove_part(part);
            } else if let Some(year) =
                EDITIONS.into_iter().find(|year| format!("es{year}") == *name)
            {
                dialect.remove_edition(year);
            } else if SIGNATURES.iter().any(|it| it.path() == *name) {
                for signature in SIGNATURES.iter().filter(|it| it.path() == *name) {
                    dialect.remove_builtin(signature.index);
                }
            } else {
                let parts = Vec::from_iter(PARTS.iter().map(|part| part.1)).join(", ");
                let (first, last) = EDITIONS.into_inner();
                return Err(format!(
                    "`{name}` is none of {parts}, or es{first} to es{last}, or a builtin such as Math.sign"
                ));
            }
        }
        Ok(dialect)
    }
}

/// The names for `lacks` of an engine in which `run` gives the lines that a script prints.
pub fn find_lacks<E>(
    mut run: impl FnMut(&str) -> Result<Vec<String>, E>,
) -> Result<Vec<String>, E> {
    let mut lacks = Vec::new();
    let dialect = |lacks: &[String]| Dialect::lacking(lacks).expect("these are its own names");
    for name in EDITIONS.map(|year| format!("es{year}")) {
        if !passes(&mut run, &name)? {
            lacks.push(name);
            break;
        }
    }
    for &(part, name, ..) in PARTS {
        if dialect(&lacks).has(part) && !passes(&mut run, name)? {
            lacks.push(name.to_owned());
        }
    }
    let dialect = dialect(&lacks);
    let used = Vec::from_iter(SIGNATURES.iter().filter(|it| it.is_in(dialect)));
    let missing = run(&String::from_iter(used.iter().map(|it| test_for_builtin(it))))?;
    for path in used.iter().map(|it| it.path()) {
        if missing.contains(&path) && !lacks.contains(&path) {
            lacks.push(path);
        }
    }
    Ok(lacks)
}

fn passes<E>(run: &mut impl FnMut(&str) -> Result<Vec<String>, E>, name: &str) -> Result<bool, E> {
    let mut tests = include_str!("features.txt").split("\n[").filter_map(|it| it.split_once("]\n"));
    let (_, code) = tests.find(|test| test.0 == name).expect("each feature has a test");
    Ok(run(&format!("function need(x) {{ if (!x) throw x; }}\n{code}\nprint('yes');"))? == ["yes"])
}

/// Prints the builtin's path if it is missing.
fn test_for_builtin(signature: &Signature) -> String {
    let holder = match signature.holder {
        "globalThis" => "this",
        "%TypedArray%.prototype" => "Int8Array.prototype",
        "%Generator%.prototype" => "(function* () {})()",
        "%AsyncGenerator%.prototype" => "(async function* () {})()",
        holder => holder,
    };
    let key = match signature.name.strip_prefix('@') {
        Some(symbol) => format!("Symbol.{symbol}"),
        None => format!("'{}'", signature.name),
    };
    let report = format!("print('{}');", signature.path());
    format!("try {{ if (!({key} in {holder})) {report} }} catch (e) {{ {report} }}\n")
}
