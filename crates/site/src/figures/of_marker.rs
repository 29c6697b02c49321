//! From a marker's words to its figure.

use std::rc::Rc;

use wattsheet_core::{Error, Result, View};
use wattsheet_render::Kind;

use crate::base::paths;
use crate::config::source::Source;
use crate::figures::figure::{Figure, Origin};
use crate::figures::keys;
use crate::figures::library::Library;
use crate::figures::request::{Request, Runs, patterns};
use crate::figures::usage::{self, Exports};
use crate::markdown::marker::Marker;

impl Figure {
    /// The figure that a marker of `file` asks for, with its keys over `base`.
    pub fn of_marker(marker: &Marker, file: &str, base: &View, library: &mut Library<'_>) -> Result<Figure> {
        let origin = Origin::Marker { file: file.into(), line: marker.line };
        let order = Order::read(marker, file, base).map_err(|error| origin.blame(error))?;
        let runs = if order.needs_runs() {
            library.load(&order.request).map_err(|error| origin.locate(error))?
        } else {
            Runs::default()
        };
        let place = format!("{file}: {}", marker.place());
        let view =
            library.gate.view(&order.view, &runs.dataset, &place).map_err(|error| origin.blame(error))?;
        let mut figure = Figure::new(order.kind, &runs, view, origin);
        figure.set_own_keys(marker.keys.iter().map(|(key, _)| key.clone()).collect())?;
        if !order.exports.patterns.is_empty() {
            let counts = usage::read(&order.exports, &order.request.folder, &order.view, library);
            let sums = counts.and_then(|counts| library.gate.usage(&counts, &order.view, &place));
            figure.usage = Some(Rc::new(figure.blamed(sums)?));
        }
        if let Some(credit) = order.credit {
            figure.about.credit = library.gate.typed(credit, &place, "`credit`");
        }
        figure.about.method_url = library.gate.address(order.method_url, &place, "`method`");
        library.gate.tell(library.listener);
        Ok(figure)
    }
}

/// A marker's keys, sorted by what they are for.
struct Order<'a> {
    kind: Kind,
    view: View,
    request: Request,
    exports: Exports,
    credit: Option<&'a str>,
    method_url: &'a str,
}

impl<'a> Order<'a> {
    fn read(marker: &'a Marker, file: &str, base: &View) -> Result<Self> {
        let kind = Kind::parse(&marker.kind)?;
        let mut order = Order {
            kind,
            view: keys::inherited(kind, base)?,
            request: Request { folder: paths::folder(file).into(), ..Request::default() },
            exports: Exports::default(),
            credit: None,
            method_url: "",
        };
        // Takes the keys on reading only to check them, so that a slip in one is not blamed on a file.
        let mut trial = Source::default();
        for (key, value) in &marker.keys {
            match key.as_str() {
                "data" => order.request.patterns = patterns(value),
                "usage" if order.kind == Kind::Usage => order.exports.patterns.extend(patterns(value)),
                "credit" => order.credit = Some(value),
                "method" => order.method_url = value,
                // An empty key is no key, and the value would quietly compare nothing.
                _ if key.starts_with("over.") && value.is_empty() => {
                    let advice =
                        format!("give it one, or write {key}=* to leave that key out of the other side");
                    return Err(Error::new(format!("`{key}` has no value")).fix(advice));
                }
                _ if trial.read_marker_key(key, value) => {
                    order.request.reading.push((key.clone(), value.clone()))
                }
                _ => order.view.set(key, value)?,
            }
        }
        trial.options.check()?;
        order.exports.is_lenient = trial.options.lenient;
        order.request.is_relative = order.kind.compares(&order.view);
        Ok(order)
    }

    /// A panel takes its accelerators from the other figures of its page.
    fn needs_runs(&self) -> bool {
        self.kind != Kind::Controls || !self.request.patterns.is_empty()
    }
}
