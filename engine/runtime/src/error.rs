//! Exceptions, and the endings that no program can catch.

use birdstrike_base::layout::Class;
use birdstrike_base::number;
use birdstrike_base::touch::TouchKind;

use crate::{Attributes, Intrinsic, Object, Property, Site, Unpacked, Value, Vm};

/// Says that an exception or a termination is pending in the [`Vm`].
///
/// It has no size, so a `JsResult<Value>` is one word, in which zero means `Err`. That is how
/// compiled code returns and receives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throw;

pub type JsResult<T> = Result<T, Throw>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

impl ErrorKind {
    pub const ALL: [ErrorKind; 7] = {
        use ErrorKind::*;
        [Error, Eval, Range, Reference, Syntax, Type, Uri]
    };

    pub fn name(self) -> &'static str {
        [
            "Error",
            "EvalError",
            "RangeError",
            "ReferenceError",
            "SyntaxError",
            "TypeError",
            "URIError",
        ][self as usize]
    }

    pub fn prototype(self) -> Intrinsic {
        match self {
            ErrorKind::Error => Intrinsic::ErrorPrototype,
            ErrorKind::Eval => Intrinsic::EvalErrorPrototype,
            ErrorKind::Range => Intrinsic::RangeErrorPrototype,
            ErrorKind::Reference => Intrinsic::ReferenceErrorPrototype,
            ErrorKind::Syntax => Intrinsic::SyntaxErrorPrototype,
            ErrorKind::Type => Intrinsic::TypeErrorPrototype,
            ErrorKind::Uri => Intrinsic::UriErrorPrototype,
        }
    }
}

/// An end of the run that skips every `catch` and `finally`.
#[derive(Clone, Debug)]
pub enum Termination {
    Steps(u64),
    Memory(usize),
    Unsupported(String),
    SelfCheck {
        phase: String,
        message: String,
    },
    Quit(i32),
    /// An import names a file that may not be read, for this reason.
    Import(String),
}

/// A value that nothing caught, as the embedder sees it.
#[derive(Clone, Debug)]
pub struct Exception {
    /// The nearest standard prototype of an error object, or the `typeof` of any other value.
    pub class: &'static str,
    pub message: String,
    pub author: Author,
    /// Under `Options::tracks_rejections`, a hash of all that it reaches.
    pub digest: u64,
    /// Where it was thrown, if that is known: the source of what is called there, such as `a.b`, or
    /// nothing if it is no call.
    pub callee: Option<String>,
}

/// Who wrote the message of an [`Exception`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// It is a thrown string, number or boolean, or a `message` that the program gave.
    Program,
    /// The engine made the error.
    Engine,
    /// The value has no message, so it is described.
    Nobody,
}

/// What is unwinding the stack.
pub enum Abrupt {
    Exception(Value),
    Termination(Termination),
}

/// What an engine knows of the latest exceptions.
#[derive(Default)]
pub struct Thrown {
    /// What the pending [`Throw`] stands for.
    pub(crate) abrupt: Option<Abrupt>,
    pub(crate) site: Option<crate::Site>,
    /// The last exception that ended a script.
    pub uncaught: Option<Exception>,
}

impl Vm {
    pub fn throw(&mut self, exception: Value) -> Throw {
        self.unwind_with(Abrupt::Exception(exception))
    }

    pub fn terminate(&mut self, termination: Termination) -> Throw {
        self.unwind_with(Abrupt::Termination(termination))
    }

    fn unwind_with(&mut self, abrupt: Abrupt) -> Throw {
        self.thrown.abrupt = Some(abrupt);
        self.thrown.site = None;
        Throw
    }

    /// Ends the run because the program needs something that the engine lacks.
    pub fn unsupported(&mut self, feature: &str) -> Throw {
        self.terminate(Termination::Unsupported(feature.to_owned()))
    }

    /// Throws a new error. The message must not depend on the tier that is running.
    pub fn throw_error(&mut self, kind: ErrorKind, message: &str) -> Throw {
        let error = self.new_error(kind.prototype(), message);
        self.throw(error.into())
    }

    /// An error whose message is the engine's own.
    pub fn new_error(&mut self, prototype: Intrinsic, message: &str) -> Object {
        let prototype = self.intrinsic(prototype);
        let error = self.new_object_of(Class::Error, Some(prototype));
        let message = Property::data(
            self.string(message).into(),
            Attributes::HIDDEN.with(Attributes::ERROR_TEXT),
        );
        error.add_named(self, self.names.message, message);
        error
    }

    /// What disposing throws when `error` comes while `suppressed` is already pending.
    pub fn new_suppressed_error(&mut self, error: Value, suppressed: Value) -> Object {
        let prototype = self.intrinsic(Intrinsic::SuppressedErrorPrototype);
        let combined = self.new_object_of(Class::Error, Some(prototype));
        for (name, value) in [("error", error), ("suppressed", suppressed)] {
            let key = self.key(name);
            combined.add_named(self, key, Property::data(value, Attributes::HIDDEN));
        }
        combined
    }

    pub fn type_error(&mut self, message: &str) -> Throw {
        self.throw_error(ErrorKind::Type, message)
    }

