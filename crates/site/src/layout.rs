//! Pages become files: HTML through the theme's layouts, or Markdown with its charts beside it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wattsheet_core::Result;
use wattsheet_render::escape;

use crate::build::{Build, Format, claimed_twice};
use crate::content::Page;
use crate::figure::Figures;
use crate::project::Files;
use crate::runtime::{LivePage, Packs, add_assets};
use crate::text::slug;
use crate::theme::Templates;
use crate::{links, markdown, paths, slot};

const MOST_IN_NAVIGATION: usize = 30;

pub(crate) struct Layout<'a> {
    build: &'a Build<'a>,
    templates: &'a Templates,
    figures: &'a Figures,
    pages: &'a [Page],
    /// The published path of each static file.
    published: &'a BTreeMap<String, String>,
    navigation: Vec<(&'a str, &'a str)>,
}

impl<'a> Layout<'a> {
    pub fn new(
        build: &'a Build<'a>,
        templates: &'a Templates,
        figures: &'a Figures,
        pages: &'a [Page],
        published: &'a BTreeMap<String, String>,
    ) -> Self {
        let mut entries: Vec<_> =
            pages.iter().filter_map(|page| Some((page.nav.as_ref()?, page.stem.as_str()))).collect();
        entries.sort_by(|a, b| a.0.1.total_cmp(&b.0.1).then(a.1.cmp(b.1)));
        if entries.len() > MOST_IN_NAVIGATION {
            build.listener.warn(&format!(
                "the navigation shows only {MOST_IN_NAVIGATION} pages; move some into folders"
            ));
        }
        let navigation = entries
            .iter()
            .take(MOST_IN_NAVIGATION)
            .map(|((title, _), stem)| (title.as_str(), *stem))
            .collect();
        Layout { build, templates, figures, pages, published, navigation }
    }

    pub fn write(&self, files: &mut Files) -> Result<()> {
        let mut packs = Packs::new();
        for page in self.pages {
            let path = format!("{}.{}", page.stem, self.build.format.extension());
            self.build.listener.step(&format!("writing {path}"));
            let text = match self.build.format {
                Format::Html => self.html(page, &path, files, &mut packs),
                Format::Markdown => self.markdown(page, &path, files),
            };
            let locate = |error: wattsheet_core::Error| error.in_file(page.file.as_deref().unwrap_or(&path));
            if files.get(&path).is_some() {
                return Err(locate(claimed_twice(&path)));
            }
            files.insert(&path, text.map_err(locate)?.into_bytes());
        }
        if self.build.format == Format::Html { self.site_files(files) } else { Ok(()) }
    }

    fn html(&self, page: &Page, path: &str, files: &mut Files, packs: &mut Packs) -> Result<String> {
        let rendered = markdown::render(&page.markdown, path, &|index| {
            self.figures.get(index).is_ok_and(|figure| figure.is_block())
        });
        let (figures, root) = (self.figures.within(&page.markdown)?, paths::to_root(path));
        let mut live =
            LivePage { assets: self.build.assets, files, packs, figures, root, counts: Default::default() };
        let mut fill = |html: &str| slot::fill(html, |index, _| live.element(self.figures.get(index)?));
        let (lead, body) = (fill(&rendered.lead)?, fill(&rendered.body)?);
        let controls = live.panel(&self.build.config.assumptions()?)?;
        let mut variables = self.variables(page, &live.root);
        let parts = [("lead", lead), ("body", body), ("controls", controls), ("runtime", live.head())];
        parts.into_iter().for_each(|(name, html)| variables["page"][name] = html.into());
        variables["page"]["headings"] = json!(rendered.headings);
        self.templates.render(page.front.template.as_deref().unwrap_or("page.html"), &variables)
    }

