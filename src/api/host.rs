//! Predicates written as Rust closures: their typed parameters and results.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use smallvec::SmallVec;

use self::sealed::{AsyncFunction, ContextFunction, Function, IterFunction, Outputs};
use super::argument::{Argument, Refusal};
use super::context::Context;
use super::guard::{Guarded, panicked};
use super::term::Name;
use super::transfer::{Exporter, Importer, import_constant};
use super::waiting::{wait, with_waker};
use super::{Error, FromTerm, IntoTerm, Term};
use crate::machine::{Attempt, Flow, Generator, Machine};
use crate::term::{Cell, Result, Store, Terms, Throw};

/// A closure for [`Engine::define`](super::Engine::define): up to eight [`FromTerm`] parameters
/// and a [`HostResult`]. The trait is sealed, and the compiler infers `Parameters`.
pub trait HostFn<Parameters>: Function<Parameters> {}

impl<Parameters, F: Function<Parameters>> HostFn<Parameters> for F {}

/// A closure for [`Engine::define_many`](super::Engine::define_many): like a [`HostFn`], but it
/// returns an iterator or a collection of [`HostResult`]s. The trait is sealed.
pub trait HostIterFn<Parameters>: IterFunction<Parameters> {}

impl<Parameters, F: IterFunction<Parameters>> HostIterFn<Parameters> for F {}

/// A closure for [`Engine::define_async`](super::Engine::define_async): like a [`HostFn`], but it
/// returns a future of a [`HostResult`], which is `Send + 'static`. The trait is sealed.
pub trait HostAsyncFn<Parameters>: AsyncFunction<Parameters> {}

impl<Parameters, F: AsyncFunction<Parameters>> HostAsyncFn<Parameters> for F {}

/// A closure for [`Engine::define_with`](super::Engine::define_with): like a [`HostFn`], with a
/// `&mut` [`Context`] before its other parameters. The trait is sealed.
pub trait HostContextFn<Parameters>: ContextFunction<Parameters> {}

impl<Parameters, F: ContextFunction<Parameters>> HostContextFn<Parameters> for F {}

/// What a host predicate may return. The trait is sealed.
///
/// | type | arguments | meaning |
/// | --- | --- | --- |
/// | `()` | 0 | succeeds |
/// | `bool` | 0 | `false` fails |
/// | any other [`IntoTerm`] | 1 | unifies with the argument |
/// | a tuple of [`IntoTerm`] | 1 to 8 | unifies with one argument each |
/// | `Option<R>` | those of `R` | `None` fails |
/// | `Result<R, E>` | those of `R` | `Err` throws |
///
/// `E` is any `Display + 'static`. A [`Term`] or an [`Error::Exception`] is thrown as it is, and
/// anything else as `error(host_error(Message), _)`.
pub trait HostResult: Outputs {}

impl<R: Outputs> HostResult for R {}

pub(super) type Run = Arc<dyn Fn(&mut Machine, &[Cell]) -> Result<Flow> + Send + Sync>;

/// A closure with its types erased.
pub struct Definition {
    pub(super) parameters: usize,
    pub(super) results: usize,
    pub(super) run: Run,
}

mod sealed {
    use super::{Definition, Reply};

    pub trait Function<Parameters> {
        fn definition(self) -> Definition;
    }

    pub trait IterFunction<Parameters> {
        fn definition(self) -> Definition;
    }

    pub trait AsyncFunction<Parameters> {
        fn definition(self) -> Definition;
    }

    pub trait ContextFunction<Parameters> {
        fn definition(self) -> Definition;
    }

    pub trait Outputs {
        const COUNT: usize;

        fn reply(self) -> Reply;
    }
}

/// One result of a closure, with its types erased.
pub enum Reply {
    Values(SmallVec<[Term; 2]>),
    Fail,
    Ball(Term),
    Message(String),
}

impl<T: IntoTerm> Outputs for T {
    const COUNT: usize = if T::IS_VERDICT { 0 } else { 1 };

    #[inline]
    fn reply(self) -> Reply {
        let term = self.into_term();
        if T::IS_VERDICT {
            (term.text() == Some("true")).then_some(()).reply()
        } else {
            (term,).reply()
        }
    }
}

impl<R: Outputs> Outputs for Option<R> {
    const COUNT: usize = R::COUNT;

    fn reply(self) -> Reply {
        self.map_or(Reply::Fail, R::reply)
    }
}

impl<R: Outputs, E: Display + 'static> Outputs for std::result::Result<R, E> {
    const COUNT: usize = R::COUNT;

    fn reply(self) -> Reply {
        self.map_or_else(|error| thrown(&error, &error), R::reply)
    }
}

fn thrown(error: &dyn Any, message: &dyn Display) -> Reply {
    match (error.downcast_ref::<Term>(), error.downcast_ref::<Error>()) {
        (Some(ball), _) | (_, Some(Error::Exception(ball))) => Reply::Ball(ball.clone()),
        _ => Reply::Message(message.to_string()),
    }
}

