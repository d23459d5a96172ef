//! Reads any text as clauses, in both dialects. What is read must be written so that it reads back.
//!
//!     cargo fuzz run --fuzz-dir .fuzz -s none --no-trace-compares reader -- -dict=.fuzz/prolog.dict -max_total_time=600
#![no_main]

use caprolog::{Engine, Term};

/// Writes `!` and the text of each term that does not come back.
const CHECK: &str = "check(Source) :-
    open_string(Source, In),
    repeat,
    catch(read(In, Term), error(Formal, Context), true),
    (   nonvar(Formal) -> message_to_string(error(Formal, Context), _), fail
    ;   Term == end_of_file -> !
    ;   with_output_to(string(Text), write_term(Term, [quoted(true)])),
        \\+ ( catch(term_string(Back, Text), _, fail), '=@='(Back, Term) ),
        write(!), write(Text), nl,
        fail
    ).";

thread_local! {
    /// A fork is much cheaper than a new engine.
    static PARENTS: [Engine; 2] = [false, true].map(parent);
}

fn parent(iso: bool) -> Engine {
    let mut engine = Engine::builder().iso(iso).memory_limit(256 << 20).capture_output().build();
    engine.consult_str("check.pl", CHECK).unwrap();
    assert_eq!(lost_terms(&mut engine, "a. ) ."), "");
    engine
}

fn lost_terms(engine: &mut Engine, text: &str) -> String {
    let goal = Term::compound("check", [Term::string(text)]);
    engine.query(goal).unwrap().next().expect("the text ends").unwrap();
    engine.take_output()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for iso in [false, true] {
        let mut engine = PARENTS.with(|parents| parents[usize::from(iso)].fork());
        let lost = lost_terms(&mut engine, &String::from_utf8_lossy(bytes));
        assert_eq!(lost, "", "these do not read back; iso: {iso}");
    }
});
