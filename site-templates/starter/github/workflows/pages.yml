# Publishes the site on every push to the default branch.
# Once, in the repository's settings: Pages > Source > GitHub Actions.
name: Pages

on:
  push:
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

env:
  WATTSHEET_VERSION: "@VERSION@"
  # Set this repository variable to a git URL to install wattsheet from there, and not from crates.io.
  WATTSHEET_GIT: ${{ vars.WATTSHEET_GIT }}

jobs:
  publish:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/wattsheet
          key: wattsheet-${{ env.WATTSHEET_VERSION }}-${{ env.WATTSHEET_GIT }}
      - name: Install wattsheet
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          rustup target add wasm32-unknown-unknown
          cargo install wattsheet --locked --version "$WATTSHEET_VERSION" ${WATTSHEET_GIT:+--git "$WATTSHEET_GIT"}
      - id: pages
        uses: actions/configure-pages@v5
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: wattsheet build --out public --base-url "$BASE_URL"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public
      - id: deploy
        uses: actions/deploy-pages@v4
