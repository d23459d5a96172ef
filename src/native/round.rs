//! Compiling some functions, and attaching them to their code together.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use cranelift_codegen::{CompiledCode, Context};

use super::backend::{Backend, Pages};
use super::flow::Start;
use super::translate::{Request, Translation};
use crate::compile::Line;
use crate::machine::RETRY_MARK;

/// What a round's functions need for as long as they exist.
struct Batch {
    pages: Pages,
    /// The bytes of all the family's pages.
    total: Arc<AtomicUsize>,
    /// Code that was compiled into its callers is known by its address, which must not be reused.
    _inlined: Vec<Weak<[Line]>>,
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.total.fetch_sub(self.pages.bytes, Ordering::Relaxed);
    }
}

// SAFETY: the lines are never read through a batch.
unsafe impl Send for Batch {}
// SAFETY: as above.
unsafe impl Sync for Batch {}

pub(super) struct Round<'a> {
    backend: &'a Backend,
    context: Context,
    requests: Vec<Request<'a>>,
    functions: Vec<CompiledCode>,
    inlined: Vec<Weak<[Line]>>,
}

impl<'a> Round<'a> {
    pub(super) fn new(backend: &'a Backend) -> Round<'a> {
        let (requests, functions, inlined) = Default::default();
        Round { backend, context: Context::new(), requests, functions, inlined }
    }

    pub(super) fn add(&mut self, request: Request<'a>, translation: Translation) {
        if let Some(code) = self.backend.compile(&mut self.context, translation.function) {
            self.requests.push(request);
            self.functions.push(code);
            self.inlined.extend(translation.inlined);
        }
    }

    pub(super) fn attach(self, total: &Arc<AtomicUsize>) {
        let loaded = (!self.functions.is_empty()).then(|| self.backend.load(&self.functions));
        let Some((pages, addresses)) = loaded.flatten() else { return };
        total.fetch_add(pages.bytes, Ordering::Relaxed);
        let share = pages.bytes / addresses.len();
        let batch = Arc::new(Batch { pages, total: Arc::clone(total), _inlined: self.inlined });
        for (Request { flow, position, start, .. }, address) in
            self.requests.into_iter().zip(addresses)
        {
            let mark = if start == Start::CallOrReturn { 0 } else { RETRY_MARK };
            // SAFETY: the function was translated from that place, and the batch has its pages.
            unsafe { flow.code.attach(position, address + mark, batch.clone(), share) };
        }
    }
}