    pub fn range_error(&mut self, message: &str) -> Throw {
        self.throw_error(ErrorKind::Range, message)
    }

    /// A RangeError at one of the engine's own limits, which another engine may have elsewhere.
    #[cold]
    pub fn size_limit_error(&mut self, message: &str) -> Throw {
        self.touch(TouchKind::SizeLimit);
        self.range_error(message)
    }

    /// Throws a TypeError such as "3 is not a function".
    pub fn not_a(&mut self, value: Value, expected: &str) -> Throw {
        let message = format!("{} is not {expected}", self.describe(value));
        self.type_error(&message)
    }

    pub fn uninitialized_error(&mut self, name: &str) -> Throw {
        self.throw_error(
            ErrorKind::Reference,
            &format!("Cannot access '{name}' before initialization"),
        )
    }

    pub(crate) fn const_assignment_error(&mut self) -> Throw {
        self.type_error("Assignment to constant variable")
    }

    /// Takes the pending exception. A termination stays pending.
    pub fn catch(&mut self) -> JsResult<Value> {
        match self.thrown.abrupt.take_if(|abrupt| matches!(abrupt, Abrupt::Exception(_))) {
            Some(Abrupt::Exception(exception)) => Ok(exception),
            _ => Err(Throw),
        }
    }

    pub fn is_terminating(&self) -> bool {
        matches!(self.thrown.abrupt, Some(Abrupt::Termination(_)))
    }

    /// Tells where the unwinding started, unless an inner frame has, or this is the library's.
    pub fn note_throw_site(&mut self, site: Site) {
        if self.thrown.site.is_none() && site.is_in_program() {
            self.thrown.site = Some(site);
        }
    }

    /// Takes what unwound the whole stack, and the place where it started.
    pub fn take_abrupt(&mut self, _: Throw) -> (Abrupt, Option<Site>) {
        (self.thrown.abrupt.take().expect("a throw leaves its cause"), self.thrown.site.take())
    }

    /// This runs no program code.
    pub fn describe_exception(&mut self, exception: Value) -> Exception {
        let (class, message, author) = self.class_and_message(exception);
        let digest = if self.options.tracks_rejections { self.digest(exception) } else { 0 };
        Exception { class, message, author, digest, callee: None }
    }

    fn class_and_message(&mut self, exception: Value) -> (&'static str, String, Author) {
        let Some(object) = exception.as_object() else {
            let (message, author) = match exception.unpack() {
                Unpacked::String(string) => (string.to_text(self), Author::Program),
                Unpacked::Number(number) => (number::to_string(number), Author::Program),
                Unpacked::Boolean(boolean) => (boolean.to_string(), Author::Program),
                _ => (self.describe(exception), Author::Nobody),
            };
            return (exception.type_name(), message, author);
        };
        let kind_of = |link| {
            let classes = ErrorKind::ALL.into_iter().map(|kind| (kind.prototype(), kind.name()));
            classes
                .chain([(Intrinsic::AggregateErrorPrototype, "AggregateError")])
                .find(|class| self.installed_intrinsic(class.0) == Some(link))
        };
        let kind = std::iter::successors(object.prototype(self), |link| link.prototype(self))
            .find_map(kind_of);
        let class = kind
            .filter(|_| object.class() == Class::Error)
            .map_or(exception.type_name(), |class| class.1);
        let found = object.find_property(self, self.names.message);
        let text = found.and_then(|(owner, it)| Some((owner, it, it.value()?.as_string()?)));
        let Some((owner, property, text)) = text else {
            return (class, self.describe(exception), Author::Nobody);
        };
        let author = match property.attributes.has(Attributes::ERROR_TEXT) {
            true => Author::Engine,
            false if owner == object => Author::Program,
            false => Author::Nobody,
        };
        (class, text.to_text(self), author)
    }

    /// A short description of any value, for messages and traces. This runs no program code.
    pub fn describe(&mut self, value: Value) -> String {
        const MAX_SHOWN: usize = 40;
        if value.is_hole() {
            return "<hole>".to_owned();
        }
        if value.as_cell().is_some_and(|cell| cell.class() < Class::String) {
            return "<internal>".to_owned();
        }
        match value.unpack() {
            Unpacked::Undefined => "undefined".to_owned(),
            Unpacked::Null => "null".to_owned(),
            Unpacked::Boolean(boolean) => boolean.to_string(),
            Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => {
                "-0".to_owned()
            }
            Unpacked::Number(number) => number::to_string(number),
            Unpacked::String(string) => {
                let units = string.units(self);
                let ellipsis = if units.len() > MAX_SHOWN { "..." } else { "" };
                format!("{:?}{ellipsis}", units.slice(0..units.len().min(MAX_SHOWN)).to_text())
            }
            Unpacked::Symbol(symbol) => symbol.to_text(),
            Unpacked::BigInt(integer) if integer.value().bits() <= 128 => format!("{integer:?}"),
            Unpacked::BigInt(_) => "<BigInt>".to_owned(),
            Unpacked::Object(object) => match object.function_name() {
                Some(name) if name.is_empty() => "<function>".to_owned(),
                Some(name) => format!("<function {name}>"),
                None => format!("<{}>", object.class_name()),
            },
        }
    }
}