    /// What every layout may use. `root` leads from the page to the top of the site.
    fn variables(&self, page: &Page, root: &str) -> Value {
        let config = self.build.config;
        let link = |(title, stem): &(&str, &str)| json!({ "title": title, "url": format!("{root}{}.html", paths::url(stem)), "current": *stem == page.stem });
        let assets: BTreeMap<_, _> =
            self.published.iter().map(|(name, path)| (name, format!("{root}{}", paths::url(path)))).collect();
        let image = page.front.image.as_ref().or(config.image.as_ref()).and_then(|image| {
            match image.contains("://") {
                true => Some(image.clone()),
                false => self.address(self.published.get(image).unwrap_or(image).trim_start_matches('/')),
            }
        });
        let summary = [page.front.description.as_ref(), page.summary.as_ref()].into_iter().flatten().next();
        json!({
            "root": root,
            "assets": assets,
            "nav": self.navigation.iter().map(link).collect::<Value>(),
            "site": {
                "title": config.title, "description": config.description, "base_url": config.base_url,
                "language": config.language, "credits": self.credits(), "extra": config.extra,
                "generator_version": env!("CARGO_PKG_VERSION"),
            },
            "page": {
                "title": page.title(), "description": page.front.description, "summary": summary.unwrap_or(&config.description),
                "date": page.front.date, "path": format!("{}.html", page.stem), "url": self.page_address(page), "image": image,
                "extra": page.front.extra, "lead": "", "body": "", "controls": "", "runtime": "", "headings": [],
            },
        })
    }

    fn credits(&self) -> Vec<Value> {
        let credited =
            self.build.config.sources.iter().filter(|source| !source.credit.is_empty() && !source.is_aside);
        let mut credits: Vec<(&str, &str)> =
            credited.map(|source| (source.credit.as_str(), source.url.as_str())).collect();
        credits.sort_unstable();
        credits.dedup();
        credits
            .iter()
            .take(MOST_IN_NAVIGATION)
            .map(|(text, url)| json!({ "text": text, "url": url }))
            .collect()
    }

    /// Where a file will be on the web, if the site knows.
    fn address(&self, path: &str) -> Option<String> {
        let base = &self.build.config.base_url;
        (!base.is_empty()).then(|| format!("{base}{}", paths::url(path)))
    }

    fn page_address(&self, page: &Page) -> Option<String> {
        self.address(&if page.stem == "index" { String::new() } else { format!("{}.html", page.stem) })
    }

    fn site_files(&self, files: &mut Files) -> Result<()> {
        add_assets(self.build.assets.site_files(), files);
        // GitHub Pages would otherwise run Jekyll over the site.
        files.insert(".nojekyll", Vec::new());
        let base = &self.build.config.base_url;
        if base.is_empty() {
            return Ok(());
        }
        let urls: Vec<_> = self
            .pages
            .iter()
            .filter(|page| page.stem != "404")
            .filter_map(|page| self.page_address(page))
            .collect();
        let mut lost = Page { stem: "404".into(), ..Page::default() };
        lost.front.title = Some("Page not found".into());
        // A 404 page is served at any depth, so it alone links from the top of the host.
        let prefix = base.match_indices('/').nth(2).map_or("/", |(start, _)| &base[start..]);
        for (name, variables) in
            [("sitemap.xml", json!({ "urls": urls })), ("404.html", self.variables(&lost, prefix))]
        {
            if files.get(name).is_none() && !self.published.contains_key(name) {
                files.insert(name, self.templates.render(name, &variables)?.into_bytes());
            }
        }
        Ok(())
    }

    fn markdown(&self, page: &Page, path: &str, files: &mut Files) -> Result<String> {
        let root = paths::to_root(path);
        let mut save_chart = |svg: String| {
            let chart = paths::hashed(&format!("charts/{}.svg", slug(&page.stem)), svg.as_bytes());
            files.insert(&chart, svg.into_bytes());
            format!("{root}{chart}")
        };
        let body = slot::fill(&links::rewrite_markdown(&page.markdown, path), |index, before| {
            let text = self.figures.get(index)?.markdown(&mut save_chart)?;
            Ok(markdown::indented(&text, &markdown::continuation(before).unwrap_or_default(), "\n"))
        })?;
        let link = |(title, stem): &(&str, &str)| {
            format!("[{}]({root}{}.md)", escape::markdown(title), paths::url(stem))
        };
        let mut blocks = vec![format!("# {}", escape::markdown(page.title()))];
        blocks.extend(page.front.description.iter().map(|text| escape::markdown(text).into_owned()));
        blocks.extend([body.trim().into(), "---".into()]);
        blocks.push(self.navigation.iter().map(link).collect::<Vec<_>>().join(" · "));
        blocks.extend(
            self.credits()
                .iter()
                .filter_map(|credit| Some(format!("Data: {}", escape::markdown(credit["text"].as_str()?)))),
        );
        Ok(markdown::without_spare_lines(&blocks.join("\n\n")) + "\n")
    }
}
