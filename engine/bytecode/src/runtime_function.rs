//! The operations that bytecode leaves to the runtime.

/// An operation that is too rare for an instruction of its own. Every tier calls the runtime for
/// it, so a new one needs no change to the compilers. Each variant lists its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuntimeFunction {
    /// `(object, key, value)`: an assignment in the strict parts of a class in a sloppy function.
    SetStrictly,
    /// `(name, value)`: likewise, to a global.
    SetGlobalStrictly,
    /// `(object, key, is strict)`: the `delete` operator.
    DeleteProperty,
    /// `(name)`: `delete name` in sloppy code, where the name is no local binding.
    DeleteGlobal,
    /// `(name)`: whether there is such a global.
    HasGlobal,
    /// `(key, object)`: the `in` operator.
    HasProperty,
    /// `(value)`: for the parts of a template literal.
    ToString,
    /// `(value)`: gives a string, a symbol, or a number that stands for itself as a key.
    ToPropertyKey,
    /// `(object, key, value)`: a data property of an object literal.
    DefineDataProperty,
    /// `(object, key, function)`.
    DefineGetter,
    /// `(object, key, function)`.
    DefineSetter,
    /// `(function, key, prefix)`: names a function after a computed key. The prefix is "", "get "
    /// or "set ".
    SetFunctionName,
    /// `(object, value)`: `__proto__: value` in an object literal.
    SetLiteralPrototype,
    /// `(array, values...)`: continues an array literal that is too long for one instruction.
    AppendElements,
    /// `(arguments, context, slots...)`: aliases element i of the arguments object with context
    /// slot `slots[i]`, or with nothing if that is -1.
    MapArguments,
    /// `(arguments)`: makes `callee` throw, as it does where a parameter is more than a name.
    RestrictCallee,
    /// `(value)`: gives the state of a `for-in` loop.
    ForInStart,
    /// `(state)`: gives the next key, or `undefined` at the end.
    ForInNext,
    /// `(value)`: whether iterating the value comes to reading its `length` and its elements.
    IteratesByIndex,
    /// `(iterator, index)`: the standard's IteratorClose. If the index is a number, the iterator is
    /// an array that was read up to there.
    CloseIterator,
    /// `(iterator, index)`: likewise, while an exception is on its way, which wins over any other.
    CloseIteratorQuietly,
    /// `(iterator, next)`: the standard's CreateAsyncFromSyncIterator.
    CreateAsyncFromSyncIterator,
    /// `(array, iterable)`: `...iterable` in an array literal.
    AppendSpread,
    /// `(target, source, excluded keys...)`: `...source` in an object literal or pattern.
    CopyDataProperties,
    /// `(source)`: `{ ...source }`.
    CloneObject,
    /// `(pattern, flags)`.
    CreateRegExp,

    /// `(constructor, superclass if any)`: links a class, and gives its prototype.
    CreateClass,
    /// `(object, key, function)`: like `DefineDataProperty`, but not enumerable.
    DefineClassMethod,
    /// `(object, key, function)`.
    DefineClassGetter,
    /// `(object, key, function)`.
    DefineClassSetter,
    /// `(object)`: the prototype of a method's home.
    GetPrototype,
    /// `(base, key, this)`: reads a `super[key]` that is about to be assigned.
    GetWithReceiver,
    /// `(base, key, this, value, is strict)`: `super[key] = value`.
    SetWithReceiver,
    /// `(description)`.
    CreatePrivateName,
    /// `(name, object)`: `#name in object`.
    HasPrivate,

    /// `(value)`: the object of a `with`.
    ToObject,
    /// `(object, name)`: gives the object of a `with` if it binds the name, or else `undefined`.
    FindInWith,
    /// `()`: gives an object for the variables that `eval` adds to a function.
    CreateVariables,
    /// `(variables, name)`.
    DeclareVariable,
    /// `(variables, name)`: like `FindInWith`.
    FindInVariables,
    /// `(object, name, is strict)`: reads what a search has found.
    GetBinding,
    /// `(object, name, value, is strict)`.
    SetBinding,
    /// `(callee, this, context, index, array of arguments)`: `eval(...)`, which sees the index'th of
    /// [`FunctionCode::eval_scopes`](crate::FunctionCode::eval_scopes) if the callee is the real one.
    CallEval,

    /// `(callee, frame)`: gives the generator or the promise of a call that has just suspended.
    StartCoroutine,
    /// `(value, is async)`: the method that `using` will call. For a nullish value, gives `null` if
    /// it is async and otherwise `undefined`.
    GetDisposeMethod,
    /// `(error, suppressed)`.
    CreateSuppressedError,
    /// `(specifier, options)`.
    Import,

    /// `(name, function)`: what Annex B does for a function in a block of a script.
    StoreBlockFunction,
    /// `(name, function)`: a function declaration at the top level of a script.
    DeclareGlobalFunction,
    /// `(name, value)`: initializes a `let` or `const` at the top level of a script.
    InitializeGlobalLexical,
    /// `(name)`: throws the TypeError of an assignment to a constant.
    ThrowConstAssignment,
    /// `(message)`.
    ThrowReferenceError,
    /// `(message)`.
    ThrowTypeError,
    /// `(name)`.
    ThrowNotDefined,
    /// `(result)`: a derived constructor has returned no object, and has no `this` to give instead.
    ThrowNoInstance,
    /// `(value, what)`: throws the TypeError "value is not what".
    ThrowIsNot,
    /// `(arguments...)`: a `%Name(...)` call.
    Native(Native),
}

/// The functions of `--allow-natives-syntax`, spelled as in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Native {
    PrepareFunctionForOptimization,
    OptimizeFunctionOnNextCall,
    OptimizeMaglevOnNextCall,
    CompileBaseline,
    OptimizeOsr,
    NeverOptimizeFunction,
    DeoptimizeNow,
    DeoptimizeFunction,
    GetOptimizationStatus,
    HaveSameMap,
    DebugPrint,
}