/// Implements the sealed traits for tuples and closures of one size.
macro_rules! signature {
    ($count:literal $(, $type:ident $position:tt)*) => {
        impl<$($type: IntoTerm),*> Outputs for ($($type,)*) {
            const COUNT: usize = $count;

            #[inline]
            fn reply(self) -> Reply {
                Reply::Values(smallvec::smallvec![$(self.$position.into_term()),*])
            }
        }

        impl<Closure, R: Outputs, $($type: FromTerm),*> Function<($($type,)*)> for Closure
        where
            Closure: Fn($($type),*) -> R + Send + Sync + 'static,
        {
            fn definition(self) -> Definition {
                let run = move |m: &mut Machine, args: &[Cell]| {
                    let reply = call(m, |_store, _exporter| {
                        Ok(self($(parameter::<$type>(_store, _exporter, args[$position])?),*).reply())
                    })?;
                    conclude(m, args, $count, reply).map(Flow::from)
                };
                Definition { parameters: $count, results: R::COUNT, run: Arc::new(run) }
            }
        }

        impl<Closure, R, $($type: FromTerm),*> IterFunction<($($type,)*)> for Closure
        where
            Closure: Fn($($type),*) -> R + Send + Sync + 'static,
            R: IntoIterator<Item: Outputs, IntoIter: Send + 'static>,
        {
            fn definition(self) -> Definition {
                let run = move |m: &mut Machine, _args: &[Cell]| {
                    let items = call(m, |_store, _exporter| {
                        Ok(self($(parameter::<$type>(_store, _exporter, _args[$position])?),*).into_iter())
                    })?;
                    Ok(Flow::Generate(Box::new(Items { items: Guarded(Some(items)), parameters: $count })))
                };
                Definition { parameters: $count, results: R::Item::COUNT, run: Arc::new(run) }
            }
        }

        impl<Closure, R, $($type: FromTerm),*> AsyncFunction<($($type,)*)> for Closure
        where
            Closure: Fn($($type),*) -> R + Send + Sync + 'static,
            R: Future<Output: Outputs> + Send + 'static,
        {
            fn definition(self) -> Definition {
                let run = move |m: &mut Machine, args: &[Cell]| {
                    let future = call(m, |_store, _exporter| {
                        Ok(self($(parameter::<$type>(_store, _exporter, args[$position])?),*))
                    })?;
                    Awaited::start(m, args, future, $count)
                };
                Definition { parameters: $count, results: R::Output::COUNT, run: Arc::new(run) }
            }
        }

        impl<Closure, R: Outputs, $($type: FromTerm),*> ContextFunction<($($type,)*)> for Closure
        where
            Closure: Fn(&mut Context<'_>, $($type),*) -> R + Send + Sync + 'static,
        {
            fn definition(self) -> Definition {
                let run = move |m: &mut Machine, args: &[Cell]| {
                    let _values = call(m, |_store, _exporter| {
                        Ok(($(parameter::<$type>(_store, _exporter, args[$position])?,)*))
                    })?;
                    let reply = call_with_context(m, args.len(), |context| {
                        self(context, $(_values.$position),*).reply()
                    })?;
                    conclude(m, args, $count, reply).map(Flow::from)
                };
                Definition { parameters: $count, results: R::COUNT, run: Arc::new(run) }
            }
        }
    };
}

signature!(0);
signature!(1, A 0);
signature!(2, A 0, B 1);
signature!(3, A 0, B 1, C 2);
signature!(4, A 0, B 1, C 2, D 3);
signature!(5, A 0, B 1, C 2, D 3, E 4);
signature!(6, A 0, B 1, C 2, D 3, E 4, F 5);
signature!(7, A 0, B 1, C 2, D 3, E 4, F 5, G 6);
signature!(8, A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);

#[inline]
pub(super) fn parameter<T: FromTerm>(
    store: &Store,
    exporter: &mut Option<Exporter>,
    cell: Cell,
) -> std::result::Result<T, Refusal> {
    T::from_argument(Argument { store, cell: store.resolve(cell), exporter })
}

/// Runs the host's code. It sees the store only to read, so a panic leaves the engine whole.
#[inline]
pub(super) fn call<T>(
    m: &mut Machine,
    host: impl FnOnce(&Store, &mut Option<Exporter>) -> std::result::Result<T, Refusal>,
) -> Result<T> {
    m.release_spare_heap();
    match catch_unwind(AssertUnwindSafe(|| host(&m.store, &mut None))) {
        Ok(result) => result.map_err(|refusal| refusal.into_throw(m)),
        Err(payload) => Err(panicked(m, &*payload)),
    }
}

/// Runs a closure that may query the engine.
#[inline]
pub(super) fn call_with_context<T>(
    m: &mut Machine,
    arity: usize,
    host: impl FnOnce(&mut Context<'_>) -> T,
) -> Result<T> {
    let mut context = Context::new(m, arity);
    let reply = catch_unwind(AssertUnwindSafe(|| host(&mut context)));
    let closing = context.close();
    let reply = reply.map_err(|payload| panicked(m, &*payload))?;
    closing.map(|()| reply)
}

/// `deliver`, unless the closure has taken the query past a limit.
#[inline]
fn conclude(m: &mut Machine, args: &[Cell], parameters: usize, reply: Reply) -> Result<bool> {
    m.check_after_host()?;
    deliver(m, args, parameters, reply)
}

/// Unifies the results with the arguments that follow the parameters.
#[inline]
pub(super) fn deliver(
    m: &mut Machine,
    args: &[Cell],
    parameters: usize,
    reply: Reply,
) -> Result<bool> {
    let (inputs, outputs) = args.split_at(parameters);
    match &reply {
        Reply::Fail => Ok(false),
        Reply::Values(values) if values.is_empty() => Ok(true),
        Reply::Values(values) => {
            if let ([value], &[output]) = (&values[..], outputs)
                && let Some(constant) = import_constant(m, value)
            {
                return Ok(m.unify(output, constant));
            }
            let cells = import(m, inputs, values);
            Ok(outputs.iter().zip(cells).all(|(&output, cell)| m.unify(output, cell)))
        }
        Reply::Ball(ball) => Err(Throw::Ball(import(m, inputs, std::slice::from_ref(ball))[0])),
        Reply::Message(message) => {
            let message = m.atom(message);
            Err(Throw::Error(m.compound("host_error", &[message])))
        }
    }
}

/// Copies results onto the heap. A variable that came from the inputs is that variable again.
#[inline]
fn import(store: &mut Store, inputs: &[Cell], terms: &[Term]) -> SmallVec<[Cell; 2]> {
    let mut importer = Importer::default();
    let cells = terms.iter().map(|term| importer.import(store, term)).collect();
    if importer.variables().next().is_some() {
        let inputs = store.list(inputs);
        for (position, original) in store.variables(inputs).into_iter().enumerate() {
            let name: Name = Exporter::numbered(position);
            if let Some(copy) = importer.find(&name) {
                store.bind(copy, original);
            }
        }
    }
    cells
}

/// The iterator of a nondeterministic host predicate.
struct Items<I> {
    items: Guarded<I>,
    parameters: usize,
}

impl<I: Iterator<Item: Outputs> + Send> Generator for Items<I> {
    fn next(&mut self, m: &mut Machine, args: &[Cell]) -> Result<Attempt> {
        let (reply, is_last) = call(m, |_, _| {
            let reply = self.items.0.as_mut().and_then(I::next).map(Outputs::reply);
            let is_last = reply.is_none()
                || self.items.0.as_ref().is_some_and(|it| it.size_hint().1 == Some(0));
            if is_last {
                self.items.0 = None;
            }
            Ok((reply.unwrap_or(Reply::Fail), is_last))
        })?;
        let unified = conclude(m, args, self.parameters, reply)?;
        Ok(if is_last { Attempt::Last(unified) } else { Attempt::More(unified) })
    }
}

/// The future of a host predicate. While it is pending a choice point owns it, so a cut drops it.
struct Awaited<F> {
    future: Guarded<Pin<Box<F>>>,
    parameters: usize,
    /// Whether it has been polled since the last wait.
    is_polled: bool,
}

impl<F: Future<Output: Outputs> + Send + 'static> Awaited<F> {
    #[inline]
    fn start(m: &mut Machine, args: &[Cell], future: F, parameters: usize) -> Result<Flow> {
        let future = Guarded(Some(Box::pin(future)));
        let mut awaited = Awaited { future, parameters, is_polled: true };
        match awaited.poll(m)? {
            Poll::Ready(reply) => conclude(m, args, parameters, reply).map(Flow::from),
            Poll::Pending => Ok(Flow::Generate(Box::new(awaited))),
        }
    }

    #[inline]
    fn poll(&mut self, m: &mut Machine) -> Result<Poll<Reply>> {
        let Some(future) = &mut self.future.0 else { return Ok(Poll::Ready(Reply::Fail)) };
        call(m, |store, _| {
            Ok(with_waker(store, |task| future.as_mut().poll(task)).map(Outputs::reply))
        })
    }
}

impl<F: Future<Output: Outputs> + Send + 'static> Generator for Awaited<F> {
    fn next(&mut self, m: &mut Machine, args: &[Cell]) -> Result<Attempt> {
        loop {
            if !std::mem::take(&mut self.is_polled)
                && let Poll::Ready(reply) = self.poll(m)?
            {
                return conclude(m, args, self.parameters, reply).map(Attempt::Last);
            } else if !wait(m)? {
                return Ok(Attempt::More(false));
            }
        }
    }
}
