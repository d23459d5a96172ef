//! What programs may rely on without naming it. These fail by not compiling.

use std::panic::{RefUnwindSafe, UnwindSafe};

use caprolog::{Answer, Engine, Error, InterruptHandle, Prepared, Query, Term, View};

use crate::support::outcome;

#[test]
fn auto_traits_and_variance_hold() {
    fn moves<T: Send + Unpin>() {}
    fn is_plain_data<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn shorten<'short, 'long: 'short>(query: Query<'long>) -> Query<'short> {
        query
    }
    moves::<(Engine, Query<'_>, Error, caprolog::Builder)>();
    is_plain_data::<(Term, View<'_>, Answer, Prepared, InterruptHandle)>();

    let mut engine = shorten(Engine::new().into_query("true")).into_engine().unwrap();
    assert_eq!(outcome(&mut engine, "X = 1"), "X = 1");
}
