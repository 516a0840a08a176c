//! Turns the nodes of [`crate::ast`] into text.
//!
//! An operand that has an operator of its own gets parentheses, so a reader needs no table of
//! precedence. A block stays on one line if it fits, or has only one statement.

use std::fmt::{self, Display};

use crate::ast::{Class, Expr, Function, Key, Member, Names, Stmt, string};

const INLINE_WIDTH: usize = 200;
const SHORT_MEMBER: usize = 16;

/// Each statement on a line of its own.
pub fn statements(list: &[Stmt]) -> String {
    list.iter().map(|it| statement(it) + "\n").collect()
}

impl Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&expression(self))
    }
}

impl Display for Stmt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&statement(self))
    }
}

fn braces(items: &[String], separator: &str) -> String {
    let line = items.join(&format!("{separator} "));
    if items.is_empty() {
        "{}".to_owned()
    } else if (line.len() <= INLINE_WIDTH || items.len() == 1) && !line.contains('\n') {
        format!("{{ {line} }}")
    } else {
        // The short members of a literal share lines.
        let is_short = |item: &String| separator == "," && item.len() < SHORT_MEMBER;
        let runs = items.chunk_by(|a, b| is_short(a) && is_short(b));
        let lines =
            runs.flat_map(|run| run.chunks(INLINE_WIDTH / SHORT_MEMBER)).map(|it| it.join(", "));
        let lines = Vec::from_iter(lines).join(&format!("{separator}\n"));
        format!("{{\n  {}\n}}", lines.replace('\n', "\n  "))
    }
}

fn block(body: &[Stmt]) -> String {
    braces(&Vec::from_iter(body.iter().map(statement)), "")
}

fn statement(node: &Stmt) -> String {
    let head = |node: &Stmt| statement(node).trim_end_matches(';').to_owned();
    match node {
        Stmt::Expr(it) => {
            format!("{};", leading(expression(it), &["{", "function", "class", "async"]))
        }
        Stmt::Declare(keyword, targets) => format!("{keyword} {};", list(targets)),
        Stmt::Function(it) => function(it),
        Stmt::Class(it) => class(it),
        Stmt::Block(body) => block(body),
        Stmt::If(test, yes, no) => match (&yes[..], &no[..]) {
            ([only @ (Stmt::Expr(_) | Stmt::Jump(..) | Stmt::Return(_) | Stmt::Throw(_))], []) => {
                format!("if ({test}) {only}")
            }
            (_, []) => format!("if ({test}) {}", block(yes)),
            (_, [next @ Stmt::If(..)]) => format!("if ({test}) {} else {next}", block(yes)),
            _ => format!("if ({test}) {} else {}", block(yes), block(no)),
        },
        Stmt::For { start, test, update, body } => {
            format!("for ({}; {test}; {update}) {}", head(start), block(body))
        }
        Stmt::ForEach { awaits, target, each, source, body } => {
            let keyword = if *awaits { "for await" } else { "for" };
            let target = match &**target {
                Stmt::Expr(it) => expression(it),
                declaration => head(declaration),
            };
            format!("{keyword} ({target} {each} {}) {}", item(source), block(body))
        }
        Stmt::While(test, body) => format!("while ({test}) {}", block(body)),
        Stmt::DoWhile(body, test) => format!("do {} while ({test});", block(body)),
        Stmt::Switch(value, cases) => {
            let case = |(test, body): &(Option<Expr>, Vec<Stmt>)| {
                let label = test.as_ref().map_or("default:".into(), |it| format!("case {it}:"));
                body.iter().fold(label, |text, it| format!("{text} {it}"))
            };
            format!("switch ({value}) {}", braces(&Vec::from_iter(cases.iter().map(case)), ""))
        }
        Stmt::Try { body, handler, finalizer } => {
            let mut text = format!("try {}", block(body));
            match handler {
                Some((Some(target), body)) => text += &format!(" catch ({target}) {}", block(body)),
                Some((None, body)) => text += &format!(" catch {}", block(body)),
                None => {}
            }
            finalizer.iter().fold(text, |text, body| format!("{text} finally {}", block(body)))
        }
        Stmt::With(object, body) => format!("with ({object}) {}", block(body)),
        Stmt::Labelled(label, body) => format!("{label}: {body}"),
        Stmt::Jump(keyword, Some(label)) => format!("{keyword} {label};"),
        Stmt::Jump(keyword, None) => format!("{keyword};"),
        Stmt::Return(value) => format!("return {value};"),
        Stmt::Throw(value) => format!("throw {value};"),
        Stmt::Empty => ";".to_owned(),
        Stmt::Debugger => "debugger;".to_owned(),
        Stmt::Export(declaration) => format!("export {declaration}"),
        Stmt::ExportDefault(value) => format!("export default ({value});"),
        Stmt::ExportNames(list, None) => format!("export {};", names(list)),
        Stmt::ExportNames(list, Some(from)) => {
            format!("export {} from {};", names(list), string(from))
        }
        Stmt::Import(list, from) => format!("import {} from {};", names(list), string(from)),
    }
}

