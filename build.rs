//! Compiles the WASM crates from source and leaves their modules and JavaScript glue in `OUT_DIR`.
//!
//! With `WATTSHEET_QUICK_WASM=1` the modules are unoptimised and built incrementally.

#[path = "build/bindings.rs"]
mod bindings;
#[path = "build/compile.rs"]
mod compile;
#[path = "build/shrink.rs"]
mod shrink;
#[path = "build/sources.rs"]
mod sources;
#[path = "build/toolchain.rs"]
mod toolchain;

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use bindings::Glue;
use compile::{Compiler, Module};
use sources::Source;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const QUICK: &str = "WATTSHEET_QUICK_WASM";
const PAGE: Module = Module { name: "page", library: "wattsheet-wasm-page", features: &[] };
const MIDDLE_PAGE: Module = Module { name: "middle", features: &["analyses"], ..PAGE };
const FULL_PAGE: Module = Module { name: "full", features: &["extras"], ..PAGE };
const API: Module = Module { name: "api", library: "wattsheet-wasm-api", features: &[] };

fn main() {
    if let Err(error) = build() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn build() -> Result<()> {
    let sources = sources::find()?;
    watch_inputs(&sources);
    toolchain::ensure_target()?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let is_quick = env::var_os(QUICK).is_some_and(|value| !value.is_empty() && value != "0");
    let compiler = Compiler::new(&out, is_quick, &sources, &[PAGE, MIDDLE_PAGE, FULL_PAGE, API])?;

    let level = if is_quick { flate2::Compression::none() } else { flate2::Compression::best() };
    let stamp = out.join("quick");
    let is_same_mode = fs::read_to_string(&stamp).is_ok_and(|text| text == is_quick.to_string());
    let finish = |wasm: &Path, folder: &str, glue: Glue| {
        let folder = out.join(folder);
        if is_same_mode && bindings::is_fresh(&folder, wasm) {
            return Ok(());
        }
        bindings::write(&folder, wasm, glue, is_quick)
    };

    // Modules that are built together share their features, and the two smaller ones must do without the
    // extras. So they come after the others, which are finished meanwhile.
    let [full, api] = compiler.compile([FULL_PAGE, API])?;
    let [middle, page] = thread::scope(|scope| {
        let compiling = scope.spawn(|| [MIDDLE_PAGE, PAGE].map(|module| compiler.compile_smallest(module)));
        finish(&full, "full", Glue::Classic(level))?;
        finish(&api, "api", Glue::Classic(level))?;
        finish(&api, "npm", Glue::Module)?;
        Result::Ok(compiling.join().expect("compiling does not panic"))
    })?;
    finish(&middle?, "middle", Glue::Classic(level))?;
    finish(&page?, "page", Glue::Classic(level))?;
    Ok(fs::write(stamp, is_quick.to_string())?)
}

fn watch_inputs(sources: &[Source]) {
    println!("cargo::rerun-if-env-changed={QUICK}");
    // `include_dir!` does not notice a new file.
    for path in ["Cargo.lock", "web", "site-templates"] {
        println!("cargo::rerun-if-changed={path}");
    }
    for Source { folder, .. } in sources {
        for name in ["Cargo.toml", "src", "data"] {
            // Watching a path that does not exist would run this script on every build.
            if Path::new(folder).join(name).exists() {
                println!("cargo::rerun-if-changed={folder}/{name}");
            }
        }
    }
}
