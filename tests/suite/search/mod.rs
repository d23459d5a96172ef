mod algorithms;
mod examples;