fn names(list: &Names) -> String {
    match list {
        Names::All(None) => "*".to_owned(),
        Names::All(Some(name)) => format!("* as {name}"),
        Names::Renamed(pairs) => {
            let pairs = Vec::from_iter(pairs.iter().map(|(old, new)| format!("{old} as {new}")));
            format!("{{ {} }}", pairs.join(", "))
        }
    }
}

/// Keeps an expression from being read as the statement that starts with the same token.
fn leading(text: String, tokens: &[&str]) -> String {
    if tokens.iter().any(|token| text.starts_with(token)) { format!("({text})") } else { text }
}

fn expression(node: &Expr) -> String {
    match node {
        Expr::Number(value) => number(*value),
        Expr::Numeral(text) | Expr::Name(text) => text.clone(),
        Expr::String(units) => quoted(units),
        Expr::RegExp { pattern, flags } => format!("/{pattern}/{flags}"),
        Expr::Template { tag, raw, values } => {
            let holes =
                values.iter().zip(&raw[1..]).map(|(value, raw)| format!("${{{value}}}{raw}"));
            let tag = tag.as_deref().map(base).unwrap_or_default();
            format!("{tag}`{}{}`", raw[0], String::from_iter(holes))
        }
        Expr::Array(items) if items.last() == Some(&Expr::Hole) => format!("[{},]", list(items)),
        Expr::Array(items) => format!("[{}]", list(items)),
        Expr::Hole => String::new(),
        Expr::Spread(value) => format!("...{}", item(value)),
        Expr::Object(members) => braces(&Vec::from_iter(members.iter().map(member)), ","),
        Expr::Function(it) => function(it),
        Expr::Class(it) => class(it),
        Expr::Member(object, Key::Name(key)) => match **object {
            Expr::Optional(_) => format!("{}{key}", base(object)),
            _ => format!("{}.{key}", base(object)),
        },
        Expr::Member(object, Key::Computed(key)) => format!("{}[{key}]", base(object)),
        Expr::Call(callee, arguments) => format!("{}({})", base(callee), list(arguments)),
        Expr::New(callee, arguments) if is_path(callee) => {
            format!("new {callee}({})", list(arguments))
        }
        Expr::New(callee, arguments) => format!("new ({callee})({})", list(arguments)),
        Expr::Optional(value) => format!("{}?.", base(value)),
        Expr::Chain(links) => expression(links),
        Expr::Prefix(word, value) if word.starts_with(char::is_alphabetic) => {
            format!("{word} {}", operand(value))
        }
        Expr::Prefix(operator, value) if is_negative(value) => format!("{operator}({value})"),
        Expr::Prefix(operator, value) => format!("{operator}{}", operand(value)),
        Expr::Postfix(place, operator) => format!("{place}{operator}"),
        Expr::Binary(left, "**", right) => format!("{} ** {}", base(left), operand(right)),
        Expr::Binary(left, operator, right) => {
            format!("{} {operator} {}", operand(left), operand(right))
        }
        Expr::Assign(place, operator, value) => format!("{place} {operator} {}", item(value)),
        Expr::Conditional(parts) => {
            let [test, yes, no] = parts.each_ref().map(operand);
            format!("{test} ? {yes} : {no}")
        }
        Expr::Sequence(items) => list(items),
    }
}

