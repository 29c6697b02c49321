//! What must hold for any input, shared by the targets.

use wattsheet_core::Fact;
use wattsheet_import::Options;

/// Lenient options, so that reading goes on past a fault, with limits small enough to be met.
pub fn options() -> Options {
    let mut options = Options::default();
    options.lenient = true;
    options.require_energy = false;
    options.limits.unpacked_bytes = 1 << 20;
    options.limits.runs = 2000;
    options
}

/// Reads `bytes` leniently and strictly. Neither may panic or give a figure that cannot be true, and strict
/// reading must not lose a run that lenient reading finds.
pub fn read(bytes: &[u8], mut options: Options) {
    let lenient = wattsheet_import::read("input", bytes, &options).unwrap_or_default();
    for run in lenient.dataset.runs() {
        assert!(run.gpu_seconds().is_none_or(|seconds| seconds.is_finite() && seconds > 0.0));
        assert!(Fact::ALL.iter().filter_map(|&fact| run.number(fact)).all(f64::is_finite));
        assert!(run.scores().iter().all(|score| score.value.is_finite()));
        run.findings();
    }
    options.lenient = false;
    options.require_energy = true;
    if let Ok(strict) = wattsheet_import::read("input", bytes, &options) {
        assert_eq!(strict.dataset.runs().len(), lenient.dataset.runs().len());
        assert!(strict.dataset.runs().iter().all(|run| run.gpu_seconds().is_some()));
    }
}
