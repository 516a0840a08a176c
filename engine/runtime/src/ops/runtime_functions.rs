//! What `CallRuntime` instructions do.

use birdstrike_base::layout::Class;
use birdstrike_bytecode::RuntimeFunction::{self, *};

use super::for_in::ForIn;
use crate::globals::GlobalCache;
use crate::heap::{Field, Gc};
use crate::{
    Attributes, Descriptor, ErrorKind, FunctionInfo, Hint, Intrinsic, IteratorRecord, JsResult,
    NativeSpec, Property, Value, Vm,
};

impl Vm {
    /// The functions that run in tight loops come first, since the frame for all others is large.
    #[inline]
    pub fn call_runtime(
        &mut self,
        caller: Gc<FunctionInfo>,
        function: RuntimeFunction,
        arguments: &[Value],
    ) -> JsResult<Value> {
        match (function, arguments) {
            (ForInNext, &[state]) => {
                Gc::<ForIn>::of(state).expect("the loop has its state").next(self)
            }
            (HasProperty, &[key, object]) => {
                let object = object.as_object().ok_or_else(|| self.not_a(object, "an object"))?;
                let key = self.to_property_key(key)?;
                self.has(object, key).map(Value::from)
            }
            (ToString, &[value]) => self.to_string(value).map(Value::from),
            _ => self.call_other(caller, function, arguments),
        }
    }

    #[inline(never)]
    fn call_other(
        &mut self,
        caller: Gc<FunctionInfo>,
        function: RuntimeFunction,
        arguments: &[Value],
    ) -> JsResult<Value> {
        let argument = |index: usize| arguments[index];
        let object = |index| argument(index).as_object().expect("the bytecode passes an object");
        let string = |index| argument(index).as_string().expect("the bytecode passes a string");
        let int = |index| argument(index).as_int().expect("the bytecode passes an integer") as u32;
        let is_strict = |index| argument(index) == Value::TRUE;
        let key = |vm: &mut Vm, index| vm.to_property_key(argument(index));
        let done = |()| Value::UNDEFINED;
        let object_if = |has| if has { argument(0) } else { Value::UNDEFINED };
        Ok(match function {
            SetStrictly => {
                // Nothing can be set on these, and the key is then not converted.
                self.to_object(argument(0))?;
                let key = key(self, 1)?;
                done(self.set(argument(0), key, argument(2), true)?)
            }
            SetGlobalStrictly => {
                let cache = GlobalCache { cell: Field::new(None), key: key(self, 0)? };
                done(self.store_global(&cache, argument(1), true)?)
            }
            DeleteProperty => {
                let (object, key) = (self.to_object(argument(0))?, key(self, 1)?);
                if !is_strict(2) {
                    return object.delete(self, key).map(Value::from);
                }
                self.delete_or_throw(object, key)?;
                Value::TRUE
            }
            DeleteGlobal => key(self, 0).and_then(|key| self.delete_global(key))?.into(),
            HasGlobal => {
                let name = key(self, 0)?;
                (self.realm.lexicals.contains_key(&name)
                    || self.global_object().has_property(self, name)?)
                .into()
            }
            ForInNext | HasProperty | ToString => {
                unreachable!("{function:?} has a fixed count of arguments")
            }
            HasPrivate => {
                let Some(object) = argument(1).as_object() else {
                    return Err(self.not_a(argument(1), "an object"));
                };
                let key = key(self, 0)?;
                object.private_element(self, key).is_some().into()
            }
            ToObject => self.to_object(argument(0))?.into(),
            ToPropertyKey => match self.to_primitive(argument(0), Hint::String)? {
                key if key.is_number() || key.as_symbol().is_some() => key,
                other => self.to_string(other)?.into(),
            },

            DefineDataProperty => {
                let key = key(self, 1)?;
                done(self.create_data_property(object(0), key, argument(2))?)
            }
            DefineGetter | DefineSetter | DefineClassMethod | DefineClassGetter
            | DefineClassSetter => {
                let key = key(self, 1)?;
                done(self.define_or_throw(
                    object(0),
                    key,
                    member_descriptor(function, argument(2)),
                )?)
            }
            SetFunctionName => {
                let name = key(self, 1)?.to_function_name(self)?;
                let name =
                    Property::data(self.concat(string(2), name)?.into(), Attributes::CONFIGURABLE);
                object(0).put(self, self.names.name, name);
                Value::UNDEFINED
            }
            SetLiteralPrototype => {
                if argument(1) == Value::NULL || argument(1).as_object().is_some() {
                    object(0).set_prototype_of(self, argument(1).as_object())?;
                }
                Value::UNDEFINED
            }
            AppendElements => {
                self.check_list_length(object(0).length() as usize + arguments[1..].len())?;
                arguments[1..].iter().for_each(|&it| object(0).push(self, it));
                Value::UNDEFINED
            }
            AppendSpread => done(self.append_spread(object(0), argument(1))?),
            CopyDataProperties => {
                done(self.copy_data_properties(object(0), argument(1), &arguments[2..])?)
            }
            CloneObject => self.clone_object(argument(0))?.into(),
            CreateRegExp => self.new_regexp(string(0), string(1))?,

            MapArguments => {
                object(0).map_arguments(self, argument(1), &arguments[2..]);
                Value::UNDEFINED
            }
            RestrictCallee => {
                let callee = Property::data(self.strict_callee(), Attributes::ACCESSOR);
                object(0).put(self, self.names.callee, callee);
                Value::UNDEFINED
            }

            ForInStart => ForIn::start(self, argument(0))?,
            IteratesByIndex => self.iterates_by_index(argument(0)).into(),
            CloseIterator | CloseIteratorQuietly => {
                let iterator = self.iterator_to_close(object(0), argument(1));
                match iterator.map_or(Ok(()), |iterator| iterator.close(self)) {
                    Err(_) if function == CloseIteratorQuietly => {
                        self.catch().map(drop).map(done)?
                    }
                    closed => closed.map(done)?,
                }
            }
            CreateAsyncFromSyncIterator => {
                let record = IteratorRecord { iterator: object(0), next: argument(1) };
                self.new_async_from_sync_iterator(record)?.iterator.into()
            }

            CreateClass => self.create_class(object(0), arguments.get(1).copied())?.into(),
            GetPrototype => object(0).get_prototype_of(self)?.into(),
            GetWithReceiver => self.get_through_super(argument(0), argument(1), argument(2))?,
            SetWithReceiver => {
                done(self.set_through_super([0, 1, 2, 3].map(argument), is_strict(4))?)
            }
            CreatePrivateName => self.new_private_symbol(string(0)).into(),

            FindInWith => object_if(key(self, 1).and_then(|name| self.with_has(object(0), name))?),
            CreateVariables => self.new_object_of(Class::Object, None).into(),
            FindInVariables | DeclareVariable => {
                let name = key(self, 1)?;
                let has = object(0).has_own_property(self, name)?;
                if !has && function == DeclareVariable {
                    self.create_data_property(object(0), name, Value::UNDEFINED)?;
                }
                object_if(has)
            }
            GetBinding => {
                key(self, 1).and_then(|name| self.get_binding(object(0), name, is_strict(2)))?
            }
            SetBinding => {
                let name = key(self, 1)?;
                done(self.set_binding(object(0), name, argument(2), is_strict(3))?)
            }
            CallEval
                if self.installed_intrinsic(Intrinsic::Eval).map(Value::from)
                    == Some(argument(0)) =>
            {
                let source = object(4).dense_element(0).unwrap_or(Value::UNDEFINED);
                let scope = caller.code.eval_scopes[int(3) as usize].clone();
                self.eval(source, Some(caller), Some(scope), argument(2))?
            }
            CallEval => self
                .with_arguments(argument(4), |vm, list| vm.call(argument(0), argument(1), list))?,

            StartCoroutine => self.start_coroutine(object(0), argument(1))?.into(),
            GetDisposeMethod => match (argument(0).is_nullish(), argument(1).is_truthy()) {
                (true, true) => Value::NULL,
                (true, false) => Value::UNDEFINED,
                (false, is_async) => self.get_dispose_method(argument(0), is_async)?,
            },
            CreateSuppressedError => self.new_suppressed_error(argument(0), argument(1)).into(),
            Import => self.import(caller.code.source.file(), argument(0), argument(1))?,

            DeclareGlobalFunction | InitializeGlobalLexical => {
                let key = key(self, 0)?;
                self.initialize_global(key, argument(1));
                Value::UNDEFINED
            }
            StoreBlockFunction => {
                done(key(self, 0).and_then(|it| self.store_block_function(it, argument(1)))?)
            }
            ThrowConstAssignment => return Err(self.const_assignment_error()),
            ThrowReferenceError | ThrowTypeError => {
                let kind =
                    if function == ThrowTypeError { ErrorKind::Type } else { ErrorKind::Reference };
                let message = string(0).to_text(self);
                return Err(self.throw_error(kind, &message));
            }
            ThrowNotDefined => {
                let name = key(self, 0)?;
                return Err(self.not_defined_error(name));
            }
            ThrowNoInstance if argument(0).is_undefined() => {
                return Err(self.uninitialized_error("this"));
            }
            ThrowNoInstance => {
                return Err(
                    self.type_error("A derived constructor may return only an object or undefined")
                );
            }
            ThrowIsNot => {
                let what = string(1).to_text(self);
                return Err(self.not_a(argument(0), &what));
            }
            Native(native) => match self.tiering.clone() {
                Some(tiering) => tiering.run_native(self, caller, native, arguments)?,
                None => Value::UNDEFINED,
            },
        })
    }

