//! An access policy in Prolog that decides over the host's own structs.
//!
//! `cargo run --example policy --features serde`

use caprolog::{Engine, Term, from_term, to_term};
use serde::{Deserialize, Serialize};

const POLICY: &str = "
    decide(user(_, Roles), _, _, allow(administrator)) :- memberchk(admin, Roles), !.
    decide(_, write, document(_, _, true), deny(locked)) :- !.
    decide(user(Name, _), _, document(_, Name, _), allow(owner)) :- !.
    decide(user(_, Roles), read, _, allow(staff)) :- memberchk(staff, Roles), !.
    decide(_, _, _, deny(no_rule)).
";

#[derive(Serialize)]
#[serde(rename = "user")]
struct User {
    name: &'static str,
    roles: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename = "document")]
struct Document {
    title: &'static str,
    owner: &'static str,
    locked: bool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Read,
    Write,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Decision {
    Allow(String),
    Deny(String),
}

fn main() -> caprolog::Result<()> {
    let mut engine = Engine::builder().inference_limit(10_000).build();
    engine.consult_str("policy.pl", POLICY)?;
    let decide = engine.prepare("decide(User, Action, Document, Decision)")?;

    let document = Document { title: "Budget", owner: "ada", locked: true };
    let users = [
        User { name: "ada", roles: vec![] },
        User { name: "bo", roles: vec!["staff"] },
        User { name: "cy", roles: vec!["admin"] },
        // A name is data. It cannot become a variable that matches any owner.
        User { name: "_", roles: vec![] },
    ];
    for user in &users {
        for action in [Action::Read, Action::Write] {
            let query = decide
                .bind("User", to_term(user)?)
                .bind("Action", to_term(&action)?)
                .bind("Document", to_term(&document)?);
            for answer in engine.query(query)? {
                let verdict = match from_term(&answer?.get::<Term>("Decision")?)? {
                    Decision::Allow(reason) => format!("allowed ({reason})"),
                    Decision::Deny(reason) => format!("denied ({reason})"),
                };
                println!("{:>3} {action:?} {}: {verdict}", user.name, document.title);
            }
        }
    }
    Ok(())
}