fn is_path(node: &Expr) -> bool {
    match node {
        Expr::Member(object, _) => is_path(object),
        other => matches!(other, Expr::Name(_)),
    }
}

fn is_negative(node: &Expr) -> bool {
    matches!(node, Expr::Number(value) if value.is_sign_negative())
}

fn list(items: &[Expr]) -> String {
    Vec::from_iter(items.iter().map(item)).join(", ")
}

/// Where a comma would end it.
fn item(node: &Expr) -> String {
    if matches!(node, Expr::Sequence(_)) { format!("({node})") } else { expression(node) }
}

fn operand(node: &Expr) -> String {
    match node {
        Expr::Prefix(..)
        | Expr::Binary(..)
        | Expr::Assign(..)
        | Expr::Conditional(_)
        | Expr::Sequence(_)
        | Expr::Function(_)
        | Expr::Class(_) => format!("({node})"),
        _ => expression(node),
    }
}

/// Before a `.`, a `[` or a `(`.
fn base(node: &Expr) -> String {
    match node {
        Expr::Number(_)
        | Expr::Numeral(_)
        | Expr::Object(_)
        | Expr::Postfix(..)
        | Expr::Chain(_) => {
            format!("({node})")
        }
        _ => operand(node),
    }
}

fn number(value: f64) -> String {
    if value.is_infinite() {
        if value < 0.0 { "-Infinity" } else { "Infinity" }.to_owned()
    } else if value == 0.0 || (1e-6..1e21).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

fn quoted(units: &[u16]) -> String {
    let escape = |&unit: &u16| match u8::try_from(unit).map(char::from) {
        Ok(special @ ('"' | '\\')) => format!("\\{special}"),
        Ok('\n') => "\\n".to_owned(),
        Ok(plain @ ' '..='~') => plain.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", String::from_iter(units.iter().map(escape)))
}

fn function(it: &Function) -> String {
    let modifier = if it.is_async { "async " } else { "" };
    if !it.is_arrow {
        let star = if it.is_generator { "*" } else { "" };
        let name = it.name.as_deref().unwrap_or_default();
        return format!("{modifier}function{star} {name}{}", signature_and_body(it));
    }
    let body = match &it.body[..] {
        [Stmt::Return(value)] => leading(item(value), &["{"]),
        body => block(body),
    };
    format!("{modifier}({}) => {body}", list(&it.parameters))
}

fn signature_and_body(it: &Function) -> String {
    format!("({}) {}", list(&it.parameters), block(&it.body))
}

fn class(it: &Class) -> String {
    let name = it.name.as_ref().map(|name| format!("{name} ")).unwrap_or_default();
    let parent = it.parent.as_ref().map(|it| format!("extends {} ", base(it))).unwrap_or_default();
    format!("class {name}{parent}{}", braces(&Vec::from_iter(it.members.iter().map(member)), ""))
}

fn key(node: &Key) -> String {
    match node {
        Key::Name(name) => name.clone(),
        Key::Computed(key) => format!("[{}]", item(key)),
    }
}

fn member(node: &Member) -> String {
    match node {
        Member::Value(name, value) => format!("{}: {}", key(name), item(value)),
        Member::Bare(value) => expression(value),
        Member::Method(name, it) => {
            let modifier = if it.is_async { "async " } else { "" };
            let star = if it.is_generator { "*" } else { "" };
            format!("{modifier}{star}{}{}", key(name), signature_and_body(it))
        }
        Member::Get(name, it) => format!("get {}{}", key(name), signature_and_body(it)),
        Member::Set(name, it) => format!("set {}{}", key(name), signature_and_body(it)),
        Member::Field(name, Some(value)) => format!("{} = {};", key(name), item(value)),
        Member::Field(name, None) => format!("{};", key(name)),
        Member::Static(inner) => format!("static {}", member(inner)),
        Member::StaticBlock(body) => format!("static {}", block(body)),
    }
}
