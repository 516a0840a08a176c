//! Code that may or may not be an early error. Engines have to agree on which it is.
//!
//! Most early errors are about a node in the wrong surroundings. So a node that is fussy about them
//! is put into a few layers of surroundings, drawn with no regard for it. The others are about
//! tokens, so some of the texts get a typing mistake.

use birdstrike_syntax::ast::{
    Class, Expr, Function, Member, Stmt, array, name, number, prefix, record, string,
};

use super::bindings::{Collisions, on_one_line};
use crate::generator::Generator;

const FUSSY_NAMES: &[&str] =
    &["a", "a", "let", "yield", "await", "async", "static", "eval", "arguments", "of", "public"];
/// Tokens, and parts of them, that the grammar allows only in a few places.
const STRAY_TEXTS: &[&str] = &[
    "\n", "\n", "\n", "\u{2028}", ",", ";", "=", "= 1", "=>", "...", "?.", "??", "**", "-", "++",
    "*", "async ", "await ", "yield ", "let ", "using ", "static ", "get ", "new ", " in ", " of ",
    "\\u0061", "\\u{61}", "\\", "'", "`", "/", "/*", "<!--", "\n-->", "#", "[]", "{}", ".",
    "\u{200d}", "\u{85}", "\u{feff}",
];

impl Generator {
    /// Needs all of the language.
    pub fn near_miss(&mut self) -> Vec<Stmt> {
        let mut code = if self.percent(30) {
            self.scopes.open_function();
            let code = Collisions::new(self, name("c"), true).statements(1);
            self.scopes.close();
            code
        } else {
            self.several(&[1, 1, 2], Self::fussy_statement)
        };
        for _ in 0..self.below(4) {
            code = vec![self.surround(code)];
        }
        if self.percent(20) {
            code.insert(0, string("use strict").into());
        }
        code
    }

    /// A function that throws 0 if a near miss is accepted, without running it.
    pub fn near_miss_attempt(&mut self) -> Expr {
        let mut code = self.near_miss();
        let start = code.iter().take_while(|it| matches!(it, Stmt::Expr(Expr::String(_)))).count();
        let mut body = on_one_line(&code.split_off(start));
        if self.percent(35) {
            body = self.mistyped(&body);
        }
        code.push(Stmt::Throw(number(0)));
        let text = string(&format!("{} {body}", on_one_line(&code)));
        let call = match self.below(3) {
            0 => name("Function").call([text]).call([]),
            _ => name("eval").call([text]),
        };
        let frame = self.pick(&[0, 1, 2]);
        let method = Function::new(&[], vec![call.clone().into()]);
        let class = |member| {
            Expr::from(Class {
                name: None,
                parent: None,
                members: vec![Member::Field("#q".into(), None), member],
            })
        };
        // What `eval` accepts depends on where it is called.
        let call = match frame {
            0 => class(Member::Method("m".into(), method)).construct([]).method("m", []),
            1 if self.percent(40) => class(Member::Field("a".into(), Some(call))).construct([]),
            _ => call,
        };
        Function::new(&[], vec![call.into()]).into()
    }

    /// The text with one token lost, doubled, bracketed, moved, or added.
    fn mistyped(&mut self, text: &str) -> String {
        let mut tokens = Vec::<String>::new();
        for character in text.chars() {
            let is_in_word = |last: &&mut String| {
                last.ends_with(char::is_alphanumeric) && character.is_alphanumeric()
            };
            match tokens.last_mut().filter(is_in_word) {
                Some(word) => word.push(character),
                None => tokens.push(character.into()),
            }
        }
        let places = Vec::from_iter((0..tokens.len()).filter(|&it| tokens[it] != " "));
        let Some(at) = self.choose.pick_if_any(&places) else { return text.to_owned() };
        let token = tokens[at].clone();
        match self.below(9) {
            0 => tokens[at].clear(),
            1 => tokens[at] = format!("{token} {token}"),
            2 => tokens[at] = format!("({token})"),
            3 => tokens.swap(at, self.pick(&places)),
            4 => {
                let mut rest = token.chars();
                let first = rest.next().map_or(0, u32::from);
                tokens[at] = format!("\\u{{{first:x}}}{}", rest.as_str());
            }
            _ => tokens.insert(at + self.below(2), self.pick(STRAY_TEXTS).to_owned()),
        }
        tokens.concat()
    }

    fn fussy_expression(&mut self) -> Expr {
        let id = name(self.pick(FUSSY_NAMES));
        match self.below(16) {
            0 => name("super").dot("a"),
            1 => name("super").call([]),
            2 => name(self.pick(&["new.target", "import.meta", "this"])),
            3 => name("this").dot(self.pick(&["#q", "#r"])),
            4 => prefix(self.pick(&["yield", "await", "yield*"]), number(1)),
            5 => prefix(
                "delete",
                self.pick(&[id, name("this").dot("#q"), name("a").optional().dot("b").chain()]),
            ),
            6 => Expr::Numeral(
                self.pick(&["010", "09", "1_0", "1__0", "0_1", "1.n", "0b2"]).to_owned(),
            ),
            7 => record([("__proto__", number(1)), (self.pick(&["__proto__", "a"]), number(2))]),
            8 => Expr::Object(vec![Member::Bare(id.assign(number(1)))]),
            9 => Expr::Template {
                tag: self.percent(50).then(|| Box::new(id)),
                raw: vec![self.pick(&["\\u", "\\01", "\\0"])],
                values: Vec::new(),
            },
            10 => self.fussy_target().update(self.pick(&["=", "=", "+=", "&&="]), number(1)),
            11 => self.fussy_target().postfix("++"),
            12 => name("#q").op("in", id),
            13 => {
                let target = Expr::Object(vec![Member::Bare(id)]);
                self.pick(&[target.clone(), array([target])]).assign(name("b"))
            }
            _ => id,
        }
    }

