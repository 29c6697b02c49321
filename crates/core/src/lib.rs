//! Runs, assumptions and the energy that follows from them.
