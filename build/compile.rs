//! Runs a second cargo on a generated workspace that has one `cdylib` for each module.
//!
//! Building the WASM crates in place would work only in a checkout. A workspace of our own, with every
//! wattsheet crate patched to the folder that cargo gave it, also works from a registry.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Result;
use crate::sources::Source;
use crate::toolchain::{self, TARGET};

/// LLVM's limit on the stores that may stand for one `memory.copy`. At 1, the first module is 2 KB lighter.
const COPY_LIMIT: &str = "max-store-memcpy";

// `strip = true` would drop a section that wasm-bindgen reads.
const PROFILES: &str = r#"
[profile.wasm-small]
inherits = "release"
opt-level = "z"
lto = "fat"
codegen-units = 1
build-override.codegen-units = 1
panic = "abort"
debug = false
strip = "debuginfo"

[profile.wasm-quick]
inherits = "dev"
opt-level = 0
incremental = true
panic = "abort"
debug = false
strip = "debuginfo"
"#;

/// A WASM module to build.
pub struct Module {
    pub name: &'static str,
    /// The crate that has its code.
    pub library: &'static str,
    pub features: &'static [&'static str],
}

pub struct Compiler<'a> {
    workspace: PathBuf,
    profile: &'static str,
    sources: &'a [Source],
}

impl<'a> Compiler<'a> {
    pub fn new(out: &Path, is_quick: bool, sources: &'a [Source], modules: &[Module]) -> Result<Self> {
        // `build`, `clippy` and `test` each get an OUT_DIR. Quick builds share a folder beside them.
        let home = if is_quick { out.ancestors().nth(2).unwrap_or(out) } else { out };
        let compiler = Compiler {
            workspace: home.join("wattsheet-wasm"),
            profile: if is_quick { "wasm-quick" } else { "wasm-small" },
            sources,
        };
        modules.iter().try_for_each(|module| compiler.write_package(module))?;
        compiler.write_workspace(modules)?;
        Ok(compiler)
    }

    fn write_package(&self, module: &Module) -> Result<()> {
        let Module { name, library, features } = module;
        let source = self.sources.iter().find(|source| source.name == *library).ok_or("unknown library")?;
        let manifest = format!(
            "[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"2024\"\n\n\
             [lib]\npath = \"lib.rs\"\ncrate-type = [\"cdylib\"]\n\n\
             [dependencies]\n{library} = {{ path = {}, default-features = false, features = {features:?} }}\n",
            quoted(&source.folder)
        );
        let package = self.workspace.join(name);
        fs::create_dir_all(&package)?;
        write_if_changed(&package.join("Cargo.toml"), &manifest)?;
        write_if_changed(&package.join("lib.rs"), &format!("extern crate {};\n", library.replace('-', "_")))
    }

    fn write_workspace(&self, modules: &[Module]) -> Result<()> {
        let members: Vec<String> = modules.iter().map(|module| quoted(module.name)).collect();
        let patch = |Source { name, folder }: &Source| format!("{name} = {{ path = {} }}\n", quoted(folder));
        let manifest = format!(
            "[workspace]\nmembers = [{}]\nresolver = \"3\"\n\n[patch.crates-io]\n{}{PROFILES}",
            members.join(", "),
            self.sources.iter().map(patch).collect::<String>()
        );
        write_if_changed(&self.workspace.join("Cargo.toml"), &manifest)?;
        // Cargo trims the copy and keeps every locked version.
        Ok(fs::write(self.workspace.join("Cargo.lock"), fs::read("Cargo.lock")?)?)
    }

    /// Builds `modules` side by side, and gives the path of each.
    pub fn compile<const N: usize>(&self, modules: [Module; N]) -> Result<[PathBuf; N]> {
        self.cargo("build", modules, &[])
    }

    /// Builds `module` with a little speed traded for size, and gives its path.
    pub fn compile_smallest(&self, module: Module) -> Result<PathBuf> {
        let flag = format!("-Cllvm-args=-{COPY_LIMIT}=1");
        let flags: &[&str] = if toolchain::has_llvm_option(COPY_LIMIT) { &["--", &flag] } else { &[] };
        let [path] = self.cargo("rustc", [module], flags)?;
        Ok(path)
    }

    fn cargo<const N: usize>(&self, verb: &str, modules: [Module; N], last: &[&str]) -> Result<[PathBuf; N]> {
        let target = self.workspace.join("target");
        let status = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args([verb, "--target", TARGET, "--profile", self.profile])
            .args(modules.iter().flat_map(|module| ["--package", module.name]))
            .arg("--manifest-path")
            .arg(self.workspace.join("Cargo.toml"))
            .arg("--target-dir")
            .arg(&target)
            .args(last)
            // Inherited, these would deadlock on the outer build's lock, or pass host flags and clippy on.
            .env("CARGO_BUILD_BUILD_DIR", &target)
            .env("CARGO_ENCODED_RUSTFLAGS", self.remapped_paths())
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .stdout(std::io::stderr())
            .status()?;
        if !status.success() {
            return Err("a module did not compile to WASM; see above".into());
        }
        let built = target.join(TARGET).join(self.profile);
        Ok(modules.map(|module| built.join(module.name).with_extension("wasm")))
    }

    /// Modules are published on users' sites, so they must not name the builder's folders.
    fn remapped_paths(&self) -> String {
        let cargo_home =
            env::var_os("CARGO_HOME").map(PathBuf::from).or(env::home_dir().map(|home| home.join(".cargo")));
        let cargo_home = cargo_home.map(|folder| format!("{}=cargo", folder.display()));
        let crates = self.sources.iter().map(|Source { name, folder }| format!("{folder}={name}"));
        let flags = cargo_home.into_iter().chain(crates).map(|pair| format!("--remap-path-prefix={pair}"));
        flags.collect::<Vec<_>>().join("\x1f")
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

/// Leaves an equal file's date alone, by which cargo tells what to rebuild.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if !fs::read_to_string(path).is_ok_and(|old| old == text) {
        fs::write(path, text)?;
    }
    Ok(())
}
