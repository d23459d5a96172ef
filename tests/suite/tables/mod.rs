mod changes;
mod negation;
mod reachability;
