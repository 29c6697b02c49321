#!/usr/bin/env bash
# Formatting, lints and types.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
has rustup && rustup component add rustfmt clippy 2>/dev/null || true

cargo fmt --all --check
# A macro declares these modules, and cargo fmt does not look into it.
rustfmt --edition 2024 --check crates/import/src/formats/*.rs crates/import/src/formats/*/mod.rs
cargo fmt --manifest-path fuzz/Cargo.toml --check
# Lints do not look at the module, so the quick one will do.
WATTSHEET_QUICK_WASM=1 cargo clippy --workspace --all-targets --locked -- -D warnings
cargo clippy --locked --target wasm32-unknown-unknown -p wattsheet-wasm-page -p wattsheet-wasm-api -- -D warnings
cargo clippy --locked --target wasm32-unknown-unknown -p wattsheet-wasm-page --no-default-features -- -D warnings
cargo clippy --locked --target wasm32-unknown-unknown -p wattsheet-wasm-page --no-default-features --features analyses -- -D warnings
# The libraries must be the versions that ship.
cp Cargo.lock fuzz/
cargo clippy --manifest-path fuzz/Cargo.toml --all-targets -- -D warnings
npx eslint --max-warnings 0 .
npx tsc --checkJs
if has actionlint; then actionlint .github/workflows/*.yml site-templates/starter/github/workflows/*.yml; fi
