mod algorithms;
mod examples;
mod maps;
mod walks;
