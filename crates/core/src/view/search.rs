//! Finds words in what a row shows, whether a page or Markdown shows it.

use crate::run::fact::Fact;
use crate::run::{Run, everyday, naming};

/// The words of a search, as they are looked for.
pub(super) fn words(text: &str) -> Vec<String> {
    text.split_ascii_whitespace().map(folded).filter(|word| !word.is_empty()).collect()
}

/// Tests runs one after another. Those of a sweep have the same names, which are searched once.
pub(super) struct Search<'a> {
    words: &'a [String],
    previous: Option<&'a Run>,
    /// The words that are not in the previous run's names.
    unfound: Vec<&'a str>,
}

impl<'a> Search<'a> {
    pub fn new(words: &'a [String]) -> Search<'a> {
        Search { words, previous: None, unfound: Vec::new() }
    }

    pub fn finds(&mut self, run: &'a Run) -> bool {
        if !self.previous.is_some_and(|previous| previous.has_names_of(run)) {
            let names = [
                &everyday::panel(run),
                &everyday::system(run),
                &naming::workload(run),
                run.text(Fact::Model),
            ];
            let text = folded(&naming::words(&names));
            self.unfound = self.words.iter().map(String::as_str).filter(|word| !holds(&text, word)).collect();
            self.previous = Some(run);
        }
        if self.unfound.is_empty() {
            return true;
        }
        let mut settings = naming::words(&[&everyday::settings(run), &naming::details(run)]);
        run.rules().iter().for_each(|rule| settings.extend([" ", rule.name()]));
        let text = folded(&settings);
        // Only from the year on, or a search for a concurrency of 16 would find the 16th of every month.
        let date = folded(run.text(Fact::Date));
        self.unfound
            .iter()
            .all(|word| holds(&text, word) || word.len() >= "YYYY".len() && date.starts_with(word))
    }
}

/// `1024` finds `1,024`, and `deepseek-r1` finds `DeepSeek R1`.
fn folded(text: &str) -> String {
    let fold = |letter: char| if letter == '-' { ' ' } else { letter.to_ascii_lowercase() };
    text.chars().filter(|letter| *letter != ',').map(fold).collect()
}

/// Whether `word`, which is never empty, starts a run of letters or of digits: `b200` is not in `gb200`, but `200` is.
fn holds(text: &str, word: &str) -> bool {
    let (text, word) = (text.as_bytes(), word.as_bytes());
    let goes_on = |before: &u8| {
        before.is_ascii_alphabetic() && word[0].is_ascii_alphabetic()
            || before.is_ascii_digit() && word[0].is_ascii_digit()
    };
    let mut parts = text.windows(word.len()).enumerate();
    parts
        .any(|(start, part)| part[0] == word[0] && part == word && !text[..start].last().is_some_and(goes_on))
}
