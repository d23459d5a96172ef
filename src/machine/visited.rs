//! The types whose cells and atoms the collector finds. Only they may hold any and be `Send`.

use super::aside::Aside;
use super::derived::Derived;
use super::parking::Tasks;
use super::task::{Registers, Task};
use super::tasks::{Company, Own};
use crate::compile::{Clause, Code};
use crate::database::Database;
use crate::syntax::Operators;
use crate::tables::{CompleteTables, Table};
use crate::term::{Store, Stored};

macro_rules! visited {
    ($($type:ty),*) => {$(
        // SAFETY: these hold nothing that is tied to a thread. A cell is a plain number.
        unsafe impl Send for $type {}
    )*};
}

visited!(Aside, Derived, Registers, Tasks, Company, Own);
visited!(Store, Task, Database, Operators, CompleteTables, Table, Stored, Clause, Code);

// SAFETY: as above, and forks only read what they share.
unsafe impl Sync for Clause {}
// SAFETY: as above.
unsafe impl Sync for Code {}
