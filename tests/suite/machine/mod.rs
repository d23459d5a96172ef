mod large_work;
mod limits;
