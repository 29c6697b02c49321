//! What the module exports. `npm/index.d.ts` declares the public part.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use wattsheet_core::pack;
use wattsheet_import::{Importer, Input, Loaded};

use crate::values::{self, File, Thrown};

type Result<T> = std::result::Result<T, Thrown>;

fn read(files: JsValue, options: JsValue) -> Result<Loaded> {
    let options = values::options(options)?;
    let mut importer = Importer::new();
    for file in values::parse::<Vec<File>>(files, "files")? {
        importer.add(Input::bytes(file.name, &file.bytes), &options)?;
    }
    Ok(importer.finish()?)
}

/// Reads a reader's own files into the pack that the page module takes.
#[wasm_bindgen(js_name = readForPage)]
pub fn read_for_page(files: JsValue, options: JsValue) -> Result<JsValue> {
    #[derive(Serialize)]
    struct ForPage {
        #[serde(with = "serde_bytes")]
        pack: Vec<u8>,
        warnings: Vec<String>,
    }

    let loaded = read(files, options)?;
    Ok(values::to_js(&ForPage { pack: pack::write(loaded.dataset.runs(), &[]), warnings: loaded.warnings }))
}
