//! A game loop in which each agent thinks for a slice of every frame.
//!
//! `cargo run --example game`

use std::sync::{Arc, Mutex};
use std::task::Poll;

use caprolog::{Engine, Object, Pair, Query, Result, Slice};

const MIND: &str = "
    % Each answer is one move. The route is planned once, over as many frames as that takes.
    act(Body, Target, Move) :-
        position(Body, Start),
        astar(step, distance(Target), Start, Target, [_|Route], _),
        member(Move, Route).

    step(X0-Y0, X-Y, 1) :-
        member(DX-DY, [1-0, 0-1, -1-0, 0-(-1)]),
        X is X0 + DX, Y is Y0 + DY,
        between(0, 11, X), between(0, 11, Y),
        \\+ wall(X, Y).

    wall(5, Y) :- Y < 10.

    distance(TX-TY, X-Y, D) :- D is abs(TX - X) + abs(TY - Y).
";

/// Counted in calls, a slice makes every replay the same. `Slice::Time` would bound the frame.
const THOUGHT: Slice = Slice::Inferences(500);

struct Body {
    position: Mutex<Pair<i64>>,
}

struct Agent {
    body: Arc<Body>,
    target: Pair<i64>,
    /// `None` once it has arrived.
    mind: Option<Query<'static>>,
    frames_in_thought: u32,
    moves: u32,
}

impl Agent {
    fn new(engine: &Engine, start: Pair<i64>, target: Pair<i64>) -> Result<Agent> {
        let body = Arc::new(Body { position: Mutex::new(start) });
        let act = engine.prepare("act(_Body, Target, Move)")?;
        let goal = act.bind("_Body", Object(Arc::clone(&body))).bind("Target", target);
        let mind = Some(engine.fork().into_query(goal));
        Ok(Agent { body, target, mind, frames_in_thought: 0, moves: 0 })
    }

    fn update(&mut self) -> Result<()> {
        let Some(mind) = &mut self.mind else { return Ok(()) };
        match mind.step(THOUGHT) {
            Poll::Pending => self.frames_in_thought += 1,
            Poll::Ready(Some(answer)) => {
                *self.body.position.lock().unwrap() = answer?.get("Move")?;
                self.moves += 1;
            }
            Poll::Ready(None) => self.mind = None,
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut engine = Engine::new();
    engine.define("position", 2, |body: Object<Body>| *body.0.position.lock().unwrap())?;
    engine.consult_str("mind.pl", MIND)?;

    let mut agents = [
        Agent::new(&engine, Pair(0, 0), Pair(11, 0))?,
        Agent::new(&engine, Pair(11, 11), Pair(0, 3))?,
    ];
    while agents.iter().any(|agent| agent.mind.is_some()) {
        agents.iter_mut().try_for_each(Agent::update)?;
    }

    for (Agent { body, target, frames_in_thought, moves, .. }, least) in agents.iter().zip([31, 19])
    {
        println!("{target:?} in {moves} moves, after {frames_in_thought} frames of thought");
        assert_eq!((*body.position.lock().unwrap(), *moves), (*target, least));
        assert!(*frames_in_thought > 0);
    }
    Ok(())
}
