//! The API that hooks see. Every object is a [`Handle`], and every method either asks a question or
//! adds an effect to the leaf. `world/rules/api.luau` gives the same API as types.

mod actor;
mod arguments;
mod call;
mod cell;
mod equality;
mod handle;
mod level;
mod memory;
mod own;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
};

use arguments::Arguments;
use call::Call;
pub use handle::Handle;
use handle::{Method, Reply};
use mlua::{AnyUserData, Function, Lua, MetaMethod, MultiValue, UserDataMethods, Value};

use super::{
    Rules,
    failure::{self, Mistake},
    fields::describe,
    vm::{self, Voice},
};
use crate::sim::{Answer, Fault, Hook, Instance, Leaf, Question};

/// The API's part of one VM.
#[derive(Default)]
pub struct Api {
    call: RefCell<Option<Call>>,
    /// For each of [`handle::TABLES`], a function for each method.
    functions: RefCell<Vec<Vec<Function>>>,
}

impl Api {
    pub fn install(lua: &Lua) -> mlua::Result<Rc<Self>> {
        let api = Rc::new(Self::default());
        for (index, table) in handle::TABLES.iter().enumerate() {
            let function = |method: &'static Method| {
                let api = api.clone();
                lua.create_function(move |lua, values| {
                    api.invoke(index, method, values)?.into_lua(lua)
                })
            };
            let functions = table.methods.iter().map(function).collect::<mlua::Result<_>>()?;
            api.functions.borrow_mut().push(functions);
        }
        lua.register_userdata_type::<Handle>(|registry| {
            let (api, compare) = (api.clone(), api.clone());
            registry.add_meta_method(MetaMethod::Index, move |lua, handle, key| {
                api.index(lua, *handle, &key)
            });
            registry.add_meta_method(MetaMethod::Eq, move |_, one, other: AnyUserData| {
                let other = *other.borrow::<Handle>()?;
                Ok(compare.with_call(|call| equality::are_equal(call, *one, other))?)
            });
            registry.add_meta_function(MetaMethod::NewIndex, |_, (_, key): (Value, Value)| {
                let mistake = Mistake::new(format!("a hook can't assign to {}", describe(&key)));
                Err::<(), _>(
                    mistake.with_help("declare `memory`, and use `self.memory.name:set(1)`").into(),
                )
            });
        })?;
        Ok(api)
    }

    fn with_call<T>(
        &self,
        work: impl FnOnce(&mut Call) -> Result<T, Mistake>,
    ) -> Result<T, Mistake> {
        let mut call = self.call.try_borrow_mut().ok();
        call.as_mut()
            .and_then(|call| call.as_mut())
            .map_or(Err(Mistake::new("no hook is running")), work)
    }

    fn index(&self, lua: &Lua, handle: Handle, key: &Value) -> mlua::Result<Value> {
        let Value::String(key) = key else {
            return Err(Mistake::new(format!("{} is no field's name", describe(key))).into());
        };
        let key = key.to_str()?;
        self.with_call(|call| match handle.method(call, &key) {
            Some((table, method)) => {
                Ok(Reply::Lua(Value::Function(self.functions.borrow()[table][method].clone())))
            }
            None => handle.field(call, &key),
        })?
        .into_lua(lua)
    }

    fn invoke(
        &self,
        table: usize,
        &(name, work): &Method,
        values: MultiValue,
    ) -> Result<Reply, Mistake> {
        self.with_call(|call| {
            let arguments = Arguments::new(call, name, values, table)?;
            work(call, &arguments)
        })
    }
}

impl Reply {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        Ok(match self {
            Self::Lua(value) => value,
            Self::Text(text) => Value::String(lua.create_string(text)?),
            Self::Pair(first, second) => Value::Table(lua.create_sequence_from([first, second])?),
            Self::Handle(handle) => Value::UserData(lua.create_any_userdata(handle)?),
        })
    }
}

pub fn call(
    rules: &Rules,
    instance: &Arc<Instance>,
    hook: Hook,
    voice: Voice,
    ask: &mut dyn FnMut(Question) -> Option<Answer>,
) -> Result<Leaf, Fault> {
    let source = rules.source(instance.rule);
    vm::with_module(&rules.sources, source, voice, |vm, module| {
        let function =
            module.as_table().and_then(|table| table.raw_get::<Function>(hook.name()).ok());
        let function = function.ok_or_else(Mistake::impure)?;
        // Only a scoped function may borrow `ask`, so questions reach it through Luau.
        vm.lua.scope(|scope| {
            let question = Rc::new(Cell::new(None));
            let asked = question.clone();
            let oracle =
                scope.create_function_mut(move |_, ()| Ok(asked.take().and_then(&mut *ask)))?;
            let ask = Box::new(move |it| {
                question.set(Some(it));
                oracle.call(()).ok().flatten()
            });
            let (call, handles) = Call::new(rules.book.clone(), instance.clone(), hook, ask);
            let handles = handles.into_iter().map(|handle| vm.lua.create_any_userdata(handle));
            let handles: mlua::Variadic<AnyUserData> = handles.collect::<mlua::Result<_>>()?;
            vm.api.call.replace(Some(call));
            let returned = function.call::<Value>(handles);
            let call = vm.api.call.take().expect("only this function takes the call");
            Ok(call.finish(&returned?)?)
        })
    })
    .map_err(|error| failure::diagnose(&error, &rules.sources, source, hook.name()))
}
