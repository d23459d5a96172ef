//! The class `Engine`.

use std::cell::{RefCell, RefMut};
use std::task::Poll;
use std::time::Duration;

use js_sys::{Array, Function, Object};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsError, JsValue};

use super::options::builder;
use super::records::{Result, cause, diagnostic, fields, record, thrown, type_error, words};
use super::values::{from_js, to_js};
use crate::{Context, Error, Prompt, Query, Slice, Solutions, Term};

/// A Prolog system with no access to anything but its callbacks. Call `free` when it is done with.
#[wasm_bindgen]
pub struct Engine(RefCell<Session>);

/// An open query owns the engine, so just one of the two is there.
struct Session {
    idle: Option<crate::Engine>,
    query: Option<Query<'static>>,
}

impl Session {
    /// Closes the open query.
    fn take_engine(&mut self) -> crate::Engine {
        let engine = self.idle.take().or_else(|| self.query.take()?.into_engine());
        engine.expect("the session or its query has the engine")
    }

    fn engine(&mut self) -> &mut crate::Engine {
        let engine = self.take_engine();
        self.idle.insert(engine)
    }
}

impl Engine {
    fn of(engine: crate::Engine) -> Engine {
        Engine(Session { idle: Some(engine), query: None }.into())
    }

    fn session(&self) -> Result<RefMut<'_, Session>> {
        let busy = |_| JsError::new("an engine cannot be used from its own callbacks").into();
        self.0.try_borrow_mut().map_err(busy)
    }
}

/// wasm-bindgen would take any other value for a string too, and read past it.
fn text(value: &JsValue, what: &str) -> Result<String> {
    value.as_string().ok_or_else(|| type_error(&format!("{what} must be a string")))
}

#[wasm_bindgen]
impl Engine {
    /// Throws a `TypeError` for an option that it does not know.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: Option<Object>,
    ) -> Result<Engine> {
        Ok(Engine::of(builder(options)?.build()))
    }

    /// Loads a program, runs its directives, and gives its errors and warnings. A first load keeps
    /// its good clauses. Loading the same name again replaces them, unless it has an error.
    /// A limit or `halt/0` is thrown, and the errors and warnings then go to `errorOutput`.
    #[wasm_bindgen(unchecked_return_type = "Diagnostic[]")]
    pub fn consult(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] program: &JsValue,
    ) -> Result<Array> {
        let (name, program) = (text(name, "the name")?, text(program, "the program")?);
        match self.session()?.engine().consult_str(&name, &program) {
            Ok(all) | Err(Error::Load(all)) => Ok(all.iter().map(diagnostic).collect()),
            Err(error) => Err(thrown(error)),
        }
    }

    /// Adds a source that programs can load by name, as with `use_module/1`.
    #[wasm_bindgen(js_name = addSource)]
    pub fn add_source(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] program: &JsValue,
    ) -> Result<()> {
        let (name, program) = (text(name, "the name")?, text(program, "the program")?);
        self.session()?.engine().add_source(&name, program);
        Ok(())
    }

    /// Defines a predicate that calls `test` with its arguments, and fails if that returns false.
    /// What it throws becomes `error(host_error(Message), _)`.
    pub fn define(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] arity: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "(...args: Value[]) => boolean | void")]
        test: JsValue,
    ) -> Result<()> {
        let name = text(name, "the name")?;
        let arity = arity.as_f64().filter(|it| *it >= 0.0 && it.fract() == 0.0);
        let arity = arity.ok_or_else(|| type_error("the arity must be a whole number"))? as usize;
        let test: Function = test.dyn_into().map_err(|_| type_error("test must be a function"))?;
        let call = move |arguments: &[Term]| -> Result<bool> {
            let arguments = arguments.iter().map(to_js).collect::<Result<Array>>()?;
            let result = test.apply(&JsValue::UNDEFINED, &arguments)?;
            let verdict = if result.is_undefined() { Some(true) } else { result.as_bool() };
            verdict.ok_or_else(|| type_error("a predicate must return a boolean, or nothing"))
        };
        let solve = move |_: &mut Context, arguments: &[Term]| match call(arguments) {
            Ok(true) => Ok(Solutions::One(Vec::new())),
            Ok(false) => Ok(Solutions::None),
            Err(exception) => Err(Error::Convert(cause(&exception))),
        };
        self.session()?.engine().define_untyped(&name, arity, 0, solve).map_err(thrown)
    }

    /// The first answer of a goal, or null if it fails. The parameters are bound to the variables
    /// of those names, and are never parsed. An error is thrown in words.
    #[wasm_bindgen(unchecked_return_type = "Record<string, Value> | null")]
    pub fn once(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] goal: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Record<string, Value>")] parameters: Option<
            Object,
        >,
    ) -> Result<JsValue> {
        let mut session = self.session()?;
        let mut goal = session.engine().prepare(&text(goal, "the goal")?).map_err(thrown)?;
        for (name, value) in fields(parameters)? {
            goal = goal.bind(&name, from_js(value)?);
        }
        let Some(answer) = session.engine().once(goal).map_err(thrown)? else {
            return Ok(JsValue::NULL);
        };
        let values = answer.iter().map(|(name, term)| Ok((name, to_js(term)?)));
        Ok(record(values.collect::<Result<Vec<_>>>()?))
    }

    /// Opens a query as it is typed at a prompt, for `step` to run. Every other method closes it.
    pub fn ask(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] query: &JsValue,
    ) -> Result<()> {
        let (query, mut session) = (text(query, "the query")?, self.session()?);
        session.query = Some(session.take_engine().into_query(Prompt(&query)).with_undefined());
        Ok(())
    }

    /// Runs the open query to its next answer, or for so long. One built-in may overrun the time.
    #[wasm_bindgen(unchecked_return_type = "Step")]
    pub fn step(&self, milliseconds: f64) -> Result<JsValue> {
        let time = Duration::try_from_secs_f64(milliseconds.clamp(0.0, 1e12) / 1000.0);
        let time = time.map_err(|_| type_error("step needs a number of milliseconds"))?;
        let mut session = self.session()?;
        let kind = |name: &str| ("kind", name.into());
        let Some(query) = &mut session.query else { return Ok(record([kind("false")])) };
        let Poll::Ready(item) = query.step(Slice::Time(time)) else {
            return Ok(record([kind("running")]));
        };
        let more = query.size_hint().1.is_none();
        Ok(match item.map(|answer| answer?.get::<String>("Text")) {
            None => record([kind("false")]),
            Some(Ok(text)) => {
                record([kind("answer"), ("text", text.into()), ("more", more.into())])
            }
            Some(Err(Error::Halt(status))) => record([kind("halt"), ("status", status.into())]),
            Some(Err(error)) => record([kind("error"), ("text", words(&error).into())]),
        })
    }

    /// Closes the open query, and runs its cleanup handlers.
    pub fn stop(&self) -> Result<()> {
        self.session()?.engine();
        Ok(())
    }

    /// A new engine with this one's program and options. Neither sees the other's later changes.
    pub fn fork(&self) -> Result<Engine> {
        Ok(Engine::of(self.session()?.engine().fork()))
    }
}
