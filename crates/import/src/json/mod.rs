//! JSON as benchmarks write it. Strict parsers refuse Python's bare `NaN` and `Infinity`, and give nothing of a
//! cut-off file, so this one is our own.

mod scanner;
mod value;

pub(crate) use scanner::{Break, Scanner, Token};
pub(crate) use value::{Object, Parser, Value};
