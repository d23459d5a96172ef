//! The options of a new engine.

use std::io::{self, LineWriter, Write};
use std::time::Duration;

use js_sys::{Function, Object};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsValue};

use super::records::{Result, cause, fields, type_error};
use crate::{Builder, Engine};

const DEFAULT_MEMORY: usize = 256 << 20;
/// Stacks that grow leave gaps, up to three times the limit, and the module has 4 GiB in all.
const MOST_MEMORY: usize = 512 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn log(line: &str);
    #[wasm_bindgen(js_namespace = console)]
    fn warn(line: &str);
}

pub(super) fn builder(options: Option<Object>) -> Result<Builder> {
    let mut builder = Engine::builder()
        .memory_limit(DEFAULT_MEMORY)
        .output(console(log))
        .error_output(console(warn));
    for (name, value) in fields(options)? {
        let refusal = |wanted: &str| type_error(&format!("the option {name} must be {wanted}"));
        let amount = |most: f64| {
            let amount = value.as_f64().filter(|it| (0.0..=most).contains(it));
            amount.ok_or_else(|| refusal(&format!("a number from 0 to {most}")))
        };
        let callback = || value.clone().dyn_into().map(callback).map_err(|_| refusal("a function"));
        builder = match name.as_str() {
            _ if value.is_undefined() => builder,
            "memoryLimit" => builder.memory_limit(amount(MOST_MEMORY as f64)? as usize),
            "timeLimit" => builder.time_limit(Duration::from_secs_f64(amount(1e12)? / 1000.0)),
            "inferenceLimit" => builder.inference_limit(amount(1e18)? as u64),
            "iso" => builder.iso(value.as_bool().ok_or_else(|| refusal("a boolean"))?),
            "output" => builder.output(callback()?),
            "errorOutput" => builder.error_output(callback()?),
            _ => return Err(type_error(&format!("there is no option {name}"))),
        };
    }
    Ok(builder)
}

fn console(print: fn(&str)) -> impl Write + Send {
    LineWriter::new(Decoding::to(move |text| {
        print(text.strip_suffix('\n').unwrap_or(text));
        Ok(())
    }))
}

fn callback(function: Function) -> impl Write + Send {
    Decoding::to(move |text| function.call1(&JsValue::UNDEFINED, &text.into()).map(drop))
}

/// Hands on bytes as text, though a write may end inside a character.
struct Decoding<F> {
    decoder: encoding_rs::Decoder,
    take: F,
}

impl<F: FnMut(&str) -> Result<()>> Decoding<F> {
    fn to(take: F) -> Self {
        Decoding { decoder: encoding_rs::UTF_8.new_decoder_without_bom_handling(), take }
    }
}

impl<F: FnMut(&str) -> Result<()>> Write for Decoding<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(1 << 16)];
        let mut text = String::with_capacity(3 * bytes.len() + 8);
        let (_, read, _) = self.decoder.decode_to_string(bytes, &mut text, false);
        (self.take)(&text).map_err(|exception| io::Error::other(cause(&exception)))?;
        Ok(read)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
