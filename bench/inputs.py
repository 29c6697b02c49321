"""Generates the benchmark's inputs."""

import itertools
import json
import random
import shutil
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RATES = ["tput_per_gpu", "input_tput_per_gpu", "output_tput_per_gpu"]

HUGO_CONFIG = """\
baseURL = "https://example.org/"
disableKinds = ["taxonomy", "term", "rss", "sitemap", "robotsTXT", "404", "home", "section"]
"""
HUGO_LAYOUT = "<!doctype html><title>{{ .Title }}</title><main>{{ .Content }}</main>"


def archive(folder, count):
    """An InferenceMAX file of `count` runs: the demo's, over and over, each with its rates moved by up to 5%."""
    files = sorted((ROOT / "site-templates/demo/data/inferencemax").glob("*.json"))
    runs = [run for file in files for run in json.loads(file.read_bytes())]
    seeded = random.Random(1)
    path = folder / f"runs-{count}.json"
    with open(path, "w") as file:
        for index, run in zip(range(count), itertools.cycle(runs)):
            factor = seeded.uniform(0.95, 1.05)
            moved = run | {rate: run[rate] * factor for rate in RATES}
            file.write(",\n" if index else "[\n")
            file.write(textwrap.indent(json.dumps(moved, indent=2), "  "))
        file.write("\n]\n")
    return path


def hugo_site(folder, built_site):
    """The barest Hugo site that renders a built site's Markdown reports. Returns their paths in it."""
    shutil.rmtree(folder, ignore_errors=True)
    for part in ["layouts/_default", "content"]:
        (folder / part).mkdir(parents=True)
    (folder / "hugo.toml").write_text(HUGO_CONFIG)
    (folder / "layouts/_default/single.html").write_text(HUGO_LAYOUT)
    reports = sorted(built_site.rglob("*.md"))
    pages = [folder / f"content/report-{index}.md" for index in range(len(reports))]
    for report, page in zip(reports, pages):
        page.write_text(f"---\ntitle: {page.stem}\n---\n{report.read_text()}")
    return pages