    /// The standard's GetDisposeMethod.
    pub fn get_dispose_method(&mut self, value: Value, is_async: bool) -> JsResult<Value> {
        static AS_ASYNC: NativeSpec = NativeSpec::new("", 0, |vm, call| {
            let (promise, result) =
                (vm.new_promise(), vm.call(call.callee.native_data(), call.this, &[]));
            vm.complete_promise(promise, result.map(|_| Value::UNDEFINED))?;
            Ok(promise.into())
        });
        value.as_object().ok_or_else(|| self.not_a(value, "an object"))?;
        if is_async && let Some(method) = self.get_method(value, self.symbols.async_dispose)? {
            return Ok(method);
        }
        let method = self.get_method(value, self.symbols.dispose)?;
        let method = method.ok_or_else(|| self.not_a(value, "disposable"))?;
        Ok(if is_async { self.new_native_closure(&AS_ASYNC, method).into() } else { method })
    }
}

/// What one of the functions that define a method or an accessor makes of it.
fn member_descriptor(definer: RuntimeFunction, function: Value) -> Descriptor {
    let accessor = Descriptor {
        enumerable: Some(matches!(definer, DefineGetter | DefineSetter)),
        configurable: Some(true),
        ..Descriptor::default()
    };
    match definer {
        DefineGetter | DefineClassGetter => Descriptor { get: Some(function), ..accessor },
        DefineSetter | DefineClassSetter => Descriptor { set: Some(function), ..accessor },
        _ => Descriptor::data(function, Attributes::HIDDEN),
    }
}
