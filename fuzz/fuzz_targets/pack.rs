//! The pack reader, on any bytes and on a true pack with bytes changed.
#![no_main]

use wattsheet_core::{View, pack};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut changed = pack::write(wattsheet_fuzz::sample().runs(), &[]);
    let length = changed.len();
    for &[high, low, byte] in bytes.as_chunks().0 {
        changed[usize::from(u16::from_be_bytes([high, low])) % length] = byte;
    }
    for pack in [bytes, &changed].into_iter().flat_map(pack::read) {
        wattsheet_fuzz::tabulate(&pack.dataset, &View::default());
    }
});
