//! Measured power from nvidia-smi logs.

use wattsheet_core::{Error, Result, Run};

/// An nvidia-smi log.
#[derive(Clone, Debug)]
pub struct PowerLog {}

/// Reads an nvidia-smi log.
pub fn read_power_log(name: &str, _bytes: &[u8]) -> Result<PowerLog> {
    Err(Error::new("power logs are not read yet").in_file(name))
}

#[derive(Default)]
pub(crate) struct Use;

impl Use {
    pub fn measure(
        &mut self,
        _: &PowerLog,
        run: Run,
        _: &crate::options::Plan,
    ) -> Result<(Run, Vec<String>)> {
        Ok((run, Vec::new()))
    }
}