    fn fussy_target(&mut self) -> Expr {
        let id = name(self.pick(FUSSY_NAMES));
        match self.below(10) {
            0 => array([self.fussy_target(), id]),
            1 => array([id.spread(), name("b")]),
            2 => record([(self.pick(&["a", "#q"]), self.fussy_target())]),
            3 => Expr::Object(vec![Member::Bare(self.fussy_target().spread())]),
            4 => id.optional().dot("b").chain(),
            5 => id.dot("b"),
            6 => name(self.pick(&["this", "new.target"])),
            7 => self.pick(&[number(1), id.clone().assign(number(1)), id.clone().then(id)]),
            _ => id,
        }
    }

    fn fussy_statement(&mut self) -> Stmt {
        let id = self.pick(FUSSY_NAMES);
        let keyword = self.pick(&["var", "let", "const"]);
        match self.below(14) {
            0 | 1 => Stmt::Jump(
                self.pick(&["break", "continue"]),
                self.percent(50).then(|| id.to_owned()),
            ),
            2 => Stmt::Return(number(1)),
            3 => Stmt::With(name("a"), Vec::new()),
            4 => Stmt::declare(keyword, self.fussy_target(), number(1)),
            5 => Stmt::Declare(keyword, vec![name(id)]),
            6 => Stmt::Function(Function {
                name: Some(id.to_owned()),
                ..self.fussy_function(Vec::new())
            }),
            7 => {
                let member = |g: &mut Self| {
                    let (key, function) = (
                        g.pick(&["constructor", "prototype", "#q", "#constructor", "a"]).into(),
                        Function::default(),
                    );
                    let member = match g.below(4) {
                        0 => Member::Field(key, None),
                        1 => Member::Get(key, function),
                        2 => Member::Set(key, Function::new(&["a"], Vec::new())),
                        _ => Member::Method(key, function),
                    };
                    if g.percent(30) { Member::Static(Box::new(member)) } else { member }
                };
                Stmt::Class(Class {
                    name: Some(id.to_owned()),
                    parent: None,
                    members: self.several(&[1, 2], member),
                })
            }
            8 => {
                let target = self.fussy_target();
                let target = match self.below(3) {
                    0 => target.into(),
                    1 if self.percent(20) => Stmt::Declare("using", vec![target]),
                    1 => Stmt::Declare(keyword, vec![target]),
                    _ => Stmt::declare(keyword, target, number(1)),
                };
                let (awaits, each) = self.pick(&[(false, "in"), (false, "of"), (true, "of")]);
                let (target, source, body) = (Box::new(target), name("b"), Vec::new());
                Stmt::ForEach { awaits, target, each, source, body }
            }
            _ => self.fussy_expression().into(),
        }
    }

    fn fussy_function(&mut self, mut body: Vec<Stmt>) -> Function {
        let parameters = self.several(&[0, 0, 1, 2], |g| match g.below(4) {
            0 => name("b").assign(g.fussy_expression()),
            1 if g.percent(50) => g.fussy_target(),
            _ => name(g.pick(FUSSY_NAMES)),
        });
        if self.percent(20) {
            body.insert(0, string("use strict").into());
        }
        Function {
            parameters,
            body,
            is_async: self.percent(30),
            is_generator: self.percent(30),
            ..Function::default()
        }
    }

    fn surround(&mut self, mut body: Vec<Stmt>) -> Stmt {
        let id = self.pick(FUSSY_NAMES);
        let class = |g: &mut Self, member| {
            let (parent, members) =
                (g.percent(50).then(|| name("a")), vec![Member::Field("#q".into(), None), member]);
            Expr::from(Class { name: None, parent, members }).into()
        };
        match self.below(12) {
            0 | 1 => Expr::from(self.fussy_function(body)).into(),
            2 | 3 => Expr::from(Function {
                is_arrow: true,
                is_generator: false,
                ..self.fussy_function(body)
            })
            .into(),
            4 => Expr::Object(vec![Member::Method("m".into(), self.fussy_function(body))]).into(),
            5 => {
                let method = Member::Method(
                    self.pick(&["m", "constructor"]).into(),
                    Function::new(&[], body),
                );
                class(self, method)
            }
            6 => class(self, Member::StaticBlock(body)),
            7 => {
                let arrow = Function { is_arrow: true, ..Function::new(&[], body) };
                class(self, Member::Field("a".into(), Some(arrow.into())))
            }
            8 => Stmt::While(number(0), body),
            9 if body.len() == 1 => Stmt::Labelled(id.to_owned(), Box::new(body.remove(0))),
            10 => Stmt::Try {
                body: Vec::new(),
                handler: Some((Some(name(id)), body)),
                finalizer: None,
            },
            _ => Stmt::Switch(number(0), vec![(None, body)]),
        }
    }
}
