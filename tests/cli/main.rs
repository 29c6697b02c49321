//! End-to-end tests of the binary.

mod bad_input;
mod check;
mod compare;
mod docs;
mod estimate;
mod faults;
mod help;
mod pasted;
mod published;
mod support;
mod table;
