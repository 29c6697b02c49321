//! Usage exports: token counts by day and model.

use wattsheet_core::usage::UsageRecord;
use wattsheet_core::{Error, Result};

/// Reads a usage export.
pub fn read_usage(name: &str, _bytes: &[u8]) -> Result<Vec<UsageRecord>> {
    Err(Error::new("usage exports are not read yet").in_file(name))
}
