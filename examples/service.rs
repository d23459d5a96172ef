//! A policy service on tokio: a fork for each request, an async lookup, and a reload by swapping.
//!
//! `cargo run --example service`

use std::sync::{Arc, RwLock};
use std::time::Duration;

use caprolog::{Engine, Error, Limit, Result, Term};

const POLICY: &str = "\
allow(User, read) :- role(User, _), \\+ suspended(User).
allow(User, write) :- role(User, editor), \\+ suspended(User).
allow(_, audit) :- repeat, fail.
suspended(cy).
";

/// Stands for a database.
async fn role_of(user: String) -> Option<&'static str> {
    tokio::time::sleep(Duration::from_millis(5)).await;
    match user.as_str() {
        "ada" | "cy" => Some("editor"),
        "bo" => Some("viewer"),
        _ => None,
    }
}

struct Service {
    engine: RwLock<Arc<Engine>>,
}

impl Service {
    fn new() -> Result<Service> {
        let mut engine = Engine::builder().capture_output().memory_limit(64 << 20).build();
        engine.define_async("role", 2, role_of)?;
        Ok(Service { engine: RwLock::new(Arc::new(engine)) })
    }

    fn current(&self) -> Arc<Engine> {
        Arc::clone(&self.engine.read().unwrap())
    }

    /// Requests go on with the old policy unless the new one loads without even a warning.
    fn reload(&self, policy: &str) -> Result<()> {
        let mut next = self.current().fork();
        let warnings = next.consult_str("policy.pl", &format!("{policy}\n:- list_undefined."))?;
        if !warnings.is_empty() {
            return Err(Error::Load(warnings));
        }
        *self.engine.write().unwrap() = Arc::new(next);
        Ok(())
    }

    async fn decide(&self, user: &str, action: &str) -> Result<String> {
        let mut engine = self.current().fork();
        let request = Term::compound("allow", [Term::atom(user), Term::atom(action)]);
        let goal = Term::compound("why_not", [request, Term::var("Reasons")]);
        let mut query = engine.query(goal)?.inference_limit(200_000);
        Ok(match query.next_async().await.transpose()? {
            None => "allowed".into(),
            Some(denial) => format!("denied: {}", denial.get::<Term>("Reasons")?),
        })
    }
}

async fn serve() -> Result<()> {
    let service = Arc::new(Service::new()?);
    service.reload(POLICY)?;

    let ask = |user: &'static str, action: &'static str| {
        let service = Arc::clone(&service);
        tokio::spawn(async move { service.decide(user, action).await })
    };
    // The runaway request shares the one thread with the others, and holds none of them up.
    let runaway = ask("ada", "audit");
    let requests = [
        (ask("ada", "write"), "allowed"),
        (ask("bo", "write"), "denied: [missing(role(bo,editor),'policy.pl':2)]"),
        (ask("cy", "read"), "denied: [holds(suspended(cy),'policy.pl':1)]"),
    ];
    for (request, expected) in requests {
        let decision = request.await.unwrap()?;
        println!("{decision}");
        assert_eq!(decision, expected);
    }
    assert!(matches!(runaway.await.unwrap(), Err(Error::Limit(Limit::Inferences))));

    let refusal = service.reload(&POLICY.replace("suspended(cy)", "suspnded(cy)")).unwrap_err();
    println!("not reloaded: {refusal}");
    assert!(service.decide("cy", "read").await?.starts_with("denied"));

    service.reload(&POLICY.replace("suspended(cy)", "suspended(bo)"))?;
    assert_eq!(service.decide("cy", "read").await?, "allowed");
    Ok(())
}

fn main() -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(serve())
}
