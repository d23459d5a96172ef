//! Restores any bytes as the records of a saved state, with a checksum that is right. The state
//! must be taken whole, and be fit to save again, or else change nothing.
//!
//!     cargo fuzz run --fuzz-dir .fuzz -s none restore -- -max_total_time=600
#![no_main]

use std::sync::LazyLock;

use caprolog::Engine;

static PARENT: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::builder().memory_limit(32 << 20).build();
    engine.consult_str("fuzz.pl", ":- dynamic a/0, a/1. a. a(1). b.").unwrap();
    engine
});

fn saved(engine: &Engine) -> Vec<u8> {
    let mut bytes = Vec::new();
    engine.save(&mut bytes).unwrap();
    bytes
}

libfuzzer_sys::fuzz_target!(|records: &[u8]| {
    let mut state = [b"caprolog state\n\x01", records, b"\0"].concat();
    state.extend(crc32fast::hash(&state).to_le_bytes());
    let mut engine = PARENT.fork();
    match engine.restore(state.as_slice()) {
        Ok(()) => PARENT.fork().restore(saved(&engine).as_slice()).unwrap(),
        Err(error) => assert_eq!(saved(&engine), saved(&PARENT), "{error}"),
    }
});
