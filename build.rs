//! Compiles the WASM crates from source and leaves their modules and JavaScript glue in `OUT_DIR`.
//!
//! With `WATTSHEET_QUICK_WASM=1` the modules are unoptimised and built incrementally.

#[path = "build/bindings.rs"]
mod bindings;
#[path = "build/compile.rs"]
mod compile;
#[path = "build/toolchain.rs"]
mod toolchain;

use std::path::PathBuf;
use std::{env, fs};

use bindings::Glue;
use compile::{Compiler, Module};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const QUICK: &str = "WATTSHEET_QUICK_WASM";
const PAGE: Module = Module { name: "page", sources: wattsheet_wasm_page::SOURCES, default_features: false };
const FULL_PAGE: Module = Module { name: "full", default_features: true, ..PAGE };
const API: Module = Module { name: "api", sources: wattsheet_wasm_api::SOURCES, default_features: true };

fn main() {
    if let Err(error) = build() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn build() -> Result<()> {
    watch_inputs();
    toolchain::ensure_target()?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let is_quick = env::var_os(QUICK).is_some_and(|value| !value.is_empty() && value != "0");
    let compiler = Compiler::new(&out, is_quick, &[PAGE, FULL_PAGE, API])?;
    let (page, full, api) =
        (compiler.compile(&PAGE)?, compiler.compile(&FULL_PAGE)?, compiler.compile(&API)?);

    let level = if is_quick { flate2::Compression::none() } else { flate2::Compression::best() };
    let stamp = out.join("quick");
    let is_same_mode = fs::read_to_string(&stamp).is_ok_and(|text| text == is_quick.to_string());
    let outputs = [
        (&page, "page", Glue::Classic(level)),
        (&full, "full", Glue::Classic(level)),
        (&api, "api", Glue::Classic(level)),
        (&api, "npm", Glue::Module),
    ];
    for (wasm, folder, glue) in outputs {
        let folder = out.join(folder);
        if !is_same_mode || !bindings::is_fresh(&folder, wasm) {
            bindings::write(&folder, wasm, glue)?;
        }
    }
    Ok(fs::write(stamp, is_quick.to_string())?)
}

fn watch_inputs() {
    println!("cargo::rerun-if-env-changed={QUICK}");
    // `include_dir!` does not notice a new file.
    for path in ["Cargo.lock", "web", "site-templates"] {
        println!("cargo::rerun-if-changed={path}");
    }
    for (_, folder) in PAGE.sources.iter().chain(API.sources) {
        println!("cargo::rerun-if-changed={folder}/src");
        println!("cargo::rerun-if-changed={folder}/Cargo.toml");
    }
}
