//! Runs, assumptions and the energy that follows from them.
//!
//! The crate touches no disk, clock or network, and gives the same bits natively and in WASM.
//!
//! ```
//! use wattsheet_core::{Dataset, Draft, Fact, Table, View};
//!
//! let mut draft = Draft::default();
//! draft.set_text(Fact::Hardware, "h200");
//! draft.set_number(Fact::Isl, 1024.0);
//! draft.set_number(Fact::Osl, 1024.0);
//! draft.set_number(Fact::TotalRatePerGpu, 2048.0);
//! let dataset = Dataset::new(vec![draft.finish()?], Vec::new());
//!
//! let view = View::default().with([("kw.h200", "1.8"), ("utilization", "0.5")])?;
//! let table = Table::new(&dataset, &view)?;
//! assert_eq!(table.rows[0].wh, Some(1.0));
//! # Ok::<(), wattsheet_core::Error>(())
//! ```

mod analysis;
mod base;
mod catalogue;
mod run;
mod table;
mod view;

#[doc(hidden)]
pub use analysis::light;
pub use analysis::{beside, compare, estimate, history, token_counts, usage, validation, value};
pub use base::advice::{Advice, Warning};
pub use base::error::{Cause, Error, Place, Result, nearest, suggest};
#[doc(hidden)]
pub use base::lean;
pub use base::number;
#[doc(hidden)]
pub use base::order;
pub use base::setting::{Medium, Setting, control_name};
pub use catalogue::power::PowerSet;
pub use catalogue::{factor, hardware, power, reference};
pub use run::derive::Lengths;
pub use run::draft::Draft;
pub use run::fact::{Fact, FactKind, NO_TEXT, Text};
pub use run::identity::Id;
pub use run::source::{Origin, Score, Skipped, Source};
pub use run::texts::{Rewording, Slot};
pub use run::wording::Wording;
pub use run::{Run, check, everyday, measured, naming, power_log};
pub use table::cell::Value;
pub use table::dataset::Dataset;
pub use table::frontier::Series;
#[doc(hidden)]
pub use table::pack;
pub use table::row::{Reach, Row};
pub use table::{Table, explain, glossary, notes};
pub use view::assumptions::{Assumptions, Unused};
pub use view::column::Column;
pub use view::element::{Chart, Contrast, ElementKeys, End, Mode, Pick};
pub use view::filter::is_id_list;
pub use view::footprint::Footprint;
pub use view::query::{Estimator, Query, words_of_tokens};
pub use view::selection::Selection;
pub use view::{USABLE_SPEED, View, keys};
