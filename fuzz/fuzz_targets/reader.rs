//! Reads any bytes as clauses, in both dialects. What is read must be written so that it reads back.
//!
//!     cargo fuzz run -s none reader -- -dict=fuzz/prolog.dict -max_total_time=600
#![no_main]

use std::io::Cursor;

use caprolog::Engine;

/// Writes `!` and the text of each term that does not come back.
const CHECK: &str = "
    repeat,
    catch(read(Term), error(Formal, Context), true),
    (   nonvar(Formal) -> message_to_string(error(Formal, Context), _), fail
    ;   Term == end_of_file -> !
    ;   with_output_to(string(Text), write_term(Term, [quoted(true)])),
        \\+ ( catch(term_string(Back, Text), _, fail), '=@='(Back, Term) ),
        write(!), write(Text), nl,
        fail
    )";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for iso in [false, true] {
        let builder = Engine::builder().iso(iso).memory_limit(256 << 20);
        let mut engine = builder.input(Cursor::new(bytes.to_vec())).capture_output().build();
        engine.query(CHECK).unwrap().next().expect("the input ends").unwrap();
        assert_eq!(engine.take_output(), "", "these do not read back; iso: {iso}");
    }
});
