//! The nodes that new programs are built from.
//!
//! As in the standard's cover grammar, a pattern is an array or an object literal, and a default is
//! an assignment.
//!
//! ```
//! use birdstrike_syntax::ast::{name, number};
//!
//! let call = name("Math").method("abs", [name("x").op("|", number(0)).op("*", number(-1))]);
//! assert_eq!(call.to_string(), "Math.abs((x | 0) * -1)");
//! ```

/// An operator or a keyword, as it is spelled.
pub type Token = &'static str;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    /// A number or a BigInt with a spelling of its own, such as `0x1f` or `7n`. It has no sign.
    Numeral(String),
    /// UTF-16 code units, which need not pair up.
    String(Vec<u16>),
    RegExp {
        pattern: String,
        flags: String,
    },
    /// An identifier, or a word that stands like one: `this`, `null`, `super`, `new.target`.
    Name(String),
    /// There is one more of `raw` than of `values`.
    Template {
        tag: Option<Box<Expr>>,
        raw: Vec<Token>,
        values: Vec<Expr>,
    },
    Array(Vec<Expr>),
    Hole,
    Spread(Box<Expr>),
    Object(Vec<Member>),
    Function(Box<Function>),
    Class(Box<Class>),
    Member(Box<Expr>, Key),
    Call(Box<Expr>, Vec<Expr>),
    New(Box<Expr>, Vec<Expr>),
    /// The left of a `?.`, as the object or the callee of a link in a [`Expr::Chain`].
    Optional(Box<Expr>),
    /// All that a `?.` inside it skips.
    Chain(Box<Expr>),
    /// Also `await`, `yield`, `yield*`, `++` and `--`.
    Prefix(Token, Box<Expr>),
    Postfix(Box<Expr>, Token),
    Binary(Box<Expr>, Token, Box<Expr>),
    Assign(Box<Expr>, Token, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    Sequence(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    /// A private one starts with `#`.
    Name(String),
    Computed(Box<Expr>),
}

/// A part of an object literal or of a class.
#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    Value(Key, Expr),
    /// A name, a name with a default, or a spread.
    Bare(Expr),
    Method(Key, Function),
    Get(Key, Function),
    Set(Key, Function),
    Field(Key, Option<Expr>),
    Static(Box<Member>),
    StaticBlock(Vec<Stmt>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    pub name: Option<String>,
    pub is_arrow: bool,
    pub is_async: bool,
    pub is_generator: bool,
    pub parameters: Vec<Expr>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub name: Option<String>,
    pub parent: Option<Expr>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Expr(Expr),
    /// `var`, `let`, `const`, `using` or `await using`, with a target or an assignment to one.
    Declare(Token, Vec<Expr>),
    Function(Function),
    Class(Class),
    Block(Vec<Stmt>),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    For {
        start: Box<Stmt>,
        test: Expr,
        update: Expr,
        body: Vec<Stmt>,
    },
    /// `each` is `in` or `of`. `target` is a declaration or an expression.
    ForEach {
        awaits: bool,
        target: Box<Stmt>,
        each: Token,
        source: Expr,
        body: Vec<Stmt>,
    },
    While(Expr, Vec<Stmt>),
    DoWhile(Vec<Stmt>, Expr),
    /// The case with no test is the default.
    Switch(Expr, Vec<(Option<Expr>, Vec<Stmt>)>),
    Try {
        body: Vec<Stmt>,
        handler: Option<(Option<Expr>, Vec<Stmt>)>,
        finalizer: Option<Vec<Stmt>>,
    },
    With(Expr, Vec<Stmt>),
    Labelled(String, Box<Stmt>),
    /// `break` or `continue`.
    Jump(Token, Option<String>),
    Return(Expr),
    Throw(Expr),
    Empty,
    Debugger,
    Export(Box<Stmt>),
    ExportDefault(Expr),
    /// With the specifier of the module that they are from, unless they are local.
    ExportNames(Names, Option<String>),
    /// With the specifier.
    Import(Names, String),
}

/// What an import or an export lists.
#[derive(Clone, Debug, PartialEq)]
pub enum Names {
    /// `*`, or `* as name`.
    All(Option<String>),
    /// `{ a as b }`
    Renamed(Vec<(String, String)>),
}

pub fn name(name: &str) -> Expr {
    Expr::Name(name.to_owned())
}

/// A name and the keys that follow it, such as `Array.prototype.push`.
pub fn path(dotted: &str) -> Expr {
    match dotted.rsplit_once('.') {
        Some((holder, key)) => path(holder).dot(key),
        None => name(dotted),
    }
}

pub fn number(value: impl Into<f64>) -> Expr {
    Expr::Number(value.into())
}

pub fn string(text: &str) -> Expr {
    Expr::String(text.encode_utf16().collect())
}

pub fn array(elements: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Array(elements.into_iter().collect())
}

/// An object literal of plain values.
pub fn record<'k>(fields: impl IntoIterator<Item = (&'k str, Expr)>) -> Expr {
    Expr::Object(fields.into_iter().map(|(key, value)| Member::Value(key.into(), value)).collect())
}

