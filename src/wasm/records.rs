//! Plain objects and errors, as JavaScript has them.

use js_sys::{Object, Reflect, Symbol};
use wasm_bindgen::{JsError, JsValue};

use crate::{Diagnostic, Error};

pub(super) type Result<T> = std::result::Result<T, JsValue>;

pub(super) fn record<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let object = Object::new();
    for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_undefined()) {
        // A new object refuses no property.
        let _ = Reflect::set(&object, &name.into(), &value);
    }
    object.into()
}

/// A getter may throw, which must not unwind through Rust.
pub(super) fn fields(object: Option<Object>) -> Result<Vec<(String, JsValue)>> {
    let Some(object) = object else { return Ok(Vec::new()) };
    // A Map has no fields, so its entries would be passed over in silence.
    if Reflect::has(&object, &Symbol::iterator())? {
        return Err(type_error("options and parameters must be in a plain object"));
    }
    let field = |name: String| Reflect::get(&object, &(&name).into()).map(|value| (name, value));
    Reflect::own_keys(&object)?.iter().filter_map(|key| key.as_string()).map(field).collect()
}

pub(super) fn diagnostic(it: &Diagnostic) -> JsValue {
    record([
        ("isError", it.is_error().into()),
        ("message", it.message().into()),
        ("file", it.file().into()),
        ("line", it.line().into()),
        ("column", it.column().into()),
        ("rendered", it.render(false).into()),
    ])
}

pub(super) fn words(error: &Error) -> String {
    match error {
        Error::Syntax(diagnostic) => diagnostic.render(false).trim_end().into(),
        other => other.to_string(),
    }
}

pub(super) fn thrown(error: Error) -> JsValue {
    JsError::new(&words(&error)).into()
}

pub(super) fn type_error(message: &str) -> JsValue {
    js_sys::TypeError::new(message).into()
}

/// What JavaScript threw, in words.
pub(super) fn cause(exception: &JsValue) -> String {
    let message = || Reflect::get(exception, &"message".into()).ok()?.as_string();
    exception.as_string().or_else(message).unwrap_or_else(|| format!("{exception:?}"))
}