pub fn prefix(operator: Token, operand: Expr) -> Expr {
    Expr::Prefix(operator, Box::new(operand))
}

impl Expr {
    pub fn get(self, key: Key) -> Expr {
        Expr::Member(Box::new(self), key)
    }

    pub fn dot(self, key: &str) -> Expr {
        self.get(key.into())
    }

    pub fn at(self, key: Expr) -> Expr {
        self.get(key.into())
    }

    pub fn call(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Call(Box::new(self), arguments.into_iter().collect())
    }

    pub fn method(self, key: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        self.dot(key).call(arguments)
    }

    pub fn construct(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::New(Box::new(self), arguments.into_iter().collect())
    }

    pub fn op(self, operator: Token, right: Expr) -> Expr {
        Expr::Binary(Box::new(self), operator, Box::new(right))
    }

    pub fn assign(self, value: Expr) -> Expr {
        self.update("=", value)
    }

    /// An assignment with any operator, such as `+=`.
    pub fn update(self, operator: Token, value: Expr) -> Expr {
        Expr::Assign(Box::new(self), operator, Box::new(value))
    }

    pub fn postfix(self, operator: Token) -> Expr {
        Expr::Postfix(Box::new(self), operator)
    }

    /// `self ? yes : no`
    pub fn select(self, yes: Expr, no: Expr) -> Expr {
        Expr::Conditional(Box::new([self, yes, no]))
    }

    /// `self, next`
    pub fn then(self, next: Expr) -> Expr {
        Expr::Sequence(vec![self, next])
    }

    pub fn spread(self) -> Expr {
        Expr::Spread(Box::new(self))
    }

    pub fn optional(self) -> Expr {
        Expr::Optional(Box::new(self))
    }

    pub fn chain(self) -> Expr {
        Expr::Chain(Box::new(self))
    }
}

impl Function {
    /// A plain function whose parameters are names.
    pub fn new(parameters: &[&str], body: Vec<Stmt>) -> Function {
        let parameters = parameters.iter().copied().map(name).collect();
        Function { parameters, body, ..Function::default() }
    }
}

impl Stmt {
    pub fn declare(keyword: Token, target: Expr, value: Expr) -> Stmt {
        Stmt::Declare(keyword, vec![target.assign(value)])
    }

    /// An `if` with one statement and no `else`.
    pub fn when(test: Expr, then: impl Into<Stmt>) -> Stmt {
        Stmt::If(test, vec![then.into()], Vec::new())
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Key {
        Key::Name(name.to_owned())
    }
}

impl From<Expr> for Key {
    fn from(key: Expr) -> Key {
        Key::Computed(Box::new(key))
    }
}

impl From<Key> for Expr {
    /// The key as a value.
    fn from(key: Key) -> Expr {
        match key {
            Key::Name(name) => string(&name),
            Key::Computed(key) => *key,
        }
    }
}

impl From<Function> for Expr {
    fn from(function: Function) -> Expr {
        Expr::Function(Box::new(function))
    }
}

impl From<Class> for Expr {
    fn from(class: Class) -> Expr {
        Expr::Class(Box::new(class))
    }
}

impl From<Expr> for Stmt {
    fn from(expression: Expr) -> Stmt {
        Stmt::Expr(expression)
    }
}
